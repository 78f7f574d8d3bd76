--!strict
-- Gives what the last test left on its way a short time to arrive, since no later test would hear it fail.

local Job = require(script.Parent.Job)
local Session = require(script.Parent.Session)
local Snapshot = require(script.Parent.Snapshot)
local Step = require(script.Parent.Step)

return function()
	if Session.runs == 0 or Job.list then
		return
	end
	local _, failures = Step.runWithin(Job.timeout + Job.settle, task.wait, Job.settle)
	Session.waitUntilIdle()
	Snapshot.report({ kind = "leftovers", failures = Step.settle(failures) })
end
