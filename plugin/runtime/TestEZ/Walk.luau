--!strict
-- Runs a plan's hooks and tests in order, on the calling thread, never yielding between them.

local runtime = script.Parent.Parent
local Failure = require(runtime.Failure)
local Host = require(script.Parent.Parent.Host)
local Job = require(runtime.Job)
local Site = require(runtime.Site)
local Snapshot = require(runtime.Snapshot)
local Step = require(runtime.Step)
local Prune = require(script.Parent.Prune)
local Scope = require(script.Parent.Scope)
local TestPlan = require(script.Parent.TestPlan)
local TestResults = require(script.Parent.TestResults)
local TestSession = require(script.Parent.TestSession)

type Failure = Failure.Failure
type Node = TestPlan.Node
type Parent = { children: { Node } }
type Session = TestSession.Session

local Walk = {
	-- Extra globals for every hook and test.
	environment = {} :: { [string]: any },
}

local function fail(message: any)
	Step.fail(Failure.new(if message == nil then "fail() was called." else message, Host.stack(2)))
end

-- Runs one hook or test, adds its failures to the list, and returns whether it had none.
local function call(callback: (any) -> (), scope: Scope.Scope, failures: { Failure }, hook: string?): boolean
	if debug.info(callback, "s") ~= "[C]" then
		local globals = getfenv(callback)
		for name, value in Walk.environment do
			globals[name] = value
		end
		globals.fail = fail
		globals.expect = Scope.expect
		for name, declare in Scope.globals do
			globals[name] = globals[name] or declare
		end
	end

	local outerScope, wasRunning = Scope.current, _G.__TESTEZ_RUNNING_TEST__
	Scope.current, _G.__TESTEZ_RUNNING_TEST__ = scope, true
	local _, found = Step.run(callback, scope.context)
	Scope.current, _G.__TESTEZ_RUNNING_TEST__ = outerScope, wasRunning

	found = Failure.unexpected(found, scope.expected.errors)
	for _, failure in found do
		failure.label = hook and `{hook} hook: `
		table.insert(failures, failure)
	end
	if #found > 0 and outerScope == nil then
		Snapshot.take()
	end
	return #found == 0
end

-- The hooks of one kind around a test: innermost block first, last declared first.
local function hooksOutward(test: Node, kind: string): { TestPlan.Hook }
	local hooks = {}
	local block = test.parent
	while block do
		for index = #block.hooks, 1, -1 do
			if block.hooks[index].kind == kind then
				table.insert(hooks, block.hooks[index])
			end
		end
		block = block.parent
	end
	return hooks
end

local function runWithHooks(test: Node, scope: Scope.Scope, failures: { Failure })
	local before = hooksOutward(test, "beforeEach")
	for index = #before, 1, -1 do
		if not call(before[index].callback, scope, failures, "beforeEach") then
			return
		end
	end
	call(test.callback :: (any) -> (), scope, failures, nil)
	for _, hook in hooksOutward(test, "afterEach") do
		if not call(hook.callback, scope, failures, "afterEach") then
			return
		end
	end
end

local function runTest(session: Session, test: Node, scope: Scope.Scope)
	local whySkipped = session:whySkipped(test)
	if whySkipped then
		session:setSkipped()
		session:send({ kind = "skip", site = test.site, text = whySkipped })
		return
	end
	session:send({ kind = "begin", site = test.site })
	local failures = {}
	runWithHooks(test, scope, failures)
	failures = Failure.unexpected(Step.settle(failures), scope.expected.errors)
	session:record(test.site :: Site.Site, failures, scope.expected)
end

-- Runs all of a block's beforeAll or afterAll hooks. One that fails becomes a failed test.
local function runBlockHooks(session: Session, block: Node, scope: Scope.Scope, kind: string): boolean
	local passed = true
	for _, hook in block.hooks do
		if hook.kind ~= kind then
			continue
		end
		local failures = {}
		call(hook.callback, scope, failures, kind)
		failures = Failure.unexpected(Step.settle(failures), scope.expected.errors)
		if #failures > 0 then
			passed = false
			session:pushNode(TestPlan.newNode(session.results.planNode, block, kind, "It", "None"))
			session:record(hook.site, failures)
			session:popNode()
		end
	end
	return passed
end

local function reportFaults(session: Session, node: Node)
	for _, loadError in node.loadErrors do
		session:send({ kind = "case", site = loadError.site, failures = loadError.failures })
	end
end

-- Reports the tests that will not run, which TestEZ's results leave out.
local function mention(session: Session, tree: Parent, kind: "skip" | "listed")
	TestPlan.visitAllNodes(tree, function(node: Node)
		reportFaults(session, node)
		if node.type == "It" then
			local whySkipped = if kind == "skip" then "A beforeAll hook failed." else session:whySkipped(node)
			session:send({ kind = kind, site = node.site, text = whySkipped })
		end
	end)
end

local runPlanNode: (Session, Parent, Scope.Scope?) -> ()

local function runBlock(session: Session, block: Node, scope: Scope.Scope)
	for _, loadError in block.loadErrors do
		session:record(loadError.site, loadError.failures)
	end
	if runBlockHooks(session, block, scope, "beforeAll") then
		runPlanNode(session, block, scope)
	else
		mention(session, block, "skip")
	end
	block.isOver = true
	runBlockHooks(session, block, scope, "afterAll")
end

-- It has the name that TestEZ shows in tracebacks, since specs can see those.
function runPlanNode(session: Session, parent: Parent, outer: Scope.Scope?)
	-- ipairs, because a running test may declare more.
	for _, node in ipairs(parent.children) do
		session:pushNode(node)
		local run = if node.type == "It" then runTest else runBlock
		run(session, node, Scope.new(outer))
		session:popNode()
	end
end

function Walk.run(plan: TestPlan.Plan, reported: boolean): TestResults.Results
	if reported then
		Prune.toSelection(plan)
	end
	-- Before the other worlds' files are dropped, so that a focus among them holds here too.
	local session = TestSession.new(plan, reported)
	plan:visitAllNodes(function(node)
		if node.focus and node.modifier == "Focus" then
			session:send({ kind = "focus", site = node.focus })
		end
	end)
	if reported then
		Prune.toOurFiles(plan)
	end
	local tests = plan:findNodes(function(node)
		return node.type == "It"
	end)
	session:send({ kind = "plan", tests = #tests })
	if reported and Job.list then
		mention(session, plan, "listed")
	else
		runPlanNode(session, plan, nil)
	end
	return session.results
end

return Walk
