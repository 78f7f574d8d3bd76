--!strict
-- A runner for TestEZ specs, with TestEZ's exports. It replaces the
-- project's own TestEZ, present or not.

local Suite = require(script.Suite)
local Specs = require(script.Specs)
local TestResults = require(script.TestResults)

return {
	run = function(root: Instance, callback: (TestResults.Results) -> ())
		callback(Suite(Specs.under({ root }), {}))
	end,

	Expectation = require(script.Expectation),
	TestBootstrap = require(script.TestBootstrap),
	TestEnum = require(script.TestEnum),
	TestPlan = require(script.TestPlan),
	TestPlanner = require(script.TestPlanner),
	TestResults = TestResults,
	TestRunner = require(script.TestRunner),
	TestSession = require(script.TestSession),

	Reporters = {
		TextReporter = require(script.Reporters.TextReporter),
		TextReporterQuiet = require(script.Reporters.TextReporterQuiet),
		TeamCityReporter = require(script.Reporters.TeamCityReporter),
	},
}
