--!strict
-- Lists the instances that say most about a game's state, as text.

local Format = require(script.Parent.Format)

local MAX_LINES_PER_SERVICE = 400
local MAX_SIBLINGS = 50
local MAX_DEPTH = 8

local SERVICES = { "Players", "Workspace", "ReplicatedStorage", "ServerStorage" }
local SHOWN = {
	{ class = "BasePart", property = "Position" },
	{ class = "Humanoid", property = "Health" },
	{ class = "ValueBase", property = "Value" },
	{ class = "GuiObject", property = "Visible" },
	{ class = "LayerCollector", property = "Enabled" },
	{ class = "TextLabel", property = "Text" },
	{ class = "TextButton", property = "Text" },
	{ class = "TextBox", property = "Text" },
}

local function describe(instance: Instance): string
	local text = `{instance.Name} ({instance.ClassName})`
	for _, shown in SHOWN do
		if instance:IsA(shown.class) then
			text ..= ` {shown.property} = {Format.inline((instance :: any)[shown.property])}`
		end
	end
	local attributes = instance:GetAttributes()
	return if next(attributes) then `{text} @{Format.inline(attributes)}` else text
end

local function outline(instance: Instance, depth: number, lines: { string })
	local margin = string.rep("  ", depth + 1)
	table.insert(lines, margin .. string.gsub(describe(instance), "%c", " "))
	local children = instance:GetChildren()
	for index, child in children do
		if index > MAX_SIBLINGS or depth == MAX_DEPTH or #lines >= MAX_LINES_PER_SERVICE then
			table.insert(lines, `{margin}  ... {#children - index + 1} more`)
			break
		elseif not child:IsA("LuaSourceContainer") then
			-- Some instances are closed to scripts, and some have no such property.
			pcall(outline, child, depth + 1, lines)
		end
	end
end

return function(): string
	local parts = {}
	for _, name in SERVICES do
		local lines = {}
		pcall(outline, game:GetService(name), 0, lines)
		table.insert(parts, table.concat(lines, "\n"))
	end
	return table.concat(parts, "\n") .. "\n"
end
