--!strict
-- Keeps the threads that one script starts, so that its job can wait for them on any target.
-- rbxls gives `Threads.task` to that script instead of Roblox's `task`.

type Started = { thread: thread, at: string }

local started: { Started } = {}
local pruneAt = 64

local function dropEnded()
	local alive = {}
	for _, entry in started do
		if coroutine.status(entry.thread) ~= "dead" then
			table.insert(alive, entry)
		end
	end
	started, pruneAt = alive, 2 * #alive + 64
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
		table.insert(started, { thread = result, at = `{chunk}:{line}\n` })
		return result
	end
end

local library: any = table.clone(task)
for _, name in { "spawn", "defer", "delay" } do
	library[name] = keeping(library[name])
end

local Threads = { task = table.freeze(library) }

function Threads.areOver(): boolean
	if started[1] and coroutine.status(started[1].thread) == "dead" then
		dropEnded()
	end
	return #started == 0
end

-- The stack of the oldest one that has not ended, or nil. One that has yet to begin is placed where it was made.
function Threads.waitingAt(): string?
	return if Threads.areOver() then nil else debug.traceback(started[1].thread) .. started[1].at
end

return Threads
