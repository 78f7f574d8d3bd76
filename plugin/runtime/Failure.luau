--!strict
-- One reason why a piece of the user's code did not pass.

local Format = require(script.Parent.Format)
local Host = require(script.Parent.Host)
local Text = require(script.Parent.Text)

local LOAD_FAILED = "Requested module experienced an error while loading"

export type Failure = {
	status: "fail" | "timeout" | "unsupported",
	message: string,
	stack: Host.Stack,
	scripts: { Host.Frame }?, -- those that the message mentions
	label: string?, -- what was running, such as "beforeEach hook: "
	inOtherThread: boolean?,
	expected: string?,
	actual: string?,
	cause: Host.Error?, -- the module's own error, when this is a failed require
}

type Comparison = { message: string, expected: string, actual: string }

-- Specs match the text of a failed expectation, so its error has to stay a
-- string. The values wait here until that string is caught.
local lastComparison: Comparison? = nil

local Failure = {}

function Failure.noteComparison(comparison: Comparison)
	lastComparison = comparison
end

-- An error object's text is that of its __tostring, or else its message.
local function textOf(raised: any): string
	if type(raised) == "table" and string.match(Text.of(raised), "^table: ") then
		local message = rawget(raised, "message")
		if type(message) == "string" and message ~= "" then
			return message
		end
	end
	return Format.plain(raised)
end

function Failure.new(raised: any, stack: Host.Stack): Failure
	local text = textOf(raised)
	local message, scripts = Host.explain(text, stack)
	local failure: Failure = { status = "fail", message = message, stack = stack, scripts = scripts }
	if lastComparison and string.find(text, lastComparison.message, 1, true) then
		failure.expected, failure.actual = lastComparison.expected, lastComparison.actual
	elseif string.find(message, LOAD_FAILED, 1, true) then
		local cause, causeStack, causeScripts = Host.loadFailure()
		failure.cause = if cause then { message = cause, stack = causeStack or "", scripts = causeScripts } else nil
	end
	return failure
end

-- An error handler for xpcall.
function Failure.capture(raised: any): Failure
	return Failure.new(raised, Host.stack(2))
end

-- What an xpcall with `capture` returned. A handler cannot run when the stack or the memory has run out.
function Failure.caught(result: any): Failure
	return if type(result) == "table" then result else Failure.new(result, "")
end

-- Leaves out the errors of other threads that contain any of the texts.
function Failure.unexpected(failures: { Failure }, expected: { string }): { Failure }
	local kept = {}
	for _, failure in failures do
		local isExpected = false
		for _, text in expected do
			isExpected = isExpected or string.find(failure.message, text, 1, true) ~= nil
		end
		if not (failure.inOtherThread and isExpected) then
			table.insert(kept, failure)
		end
	end
	return kept
end

-- The failure's stack as text.
function Failure.traceback(failure: Failure): string
	if type(failure.stack) == "string" then
		return failure.stack
	end
	local text = ""
	for _, frame in failure.stack do
		local name = frame["function"] or ""
		text ..= `{frame.chunk}:{frame.line}{if name == "" then "" else " function "}{name}\n`
	end
	return text
end

-- The failure as TestEZ's results show it.
function Failure.describe(failure: Failure): string
	return `{failure.label or ""}{failure.message}\n{Failure.traceback(failure)}`
end

return Failure
