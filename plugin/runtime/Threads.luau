--!strict
-- Keeps the threads that one script starts, so that its job can wait for them on any target.
-- rbxls gives `Threads.task` to that script instead of Roblox's `task`.

local Host = require(script.Parent.Host)

type Started = { thread: thread, chunk: string, line: number }

local started: { Started } = {}
local pruneAt = 64

local function dropEnded()
	local alive = {}
	for _, entry in started do
		if coroutine.status(entry.thread) ~= "dead" then
			table.insert(alive, entry)
		end
	end
	started = alive
	pruneAt = 2 * #alive + 64
end

local function keeping(start: (...any) -> thread): (...any) -> thread
	return function(...: any): thread
		local ok, result = pcall(start, ...)
		if not ok then
			error(result, 2)
		end
		if #started >= pruneAt then
			dropEnded()
		end
		local chunk, line = debug.info(2, "sl")
		table.insert(started, { thread = result, chunk = chunk, line = line })
		return result
	end
end

local library: any = table.clone(task)
for _, name in { "spawn", "defer", "delay" } do
	library[name] = keeping(library[name])
end

-- The threads that wait for time in a module, on a target without Host.pending.
local waitingForTime: { [thread]: true } = {}

local counting: any = table.clone(task)

function counting.wait(seconds: number?): number
	local thread = coroutine.running()
	waitingForTime[thread] = true
	local waited = task.wait(seconds)
	waitingForTime[thread] = nil
	return waited
end

function counting.delay(seconds: number?, body: any, ...: any): thread
	local thread = task.delay(seconds, body, ...)
	waitingForTime[thread] = true
	task.delay(seconds, function()
		waitingForTime[thread] = nil
	end)
	return thread
end

local Threads = { task = table.freeze(library), countingTask = table.freeze(counting) }

-- Returns a thread that time alone will wake, or nil.
function Threads.firstDue(): thread?
	for thread in waitingForTime do
		if coroutine.status(thread) ~= "dead" then
			return thread
		end
	end
	return Host.pending()[1]
end

function Threads.areOver(): boolean
	if started[1] and coroutine.status(started[1].thread) == "dead" then
		dropEnded()
	end
	return #started == 0
end

-- The stack of the oldest one that has not ended, or nil. One that has yet to begin is placed where it was made.
function Threads.waitingAt(): Host.Stack?
	if Threads.areOver() then
		return nil
	end
	local oldest = started[1]
	local stack = Host.stack(oldest.thread)
	if type(stack) == "string" then
		return `{stack}{oldest.chunk}:{oldest.line}\n`
	end
	table.insert(stack, { chunk = oldest.chunk, line = oldest.line })
	return stack
end

return Threads
