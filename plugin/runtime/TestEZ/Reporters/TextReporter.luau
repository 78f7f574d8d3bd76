--!strict
-- Prints every test that ran.

return require(script.Parent.newTextReporter)({ Skipped = true })
