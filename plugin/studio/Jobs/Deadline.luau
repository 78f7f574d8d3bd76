--!strict
-- Timeouts for tests: the arm, guard and disarm of runtime/Host.luau, built on public APIs. Code that
-- waits too long is cancelled. Code that never yields is left to Studio's own script timeout.

export type Deadline = {
	arm: (seconds: number) -> (),
	guard: (body: (...any) -> ...any, handler: (any) -> any, ...any) -> (boolean, ...any),
	disarm: () -> (string?, string?),
	-- Ends the guarded code, and never returns to its caller.
	cancel: () -> (),
}

-- Roblox allows only 80 nested task.defer calls, and tests that never yield would reach that.
local MAX_CHAIN = 16

local Deadline = {}

function Deadline.new(): Deadline
	local timer: thread? = nil
	local guarded: { worker: thread, caller: thread }? = nil
	local timeoutStack: string? = nil
	local chain = 0

	local function stopTimer()
		if timer then
			task.cancel(timer)
			timer = nil
		end
	end

	local function onTimeout()
		timer = nil
		if guarded then
			timeoutStack = debug.traceback(guarded.worker)
			pcall(task.cancel, guarded.worker)
			task.spawn(guarded.caller, false, "timeout")
		end
	end

	return {
		arm = function(seconds: number)
			stopTimer()
			timer = task.delay(seconds, onTimeout)
			timeoutStack = nil
		end,
		guard = function(body: (...any) -> ...any, handler: (any) -> any, ...: any): (boolean, ...any)
			local caller = coroutine.running()
			local outer = guarded
			-- Deferred, so that Studio's script timeout ends only this thread and none of ours.
			local function work(...: any)
				task.spawn(caller, xpcall(body, handler, ...))
			end
			chain = (chain + 1) % MAX_CHAIN
			local worker = if chain == 0 then task.delay(0, work, ...) else task.defer(work, ...)
			guarded = { worker = worker, caller = caller }
			local outcome = table.pack(coroutine.yield())
			guarded = outer
			return table.unpack(outcome, 1, outcome.n)
		end,
		disarm = function(): (string?, string?)
			stopTimer()
			return if timeoutStack then "timeout" else nil, timeoutStack
		end,
		cancel = function()
			stopTimer()
			if guarded then
				pcall(task.cancel, guarded.worker)
			end
		end,
	}
end

return Deadline
