--!strict
-- The errors and warnings that a test has declared on purpose, each as part of its text.

export type Expected = { errors: { string }, warnings: { string } }

local Expected = {}

function Expected.new(inherited: Expected?): Expected
	return {
		errors = if inherited then table.clone(inherited.errors) else {},
		warnings = if inherited then table.clone(inherited.warnings) else {},
	}
end

-- Most tests expect nothing, and their results are quicker to send without it.
function Expected.unlessEmpty(expected: Expected?): Expected?
	return if expected and #expected.errors + #expected.warnings > 0 then expected else nil
end

-- Returns the globals that add to the running test's.
function Expected.globals(current: () -> Expected?): { [string]: (text: string) -> () }
	local globals = {}
	for name, list in { expectError = "errors", expectWarning = "warnings" } do
		globals[name] = function(text: string)
			if type(text) ~= "string" then
				error(`{name} needs part of the text to expect, but got {typeof(text)}`, 2)
			end
			local expected: any = current()
			if expected then
				table.insert(expected[list], text)
			end
		end
	end
	return globals
end

-- What a runner script with a framework of its own has declared, for its whole run.
Expected.ofScript = Expected.new()

-- Returns that script's expectError and expectWarning.
function Expected.forScript(): ((text: string) -> (), (text: string) -> ())
	local globals = Expected.globals(function()
		return Expected.ofScript
	end)
	return globals.expectError, globals.expectWarning
end

function Expected.scriptAllows(message: string): boolean
	for _, text in Expected.ofScript.errors do
		if string.find(message, text, 1, true) then
			return true
		end
	end
	return false
end

return Expected
