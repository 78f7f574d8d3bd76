--!strict
-- Loads, plans and runs specs, as one run.

local Session = require(script.Parent.Parent.Session)
local Specs = require(script.Parent.Specs)
local TestPlanner = require(script.Parent.TestPlanner)
local TestResults = require(script.Parent.TestResults)
local Walk = require(script.Parent.Walk)

export type Options = { testNamePattern: string?, extraEnvironment: { [string]: any }? }

local function run(specs: { Specs.Spec }, options: Options, reported: boolean): TestResults.Results
	Specs.load(specs)
	return Walk.run(TestPlanner.createPlan(specs, options.testNamePattern, options.extraEnvironment), reported)
end

return function(specs: { Specs.Spec }, options: Options): TestResults.Results
	if Session.isInside() then
		return run(specs, options, false)
	end
	return Session.run(function()
		Specs.reportFound(specs)
		return run(Specs.needed(specs), options, true)
	end)
end
