--!strict
-- Runs a piece of code, which rbxls has wrapped in a module that returns it as a function.

local Channel = require(script.Parent.Channel)
local Format = require(script.Parent.Format)
local Host = require(script.Parent.Host)
local Job = require(script.Parent.Job)
local Step = require(script.Parent.Step)
local Threads = require(script.Parent.Threads)

return function(entry: Job.Address)
	local values = {}
	local _, failures = Step.run(function()
		local returned = table.pack(Host.load(entry)(Threads.task)())
		for index = 1, returned.n do
			values[index] = Format.plain(returned[index])
		end

		Host.flush()
		-- Real time counts against the time limit.
		local waited, limit = 0, if Host.timeIsFree then Job.grace else math.min(Job.settle, Job.timeout / 2)
		while (#Host.pending() > 0 or not Threads.areOver()) and waited < limit do
			waited += task.wait()
		end
	end)
	Channel.send({ kind = "result", values = values, failures = failures })
end
