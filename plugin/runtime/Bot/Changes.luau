--!strict
-- Runs a command for an agent, and tells what changed for the player meanwhile.

local Players = game:GetService("Players")

local Body = require(script.Parent.Body)
local Observe = require(script.Parent.Observe)
local Screen = require(script.Parent.Screen)
local play = require(script.Parent)

local MAX_CHANGES = 40
local MAX_TEXT = 60

type Facts = { [string]: string }

local function short(value: any): string
	local text = if typeof(value) == "Instance" then value:GetFullName() else tostring(value)
	local cut = if utf8.len(text) then utf8.offset(text, MAX_TEXT + 1) else MAX_TEXT + 1
	text = if cut and cut <= #text then `{string.sub(text, 1, cut - 1)}...` else text
	return if type(value) == "string" then `"{text}"` else text
end

local function factsOfPlayer(): Facts
	local player = Players.LocalPlayer
	local facts: Facts = {}
	local function add(holder: Instance, path: string)
		for name, value in holder:GetAttributes() do
			facts[`{path}.{name}`] = short(value)
		end
		for _, child: any in holder:GetChildren() do
			if child:IsA("ValueBase") or child:IsA("Folder") or child:IsA("Configuration") then
				facts[`{path}.{child.Name}`] = if child:IsA("ValueBase") then short(child.Value) else nil
				add(child, `{path}.{child.Name}`)
			end
		end
	end
	add(player, "player")
	facts["player.Team"] = if player.Team then player.Team.Name else nil
	local tools = Observe.inventory()
	table.sort(tools)
	facts.inventory = `[{table.concat(tools, ", ")}]`
	local body = Body.of(player)
	if body then
		add(body.model, "character")
		facts.health = short(Body.round(body.humanoid.Health))
		facts.WalkSpeed = short(body.humanoid.WalkSpeed)
	end
	return facts
end

local function addFacts(changes: { string }, before: Facts, after: Facts)
	local names = {}
	for name, value in after do
		if before[name] ~= value then
			table.insert(names, name)
		end
	end
	for name in before do
		if after[name] == nil then
			table.insert(names, name)
		end
	end
	table.sort(names)
	for _, name in names do
		table.insert(changes, `{name}: {before[name]} → {after[name]}`)
	end
end

-- The texts of what shows, and the parent of every instance that holds some of it.
type Gui = { order: { Instance }, texts: { [Instance]: string }, parents: { [Instance]: Instance } }

local function gui(): Gui
	local seen: Gui = { order = Screen.showing(), texts = {}, parents = {} }
	for _, instance in seen.order do
		seen.texts[instance] = Screen.textOf(instance)
		local at: Instance? = instance
		while at and not seen.parents[at] and not at:IsA("PlayerGui") do
			seen.parents[at] = at.Parent
			at = at.Parent
		end
	end
	return seen
end

-- Names each window or element that shows in `now` and not in `other`, and nothing inside it.
local function addWindows(changes: { string }, verb: string, now: Gui, other: Gui)
	local named = {}
	for _, instance in now.order do
		local top = instance
		while now.parents[now.parents[top]] and not other.parents[now.parents[top]] do
			top = now.parents[top]
		end
		if not other.parents[top] and not named[top] then
			named[top] = true
			local text = now.texts[top]
			local wasInside = not top.Parent and now.parents[now.parents[top]]
			local path = if wasInside then `{Screen.pathOf(now.parents[top])}.{top.Name}` else Screen.pathOf(top)
			table.insert(changes, `{verb} {path}{if text then ` {short(text)}` else ""}`)
		end
	end
end

local function addGui(changes: { string }, before: Gui, after: Gui)
	addWindows(changes, "showed", after, before)
	addWindows(changes, "hid", before, after)
	for _, instance in after.order do
		local was = before.texts[instance]
		if was and was ~= after.texts[instance] then
			table.insert(changes, `{Screen.pathOf(instance)}: {short(was)} → {short(after.texts[instance])}`)
		end
	end
end

-- Returns a function that stops watching, and adds what has come into the workspace or left it.
local function watchWorkspace(): ({ string }) -> ()
	local order: { Instance } = {}
	local added: { [Instance]: boolean } = {}
	local removed: { [Instance]: string } = {}
	local adding = workspace.DescendantAdded:Connect(function(instance: Instance)
		if instance:IsA("PVInstance") and not added[instance] and #order < MAX_CHANGES * 100 then
			added[instance] = true
			table.insert(order, instance)
		end
	end)
	local removing = workspace.DescendantRemoving:Connect(function(instance: Instance)
		if
			instance:IsA("PVInstance")
			and not added[instance]
			and not removed[instance]
			and #order < MAX_CHANGES * 100
		then
			removed[instance] = instance:GetFullName()
			table.insert(order, instance)
		end
	end)
	return function(changes: { string })
		adding:Disconnect()
		removing:Disconnect()
		for _, instance in order do
			local model = instance:FindFirstAncestorWhichIsA("PVInstance")
			local isThere = instance:IsDescendantOf(workspace)
			if model and (added[model] or removed[model]) then
				continue
			elseif isThere and not removed[instance] then
				table.insert(changes, `added {instance:GetFullName()}`)
			elseif not isThere and removed[instance] then
				table.insert(changes, `removed {removed[instance]}`)
			end
		end
	end
end

-- Returns the command's result, and the changes.
return function(request: any): (any, { string })
	local facts = factsOfPlayer()
	local shown = gui()
	local addWorkspace = watchWorkspace()
	local ok, result = pcall(play, request)
	local changes = {}
	addFacts(changes, facts, factsOfPlayer())
	addGui(changes, shown, gui())
	addWorkspace(changes)
	if not ok then
		error(result, 0)
	elseif #changes > MAX_CHANGES then
		changes[MAX_CHANGES] = `and {#changes - MAX_CHANGES + 1} more`
	end
	return result, table.move(changes, 1, math.min(#changes, MAX_CHANGES), 1, {})
end
