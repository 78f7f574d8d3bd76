--!strict
-- Runs a plan that a script has built for itself with TestPlanner.

local Session = require(script.Parent.Parent.Session)
local Specs = require(script.Parent.Specs)
local TestPlan = require(script.Parent.TestPlan)
local TestResults = require(script.Parent.TestResults)
local Walk = require(script.Parent.Walk)

local TestRunner = { environment = Walk.environment }

function TestRunner.runPlan(plan: TestPlan.Plan): TestResults.Results
	if Session.isInside() then
		return Walk.run(plan, false)
	end
	return Session.run(function()
		Specs.reportFound(plan.specs)
		return Walk.run(plan, true)
	end)
end

return TestRunner
