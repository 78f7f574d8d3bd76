--!strict
-- The tree of folders, blocks and tests that the specs declare.

local runtime = script.Parent.Parent
local Failure = require(runtime.Failure)
local Site = require(runtime.Site)

export type Hook = { kind: string, callback: (any) -> (), site: Site.Site }

-- Something that went wrong while a spec file or a block was read.
export type LoadError = { site: Site.Site, failures: { Failure.Failure } }

export type Node = {
	phrase: string,
	type: string, -- a TestEnum.NodeType
	modifier: string, -- a TestEnum.NodeModifier
	parent: Node?,
	children: { Node },
	hooks: { Hook },
	loadErrors: { LoadError },
	site: Site.Site?, -- nil for the nodes of folders and modules
	isOver: boolean?, -- its tests have run
	focus: Site.Site?, -- where the spec itself asks for a focus
	callback: ((any) -> ())?,
	getFullName: (Node) -> string,
}

export type Plan = {
	children: { Node },
	specs: { any },
	testNamePattern: string?,
	extraEnvironment: { [string]: any }?,
	visitAllNodes: (Plan, (Node, number) -> ()) -> (),
	findNodes: (Plan, (Node) -> boolean) -> { Node },
	visualize: (Plan) -> string,
}

local Node = {}
Node.__index = Node

function Node.getFullName(self: Node): string
	return if self.parent then `{self.parent:getFullName()} {self.phrase}` else self.phrase
end

local TestPlan = {}
TestPlan.__index = TestPlan

function TestPlan.new(testNamePattern: string?, extraEnvironment: { [string]: any }?): Plan
	local plan = { children = {}, specs = {}, testNamePattern = testNamePattern, extraEnvironment = extraEnvironment }
	return setmetatable(plan, TestPlan) :: any
end

-- Makes a node that is not yet among its parent's children.
function TestPlan.newNode(plan: Plan, parent: Node?, phrase: string, nodeType: string, modifier: string): Node
	local fields = {
		phrase = phrase,
		type = nodeType,
		modifier = modifier,
		parent = parent,
		children = {},
		hooks = {},
		loadErrors = {},
	}
	local node: Node = setmetatable(fields, Node) :: any
	if plan.testNamePattern and modifier == "None" then
		node.modifier = if string.match(node:getFullName(), plan.testNamePattern) then "Focus" else "Skip"
	end
	return node
end

local function visit(nodes: { any }, callback: (any, number) -> (), level: number)
	for _, node in nodes do
		callback(node, level)
		visit(node.children, callback, level + 1)
	end
end

-- Visits parents first. It serves any tree with `children`, results included.
function TestPlan.visitAllNodes(self: { children: { any } }, callback: (any, number) -> ())
	visit(self.children, callback, 0)
end

function TestPlan.findNodes(self: Plan, wanted: (Node) -> boolean): { Node }
	local found = {}
	self:visitAllNodes(function(node)
		if wanted(node) then
			table.insert(found, node)
		end
	end)
	return found
end

function TestPlan.visualize(self: Plan): string
	local lines = {}
	self:visitAllNodes(function(node, level)
		table.insert(lines, string.rep("   ", level) .. node.phrase)
	end)
	return table.concat(lines, "\n")
end

return TestPlan
