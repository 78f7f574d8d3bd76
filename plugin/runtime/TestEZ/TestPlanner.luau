--!strict
-- Builds a plan by running each spec's function, and each describe's, with the
-- globals that declare blocks, tests and hooks.

local runtime = script.Parent.Parent
local Failure = require(runtime.Failure)
local Site = require(runtime.Site)
local Step = require(runtime.Step)
local Scope = require(script.Parent.Scope)
local Specs = require(script.Parent.Specs)
local TestPlan = require(script.Parent.TestPlan)

type Node = TestPlan.Node
type Plan = TestPlan.Plan
type Site = Site.Site

local BLOCKS =
	{ describe = "None", describeFOCUS = "Focus", describeSKIP = "Skip", fdescribe = "Focus", xdescribe = "Skip" }
local TESTS = { it = "None", itFOCUS = "Focus", itSKIP = "Skip", fit = "Focus", xit = "Skip", itFIXME = "Skip" }
local HOOKS = { "beforeAll", "afterAll", "beforeEach", "afterEach" }

local function truncate(list: { any }, length: number)
	for index = #list, length + 1, -1 do
		list[index] = nil
	end
end

-- Runs `body` to fill `node`. A body that fails leaves a load error instead of all that it declared.
local function fill(node: Node, site: Site, body: () -> (boolean, { Failure.Failure }))
	local children = #node.children
	local hooks = #node.hooks
	local modifier = node.modifier
	local completed, failures = body()
	if not completed then
		truncate(node.children, children)
		truncate(node.hooks, hooks)
		node.modifier = modifier
	end
	for _, failure in failures do
		failure.label = "Error during planning: "
	end
	if #failures > 0 then
		table.insert(node.loadErrors, { site = site, failures = failures })
	end
end

local function checkCallback(name: string, callback: any)
	if type(callback) ~= "function" then
		error(`{name} needs a function to run, but got {typeof(callback)}`, 3)
	end
end

local callInBlock: (Plan, Node, Site, () -> ()) -> ()

local function globalsFor(plan: Plan, block: Node, blockSite: Site): { [string]: any }
	local globals: { [string]: any } = table.clone(plan.extraEnvironment or {})
	local declared: { [string]: number } = {}
	local tests: { [string]: boolean } = {}

	local function declare(phrase: string, nodeType: string, modifier: string): Node
		if block.isOver then
			error(`"{phrase}" is declared too late to run: the tests of its block have ended`, 3)
		end
		local node = TestPlan.newNode(plan, block, phrase, nodeType, modifier)
		if nodeType == "It" then
			if tests[phrase] then
				error(`Duplicate it block found: {node:getFullName()}`, 3)
			end
			tests[phrase] = true
		end
		declared[phrase] = (declared[phrase] or 0) + 1
		node.site = Site.declare(blockSite, phrase, declared[phrase])
		node.focus = if modifier == "Focus" then node.site else nil
		table.insert(block.children, node)
		return node
	end

	for name, modifier in BLOCKS do
		globals[name] = function(phrase: any, body: () -> ())
			checkCallback(name, body)
			local node = declare(tostring(phrase), "Describe", modifier)
			local site = node.site :: Site
			-- A plain xpcall, so that a time limit ends the whole file.
			fill(node, site, function()
				local ok, result = xpcall(callInBlock, Failure.capture, plan, node, site, body)
				return ok, if ok then {} else { Failure.caught(result) }
			end)
		end
	end

	for name, modifier in TESTS do
		globals[name] = function(phrase: any, callback: (any) -> ())
			if modifier ~= "Skip" then
				checkCallback(name, callback)
			end
			local node = declare(tostring(phrase), "It", modifier)
			node.callback = callback
			if name == "itFIXME" then
				warn("FIXME: broken test", node:getFullName())
			end
		end
	end

	for _, kind in HOOKS do
		globals[kind] = function(callback: (any) -> ())
			checkCallback(kind, callback)
			table.insert(block.hooks, { kind = kind, callback = callback, site = Site.declareHook(blockSite, kind) })
		end
	end

	function globals.FOCUS()
		block.modifier = "Focus"
		block.focus = Site.declareHook(blockSite, "FOCUS")
	end
	function globals.SKIP()
		block.modifier = "Skip"
	end
	function globals.FIXME(reason: string?)
		block.modifier = "Skip"
		warn("FIXME: broken test", block:getFullName(), reason or "")
	end
	function globals.HACK_NO_XPCALL()
		warn("HACK_NO_XPCALL does nothing, and can be removed.")
	end
	globals.expect = Scope.expect
	return globals
end

function callInBlock(plan: Plan, block: Node, site: Site, body: () -> ())
	local outer = getfenv(body)
	local globals = globalsFor(plan, block, site)
	globals.script = outer.script
	setfenv(body, setmetatable(globals, { __index = outer }) :: any)
	body()
end

-- Specs with one path share a node, which is how an init.spec's hooks cover its folder.
local function nodeAt(plan: Plan, phrases: { string }, known: { [string]: Node }): Node
	local parent: Node? = nil
	for depth, phrase in phrases do
		local key = table.concat(phrases, "\0", 1, depth)
		if known[key] == nil then
			known[key] = TestPlan.newNode(plan, parent, phrase, "Describe", "None")
			table.insert(if parent then parent.children else plan.children, known[key])
		end
		parent = known[key]
	end
	return parent :: Node
end

local TestPlanner = {}

function TestPlanner.createPlan(specs: { Specs.Spec }, testNamePattern: string?, extraEnvironment: any): Plan
	local plan = TestPlan.new(testNamePattern, extraEnvironment)
	local known: { [string]: Node } = {}
	plan.specs = specs
	for _, spec in specs do
		local node = nodeAt(plan, Specs.nodePath(spec), known)
		local site = Site.ofModule(spec.instance)
		if spec.failures and #spec.failures > 0 then
			table.insert(node.loadErrors, { site = site, failures = spec.failures })
		end
		if spec.method then
			fill(node, site, function()
				local completed, failures = Step.run(callInBlock, plan, node, site, spec.method)
				Step.settle(failures)
				return completed, failures
			end)
		end
	end
	return plan
end

return TestPlanner
