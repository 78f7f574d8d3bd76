--!strict
-- Follows the project's own runner script. rbxls wraps that script's source in
-- a function and passes it here, so the script keeps its place, name and lines.

local Expected = require(script.Parent.Expected)
local Failure = require(script.Parent.Failure)
local Host = require(script.Parent.Host)
local Job = require(script.Parent.Job)
local Leftovers = require(script.Parent.Leftovers)
local Session = require(script.Parent.Session)
local Snapshot = require(script.Parent.Snapshot)
local Step = require(script.Parent.Step)
local Threads = require(script.Parent.Threads)

type Failure = Failure.Failure

-- Game seconds after which a thread that waits for an event, while no other has anything to do, counts as stuck.
local STUCK_SECONDS = 600

local function append(failures: { Failure }, more: { Failure })
	table.move(more, 1, #more, #failures + 1, failures)
end

local function isItselfTheTest(): boolean
	return Job.calls == 0 and Session.runs == 0
end

local function hasCallsLeft(): boolean
	return Session.runs < Job.calls
end

-- `quiet` is the part of `waited` in which no thread was due. A connection or a tween may still start one.
local function isOver(waited: number, quiet: number): boolean
	if not isItselfTheTest() then
		local mayCall = not Threads.areOver() or (Session.runs == 0 and Threads.firstDue() ~= nil)
		return not (hasCallsLeft() and mayCall) or waited > Job.grace
	elseif Threads.firstDue() ~= nil then
		return false
	elseif not Threads.areOver() then
		return quiet > STUCK_SECONDS
	end
	return quiet > (if Host.timeIsFree then Job.grace else Job.settle)
end

-- Returns the failures that came meanwhile, and one for a thread that is left waiting.
local function waitForThreads(): ({ Failure }, Failure?)
	local _, failures = Step.run(function()
		Host.flush()
		local waited = 0
		local quiet = 0
		while not isOver(waited, quiet) do
			local isQuiet = Threads.firstDue() == nil
			local seconds = task.wait()
			waited += seconds
			quiet += if isQuiet then seconds else 0
			Session.waitUntilIdle()
		end
	end)

	local last = failures[#failures]
	local waiting = nil
	local stack = Threads.waitingAt()
	if
		last
		and last.status == "timeout"
		and debug.info(1, "s") == string.match(Failure.traceback(last), "^(.-):%d")
	then
		-- The time ran out in the loop above, which is not where the user's code waits.
		local due = Threads.firstDue()
		waiting = table.remove(failures) :: Failure
		waiting.stack = if due and not stack then Host.stack(due) else stack or ""
	elseif stack and (isItselfTheTest() or hasCallsLeft()) then
		waiting = {
			status = "timeout",
			message = "Timed out: this thread of the runner script is still waiting.",
			stack = stack,
		}
	end
	return failures, waiting
end

return function(withTask: (any) -> () -> ...any)
	local beforeTests: { Failure } = {}
	function Session.started()
		append(beforeTests, Step.take())
	end

	local body = withTask(Threads.task)
	local returned: any = nil
	local completed, failures = Step.run(function()
		returned = body()
	end)
	if Session.runs == 0 then
		beforeTests = failures
		failures = {}
	end
	Session.waitUntilIdle()

	local waiting: Failure? = nil
	if completed then
		local later: { Failure }
		later, waiting = waitForThreads()
		append(failures, later)
		Session.waitUntilIdle()
	end
	Step.settle(failures)

	if Session.runs == 0 then
		append(beforeTests, failures)
		failures = {}
	end
	Snapshot.report({
		kind = "script",
		ranTests = Session.runs > 0,
		failures = beforeTests,
		afterTests = failures,
		waiting = waiting,
		hasCallsLeft = hasCallsLeft(),
		expected = Expected.unlessEmpty(Expected.ofScript),
		returnedResults = type(returned) == "table" or returned == false,
	})
	Leftovers()
	Host.finish()
end
