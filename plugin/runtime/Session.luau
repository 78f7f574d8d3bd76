--!strict
-- Knows when tests are running, however they were started.

local Session = {
	runs = 0, -- how many runs have started
	started = function() end,
}

local runningOn: thread? = nil
local waiting: { thread } = {}

-- Whether the caller is itself part of a run. TestEZ used from inside a test
-- is left alone: nothing in it is selected or reported.
function Session.isInside(): boolean
	return runningOn == coroutine.running()
end

function Session.waitUntilIdle()
	while runningOn do
		table.insert(waiting, coroutine.running())
		coroutine.yield()
	end
end

-- Runs take turns, so that every error and line of output has one test to belong to.
function Session.run<T>(body: () -> T): T
	Session.waitUntilIdle()
	runningOn = coroutine.running()
	Session.runs += 1
	Session.started()

	local ok, result = pcall(body)

	runningOn = nil
	-- Deferred, so that the caller can first start another run.
	for _, thread in waiting do
		task.defer(thread)
	end
	table.clear(waiting)
	if not ok then
		error(result, 0)
	end
	return result
end

return Session
