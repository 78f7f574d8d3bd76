--!strict
-- Read-only views of a DataModel, on any side of either target. The Go side is mcp/views.go.

local RunService = game:GetService("RunService")

export type Request = {
	view: string,
	path: string,
	-- The part of a tree or of a script's lines that is wanted.
	skip: number,
	limit: number,
	depth: number,
	properties: { string }?,
}

local MAX_SUGGESTIONS = 20
-- How many seconds a client waits for a part that may be on its way, as a new character's are.
local ARRIVAL_TIMEOUT = 1

-- Some of Roblox's own services are closed even to a look.
local function childrenOf(instance: Instance): { Instance }
	local readable, children = pcall(function()
		return instance:GetChildren()
	end)
	return if readable then children else {}
end

-- Of the many services, those with nothing in them are left out.
local function shownIn(parent: Instance): { Instance }
	if parent ~= game then
		return childrenOf(parent)
	end
	local services = {}
	for _, service in game:GetChildren() do
		if #childrenOf(service) > 0 then
			table.insert(services, service)
		end
	end
	return services
end

-- A name may hold dots, so each child is tried against the start of the path. A miss gives how far it got.
local function descend(from: Instance, path: string): (Instance, string)
	local deepest, rest = from, path
	for _, child in childrenOf(from) do
		local readable, name = pcall(function()
			return child.Name
		end)
		if readable and name == path then
			return child, ""
		elseif readable and string.sub(path, 1, #name + 1) == `{name}.` then
			local found, left = descend(child, string.sub(path, #name + 2))
			if #left < #rest then
				deepest, rest = found, left
			end
		end
	end
	return deepest, rest
end

local function find(path: string): Instance
	if path == "" or path == "game" then
		return game
	end
	path = string.gsub(string.gsub(path, "^game%.", ""), "^workspace", "Workspace")
	local found, rest = descend(game, path)
	local isClient = RunService:IsClient() and not RunService:IsServer() and RunService:IsRunning()
	local mayArrive = isClient and (found == workspace or found:IsDescendantOf(workspace))
	local waited = 0
	while rest ~= "" and mayArrive and waited < ARRIVAL_TIMEOUT do
		waited += task.wait(0.1)
		found, rest = descend(game, path)
	end
	if rest == "" then
		return found
	end
	local names = {}
	for index, child in shownIn(found) do
		names[index] = if index > MAX_SUGGESTIONS then nil else child.Name
	end
	local holder = if found == game then "game" else found:GetFullName()
	local children = if names[1] then table.concat(names, ", ") else "no children"
	local note = if mayArrive and workspace.StreamingEnabled
		then " Streaming is on, so look for far parts on the server."
		else ""
	error(`{holder} has no "{rest}". It has: {children}.{note}`, 0)
end

local function identify(instance: Instance): { [string]: any }
	local names, at = {}, instance
	while at ~= game do
		table.insert(names, 1, at.Name)
		at = at.Parent :: Instance
	end
	return { path = table.concat(names, "."), names = names, className = instance.ClassName }
end

local VIEWS: { [string]: (instance: any, request: Request) -> any } = { identify = identify }

function VIEWS.tree(root: Instance, request: Request): any
	local nodes, passed, more = {}, 0, false
	local function visit(parent: Instance, depth: number)
		for _, child in shownIn(parent) do
			more = #nodes == request.limit
			if more then
				return
			end
			passed += 1
			if passed > request.skip then
				table.insert(
					nodes,
					{ path = child:GetFullName(), className = child.ClassName, children = #childrenOf(child) }
				)
			end
			if depth < request.depth then
				visit(child, depth + 1)
			end
		end
	end
	visit(root, 1)
	return { instances = nodes, more = more }
end

-- An empty table would be sent as a list.
local function unlessEmpty<T>(dictionary: T): T?
	return if next(dictionary :: any) then dictionary else nil
end

function VIEWS.inspect(instance: any, request: Request): any
	local properties = {}
	for _, name in request.properties or {} do
		-- This Studio may be older or newer than the list.
		pcall(function()
			properties[name] = instance[name]
		end)
	end
	return {
		properties = unlessEmpty(properties),
		attributes = unlessEmpty(instance:GetAttributes()),
		tags = instance:GetTags(),
		children = #childrenOf(instance),
	}
end

function VIEWS.script(instance: any, request: Request): any
	if not instance:IsA("LuaSourceContainer") then
		error(`{instance:GetFullName()} is a {instance.ClassName}, not a script. Use tree or inspect.`, 0)
	end
	local lines = string.split(instance.Source, "\n")
	if lines[#lines] == "" then
		table.remove(lines)
	end
	local read = identify(instance)
	read.lines, read.total =
		table.move(lines, request.skip + 1, math.min(#lines, request.skip + request.limit), 1, {}), #lines
	return read
end

return function(request: Request): any
	return VIEWS[request.view](find(request.path), request)
end
