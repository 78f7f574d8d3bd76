--!strict
-- Records one run of a plan: in the results, and for rbxls as each test ends.

local runtime = script.Parent.Parent
local Expected = require(runtime.Expected)
local Failure = require(runtime.Failure)
local Site = require(runtime.Site)
local Snapshot = require(runtime.Snapshot)
local TestPlan = require(script.Parent.TestPlan)
local TestResults = require(script.Parent.TestResults)

local CLEANUP_FAILED = "\nWhile cleaning up the failed test another error was found:\n"
local COUNTS = { Success = "successCount", Failure = "failureCount", Skipped = "skippedCount" }

type Failure = Failure.Failure

local TestSession = {}
TestSession.__index = TestSession

export type Session = typeof(setmetatable(
	{} :: {
		results: TestResults.Results,
		open: { TestResults.Node },
		hasFocus: boolean,
		reported: boolean,
	},
	TestSession
))

function TestSession.new(plan: TestPlan.Plan, reported: boolean?): Session
	local focused = plan:findNodes(function(node)
		return node.modifier == "Focus"
	end)
	local session = { results = TestResults.new(plan), open = {}, hasFocus = #focused > 0, reported = reported == true }
	return setmetatable(session, TestSession)
end

-- With a focus anywhere, the nearest modifier decides and none means skip.
-- Otherwise any skipped block skips all that is in it.
function TestSession.whySkipped(self: Session, test: TestPlan.Node): string?
	local node: TestPlan.Node? = test
	while node do
		if node.modifier == "Focus" then
			return nil
		elseif node.modifier == "Skip" then
			local byPattern = self.results.planNode.testNamePattern ~= nil
			return if byPattern
				then "It is marked as skipped, or does not match testNamePattern."
				else "It is marked as skipped."
		end
		node = node.parent
	end
	return if self.hasFocus then "The focus is elsewhere." else nil
end

function TestSession.send(self: Session, message: { [string]: any })
	if self.reported then
		Snapshot.report(message)
	end
end

function TestSession.pushNode(self: Session, planNode: TestPlan.Node)
	local node = TestResults.createNode(planNode)
	local parent = self.open[#self.open]
	table.insert(if parent then parent.children else self.results.children, node)
	table.insert(self.open, node)
end

-- Reports a case, and counts its failures against the open node.
function TestSession.record(self: Session, site: Site.Site, failures: { Failure }, expected: Expected.Expected?)
	self:send({ kind = "case", site = site, failures = failures, expected = Expected.unlessEmpty(expected) })
	if #failures == 0 then
		return
	end
	local text = Failure.describe(failures[1])
	for index = 2, #failures do
		local failure = failures[index]
		text ..= (if failure.label == "afterEach hook: " then CLEANUP_FAILED else "\n") .. Failure.describe(failure)
	end
	local node = self.open[#self.open]
	node.status = "Failure"
	table.insert(node.errors, text)
	table.insert(self.results.errors, text)
end

function TestSession.setSkipped(self: Session)
	self.open[#self.open].status = "Skipped"
end

local function blockStatus(block: TestResults.Node): string
	local status = "Skipped"
	for _, child in block.children do
		if child.status == "Failure" then
			return "Failure"
		elseif child.status == "Success" then
			status = "Success"
		end
	end
	return status
end

function TestSession.popNode(self: Session)
	local node = table.remove(self.open) :: TestResults.Node
	if node.planNode.type == "It" then
		node.status = node.status or "Success"
		local counts = self.results :: any
		counts[COUNTS[node.status]] += 1
	else
		node.status = node.status or blockStatus(node)
	end
end

return TestSession
