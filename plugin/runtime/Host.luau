--!strict
-- The functions that the target gives to the code that runs inside a game.
--
-- Every target gives `emit` and `finish`. The rest is optional, because no
-- public Roblox API can do it; the defaults here are what Studio is left with.

export type AbortKind = "timeout" | "stuck" | "memory"
-- The Go side is internal/roblox/callstack.
export type Frame = { chunk: string, line: number, ["function"]: string?, file: string?, name: string? }
-- The simulator gives frames, which know their scripts. Studio and Open Cloud give Roblox's text.
export type Stack = { Frame } | string
export type Error = { message: string, stack: Stack, scripts: { Frame }? }

export type Host = {
	-- Hands a text to rbxls. Unlike print, it is never cut or reordered.
	emit: (text: string) -> (),
	-- Ends the job.
	finish: () -> (),
	-- An xpcall that also catches the abort of code that ran past a limit.
	guard: (body: (...any) -> ...any, handler: (any) -> any, ...any) -> (boolean, ...any),
	-- Sets the one real-time deadline. `thread` is aborted if it is waiting
	-- when the deadline passes, or when nothing is left that could wake it.
	arm: (seconds: number, thread: thread) -> (),
	-- Clears the deadline. After an abort, returns why and where it first happened.
	disarm: () -> (AbortKind?, Stack?),
	-- Returns the result of the module at one of the job's addresses.
	load: (address: any) -> any,
	-- Passes on each error that nothing caught, until the job ends.
	onError: (handler: (message: string, stack: Stack, source: Instance?) -> ()) -> (),
	-- Starts a script.
	start: (target: BaseScript) -> (),
	-- Runs deferred work, without yielding and without a frame.
	flush: () -> (),
	-- The other threads that time alone will wake.
	pending: () -> { thread },
	-- Each WaitForChild that still waits, that `allow` does not list, and that a script with this attribute called.
	waits: (attribute: string) -> { Error },
	-- Whether waiting on the game's clock takes next to no real time.
	timeIsFree: boolean,
	-- The first unsupported call since this was last asked, caught or not.
	unsupported: () -> (string?, Stack?),
	-- The error behind the last failed `require`, and the scripts that its message mentions.
	loadFailure: () -> (string?, Stack?, { Frame }?),
	-- The stack of a thread, or of the running one from a level, as in debug.traceback.
	stack: (of: thread | number) -> Stack,
	-- Adds what Roblox leaves out of a message. Also returns the scripts that it and a stack of text mention.
	explain: (message: string, stack: Stack) -> (string, { Frame }?),
	-- Asks rbxls to record the game's state, for the failure that is reported next.
	snapshot: (() -> ())?,
	-- Supplies or replaces the engine method "Class.Method".
	stub: (name: string, method: (...any) -> ...any) -> (),
}

local function nothing() end

local function none(): { any }
	return {}
end

local defaults = {
	guard = xpcall,
	arm = nothing,
	disarm = nothing,
	flush = nothing,
	pending = none,
	waits = none,
	timeIsFree = false,
	unsupported = nothing,
	loadFailure = nothing,
	stub = nothing,
	stack = function(of: thread | number): Stack
		return if type(of) == "number" then debug.traceback(nil, of + 1) else debug.traceback(of)
	end,
	explain = function(text: string): string
		return text
	end,
	load = function(address: any): any
		return (require :: any)(require(script.Parent.Address).find(address))
	end,
	onError = function(handler: (message: string, stack: string, source: Instance?) -> ())
		game:GetService("ScriptContext").Error:Connect(handler)
	end,
	start = function(target: BaseScript)
		target.Enabled = true
	end,
}

-- Main copies the target's functions into this table before anything runs.
return (defaults :: any) :: Host
