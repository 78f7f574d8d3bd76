--!strict
-- What the target lends to the code that runs inside a game.
--
-- Every target gives `emit` and `finish`. The rest is optional, because no
-- public Roblox API can do it; the defaults here are what Studio is left with.

export type AbortKind = "timeout" | "stuck" | "memory"
export type Trace = { message: string, stack: string }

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
	-- Clears the deadline. After an abort, returns why and where it first struck.
	disarm: () -> (AbortKind?, string?),
	-- Returns the result of the module at one of the job's addresses.
	load: (address: any) -> any,
	-- Passes on each error that nothing caught, until the job ends.
	onError: (handler: (message: string, stack: string, source: Instance?) -> ()) -> (),
	-- Starts a script.
	start: (target: BaseScript) -> (),
	-- Runs deferred work, without yielding and without a frame.
	flush: () -> (),
	-- The other threads that time alone will wake.
	pending: () -> { thread },
	-- Whether waiting on the game's clock takes next to no real time.
	timeIsFree: boolean,
	-- The unsupported calls made since this was last asked, caught or not.
	unsupported: () -> { Trace },
	-- The message and stack of the error behind the last failed `require`.
	loadFailure: () -> (string?, string?),
	-- An error's text or stack with scripts under their names in the project, and with what Roblox leaves out.
	explain: (text: string) -> string,
	-- Has rbxls note the game's state, for the failure that is reported next.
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
	timeIsFree = false,
	unsupported = none,
	loadFailure = nothing,
	stub = nothing,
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
