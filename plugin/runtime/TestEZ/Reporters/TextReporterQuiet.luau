--!strict
-- Prints only the tests that failed.

return require(script.Parent.newTextReporter)({ Skipped = true, Success = true })
