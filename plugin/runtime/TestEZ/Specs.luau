--!strict
-- Finds spec modules, puts them in order and loads them.

local runtime = script.Parent.Parent
local Failure = require(runtime.Failure)
local Selection = require(runtime.Selection)
local Site = require(runtime.Site)
local Step = require(runtime.Step)

export type Spec = {
	path: { string }, -- the module's name first and the root's last, without ".spec"
	pathStringForSorting: string,
	method: (() -> ())?, -- what the module returned, once it has loaded
	instance: Instance?,
	failures: { Failure.Failure }?,
}

local Specs = {}

-- Describes modules by their path from `root`, or from their service, in running order.
function Specs.describe(modules: { Instance }, root: Instance?): { Spec }
	local specs: { Spec } = {}
	local position: { [Spec]: number } = {}
	for index, module in modules do
		local path = {}
		local sortKey = ""
		local current: Instance? = module
		while current and current ~= game do
			local name = string.gsub(current.Name, "%.spec$", "")
			table.insert(path, name)
			sortKey = if sortKey == "" then name else `{name} {sortKey}`
			current = if current == root then nil else current.Parent
		end
		specs[index] = { path = path, pathStringForSorting = string.lower(sortKey), instance = module }
		position[specs[index]] = index
	end
	table.sort(specs, function(a: Spec, b: Spec)
		if a.pathStringForSorting == b.pathStringForSorting then
			return position[a] < position[b]
		end
		return a.pathStringForSorting < b.pathStringForSorting
	end)
	return specs
end

-- The specs at or under the roots. As in TestEZ, the list ends at its first nil.
function Specs.under(roots: { Instance }): { Spec }
	local specs: { Spec } = {}
	local seen: { [Instance]: boolean } = {}
	for _, root in ipairs(roots) do
		local candidates = root:GetDescendants()
		local modules = {}
		table.insert(candidates, 1, root)
		for _, candidate in candidates do
			if string.match(candidate.Name, "%.spec$") and candidate:IsA("ModuleScript") and not seen[candidate] then
				seen[candidate] = true
				table.insert(modules, candidate)
			end
		end
		local found = Specs.describe(modules, root)
		table.move(found, 1, #found, #specs + 1, specs)
	end
	return specs
end

-- The phrases from the root down to the spec's node. An init.spec takes its parent's.
function Specs.nodePath(spec: Spec): { string }
	local phrases = {}
	local last = if spec.path[1] == "init" and #spec.path > 1 then 2 else 1
	for index = #spec.path, last, -1 do
		table.insert(phrases, spec.path[index])
	end
	return phrases
end

function Specs.reportFound(specs: { Spec })
	local modules = {}
	for _, spec in specs do
		table.insert(modules, spec.instance)
	end
	Selection.reportFound(modules)
end

-- The specs with selected tests, those whose hooks cover them, and those whose focus would skip them.
function Specs.needed(specs: { Spec }): { Spec }
	local neededNodes: { [string]: boolean } = {}
	for _, spec in specs do
		local site = Site.ofModule(spec.instance)
		if Selection.mayBeIn(site) and (Selection.isOurs(site) or Selection.mayHoldFocus(site)) then
			local phrases = Specs.nodePath(spec)
			for depth = 1, #phrases do
				neededNodes[table.concat(phrases, "\0", 1, depth)] = true
			end
		end
	end
	local needed = {}
	for _, spec in specs do
		if neededNodes[table.concat(Specs.nodePath(spec), "\0")] then
			table.insert(needed, spec)
		end
	end
	return needed
end

function Specs.load(specs: { Spec })
	for _, spec in specs do
		local _, failures = Step.run(function()
			local returned = (require :: any)(spec.instance)
			if type(returned) ~= "function" then
				error(
					`A spec must return a function that declares its tests, but this returns a {typeof(returned)} value.`,
					0
				)
			end
			spec.method = returned
		end)
		Step.settle(failures)
		spec.failures = failures
	end
end

return Specs
