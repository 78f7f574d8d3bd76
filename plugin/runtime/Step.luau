--!strict
-- Runs one piece of the user's code (a test, a hook, a spec file, a script) on
-- the calling thread, under a deadline, and gathers all that goes wrong meanwhile.
--
-- Steps overlap: a runner script is a step around those of its tests, and may
-- end before them. The newest step holds the deadline and gets the failures.
--
-- rbxls cuts every stack at its first frame in this module.

local Expected = require(script.Parent.Expected)
local Failure = require(script.Parent.Failure)
local Host = require(script.Parent.Host)
local Job = require(script.Parent.Job)

-- A broken Heartbeat handler raises on every frame.
local MAX_FAILURES = 20

-- What the scheduler logs when the turn of a cancelled thread comes. No code
-- raised it: an error from coroutine.wrap would start with a position.
local RESUMED_CANCELLED_THREAD = "cannot resume dead coroutine"

type Failure = Failure.Failure
type Step = { thread: thread, seconds: number, failures: { Failure } }

local active: { Step } = {}

-- The module that each error of another thread came from.
local sourceModule: { [Failure]: Instance } = setmetatable({}, { __mode = "k" }) :: any

local Step = {}

-- Adds a failure to the newest step, without stopping it.
function Step.fail(failure: Failure)
	local step = active[#active]
	if step and #step.failures < MAX_FAILURES then
		table.insert(step.failures, failure)
	end
end

-- Takes an error that nothing caught.
function Step.noteError(message: string, stack: Host.Stack, source: Instance?)
	-- With no stack it is task.spawn(error, text), which is how libraries log in red and go on.
	if stack == "" or message == RESUMED_CANCELLED_THREAD or Expected.scriptAllows(message) then
		return
	end
	local failure = Failure.new(message, stack)
	failure.inOtherThread = true
	if source and source:IsA("ModuleScript") then
		sourceModule[failure] = source
	end
	Step.fail(failure)
end

local function failedToLoad(module: Instance): boolean
	local failed = false
	-- On a thread of its own, because requiring a module that is still loading waits.
	coroutine.wrap(function()
		failed = not pcall(require, module)
	end)()
	return failed
end

local function noteUnsupported()
	local step = active[#active]
	local message, stack = Host.unsupported()
	if step and message then
		table.insert(step.failures, { status = "unsupported", message = message, stack = stack or "" })
	end
end

-- Roblox reports a module's failure to load as an error of its own, but also
-- raises it in the requirer, which may well be expecting it.
local function drain(step: Step): { Failure }
	local failures = {}
	for _, failure in step.failures do
		local module = sourceModule[failure]
		if not (module and failedToLoad(module)) then
			table.insert(failures, failure)
		end
	end
	step.failures = {}
	return failures
end

-- Returns the newest step's failures so far, and clears them.
function Step.take(): { Failure }
	noteUnsupported()
	return if #active > 0 then drain(active[#active]) else {}
end

local function aborted(kind: Host.AbortKind, stack: Host.Stack, caught: Failure?, seconds: number): Failure
	if kind == "memory" then
		return { status = "fail", message = if caught then caught.message else "not enough memory", stack = stack }
	end
	local message = if kind == "stuck"
		then "Timed out: this waits for something that can never happen, as no other thread is left to run."
		else `Timed out after {seconds} s. If it needs longer, raise the limit with --timeout.`
	return { status = "timeout", message = message, stack = stack }
end

local function leave(step: Step)
	local position = table.find(active, step)
	if position then
		table.remove(active, position)
		if position > #active and #active > 0 then
			Host.arm(active[#active].seconds, active[#active].thread)
		end
	end
end

-- Returns whether `body` ran to its end, and the failures in the order they came.
function Step.runWithin(seconds: number, body: (...any) -> ...any, ...: any): (boolean, { Failure })
	noteUnsupported()
	local step: Step = { thread = coroutine.running(), seconds = seconds, failures = {} }
	table.insert(active, step)
	Host.arm(seconds, step.thread)

	local completed, result = Host.guard(body, Failure.capture, ...)
	local kind: Host.AbortKind? = nil
	local stack: Host.Stack? = nil
	if active[#active] == step then
		kind, stack = Host.disarm()
		noteUnsupported()
	end

	local failure = if completed then nil else Failure.caught(result)
	if kind then
		failure = aborted(kind, stack or "", failure, seconds)
	end
	if failure then
		table.insert(step.failures, failure)
	end

	leave(step)
	return completed, drain(step)
end

function Step.run(body: (...any) -> ...any, ...: any): (boolean, { Failure })
	return Step.runWithin(Job.timeout, body, ...)
end

-- Starts a step for code that runs on threads of its own. The function ends it, and returns its failures.
function Step.watch(seconds: number): () -> { Failure }
	local failures: { Failure }?, parked: thread?, ender: thread?
	local isOver = false
	task.spawn(function()
		failures = select(
			2,
			Step.runWithin(seconds, function()
				if not isOver then
					parked = coroutine.running()
					coroutine.yield()
				end
			end)
		)
		if ender then
			task.spawn(ender)
		end
	end)
	return function()
		isOver = true
		if failures == nil and parked then
			task.spawn(parked)
		end
		-- A host may run a step on another thread, which has yet to begin.
		if failures == nil then
			ender = coroutine.running()
			coroutine.yield()
		end
		return failures :: { Failure }
	end
end

-- Ends the steps of a thread that nothing waits for any more, and returns their failures.
function Step.abandon(thread: thread): { Failure }
	local failures = Step.take()
	for position = #active, 1, -1 do
		if active[position].thread == thread then
			leave(active[position])
		end
	end
	return failures
end

-- Runs the deferred work that earlier steps queued, and adds its failures to
-- theirs. Otherwise it would run, and fail, in the next test that yields.
function Step.settle(failures: { Failure }): { Failure }
	local _, later = Step.run(Host.flush)
	return table.move(later, 1, #later, #failures + 1, failures)
end

return Step
