--!strict
-- Gathers all that goes wrong in one part of a Jest run: a test with its
-- hooks, or the rest of a file. Jest calls the user's code on threads of its
-- own and under a pcall, which keeps no stack and cannot stop a loop.

local Expected = require(script.Parent.Parent.Expected)
local Failure = require(script.Parent.Parent.Failure)
local Host = require(script.Parent.Parent.Host)
local Step = require(script.Parent.Parent.Step)
local Thrown = require(script.Parent.Thrown)

type Failure = Failure.Failure

export type Attempt = {
	failures: { Failure },
	expected: Expected.Expected,
	stopWatching: () -> { Failure },
	-- The thread of the call that has not returned, and the one on which the host runs it.
	inCall: thread?,
	worker: thread?,
	-- How the last call failed: the failure, or true when it is among `failures`.
	caught: (Failure | boolean)?,
	-- The errors of Jest's that `failures` accounts for.
	known: { [any]: boolean },
}

local Attempt = {}

function Attempt.begin(seconds: number): Attempt
	return { failures = {}, expected = Expected.new(nil), stopWatching = Step.watch(seconds), known = {} }
end

function Attempt.add(attempt: Attempt, failures: { Failure })
	table.move(failures, 1, #failures, #attempt.failures + 1, attempt.failures)
end

-- Calls the user's code, and returns or raises what it does.
function Attempt.call(attempt: Attempt, body: (...any) -> ...any, ...: any): any
	local ok = false
	local result = nil
	local stack = nil
	attempt.inCall = coroutine.running()
	attempt.caught = nil
	local completed, failures = Step.run(function(...)
		attempt.worker = coroutine.running()
		ok, result = xpcall(body, function(raised: any)
			stack = Host.stack(2)
			return raised
		end, ...)
	end, ...)
	if attempt.inCall ~= coroutine.running() then
		return nil -- Jest no longer waits for this call
	end
	attempt.inCall = nil
	Attempt.add(attempt, failures)
	if ok then
		return result
	end

	local failure = if completed then Thrown.failure(result, stack) else failures[#failures]
	attempt.caught = if completed then failure else true
	-- Jest can only read strings and tables.
	error(if type(result) == "table" then result else failure.message, 0)
end

-- Takes an error that Jest has recorded, unless it is known.
function Attempt.note(attempt: Attempt, thrown: any, label: string?)
	if thrown == nil or attempt.known[thrown] then
		return
	end
	attempt.known[thrown] = true
	local caught = attempt.caught
	local waiting = attempt.inCall
	attempt.caught = nil
	attempt.inCall = nil
	if caught == true then
		return
	end

	local failure = if type(caught) == "table" then caught else Thrown.failure(thrown, nil)
	if waiting then
		failure.stack = Host.stack(attempt.worker or waiting)
		Attempt.add(attempt, Step.abandon(waiting))
	end
	failure.label = label
	Attempt.add(attempt, Step.take())
	table.insert(attempt.failures, failure)
end

function Attempt.finish(attempt: Attempt): { Failure }
	Attempt.add(attempt, attempt.stopWatching())
	return Failure.unexpected(Step.settle(attempt.failures), attempt.expected.errors)
end

return Attempt
