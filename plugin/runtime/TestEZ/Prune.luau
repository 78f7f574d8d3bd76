--!strict
-- Drops the parts of a plan that this world is not to run, and the blocks which that leaves empty.

local runtime = script.Parent.Parent
local Job = require(runtime.Job)
local Selection = require(runtime.Selection)
local Site = require(runtime.Site)
local TestPlan = require(script.Parent.TestPlan)

type Node = TestPlan.Node

local function prune(nodes: { Node }, keepsNode: (Node) -> boolean, keepsLoadError: (Site.Site) -> boolean): { Node }
	local kept = {}
	for _, node in nodes do
		node.children = prune(node.children, keepsNode, keepsLoadError)
		for index = #node.loadErrors, 1, -1 do
			if not keepsLoadError(node.loadErrors[index].site) then
				table.remove(node.loadErrors, index)
			end
		end
		if #node.children + #node.loadErrors > 0 or keepsNode(node) then
			table.insert(kept, node)
		end
	end
	return kept
end

local Prune = {}

function Prune.toSelection(plan: TestPlan.Plan)
	if not Selection.isPartial then
		return
	end
	plan.children = prune(plan.children, function(node)
		local site = if node.type == "It" then node.site else node.focus
		return site ~= nil and Selection.hasTest(site)
	end, function(site)
		-- A file that is not selected was loaded because its hooks are needed.
		return #site.path == 0 or Selection.mayBeIn(site)
	end)
end

function Prune.toOurFiles(plan: TestPlan.Plan)
	if Job.part == nil then
		return
	end
	plan.children = prune(plan.children, function(node)
		-- The hooks of a block with no test run too, as they do when the run is not split.
		local site = if node.type == "It" then node.site else node.hooks[1] and node.hooks[1].site
		return site ~= nil and Selection.isOurs(site)
	end, Selection.isOurs)
end

return Prune
