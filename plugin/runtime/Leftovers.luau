--!strict
-- Waits briefly for work that the last test started, since no later test would report its errors.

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
