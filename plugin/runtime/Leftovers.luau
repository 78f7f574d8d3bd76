--!strict
-- Waits briefly for work that the last test started, since no later test would report its errors.

local Host = require(script.Parent.Host)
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
	Step.settle(failures)
	-- A game module may wait for good, since the scripts that would make its child do not run.
	for _, wait in Host.waits(Job.fileAttribute) do
		local message = `A thread of this spec is still waiting, so the rest of it did not run.\n{wait.message}`
		table.insert(failures, { status = "timeout", message = message, stack = wait.stack })
	end
	Snapshot.report({ kind = "leftovers", failures = failures })
end
