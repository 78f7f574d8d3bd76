--!strict
-- Reads and writes a StyleRule's styles as one value: "Attributes", then each name and its value.

local Values = require(script.Parent.Values)

local function nothing(): any
	return nil
end

local Styles = { class = "StyleRule" }

function Styles.read(rule: StyleRule): { any }
	local styles = rule:GetProperties()
	local names = {}
	for name in styles do
		table.insert(names, name)
	end
	table.sort(names)
	local parts: { any } = { "Attributes" }
	for _, name in names do
		local encoded = Values.encode(styles[name], nothing)
		if encoded == nil then
			error(`rbxls cannot read the style {name}, which is a {typeof(styles[name])}`, 0)
		end
		table.insert(parts, name)
		table.insert(parts, encoded)
	end
	return parts
end

function Styles.write(rule: StyleRule, parts: any)
	if type(parts) ~= "table" or parts[1] ~= "Attributes" then
		error("rbxls cannot read these styles from their file", 0)
	end
	local styles = {}
	for at = 2, #parts, 2 do
		styles[parts[at]] = Values.decode(parts[at + 1], nothing)
	end
	local before = rule:GetProperties()
	rule:SetProperties(styles)
	for name in before do
		if styles[name] == nil then
			rule:SetProperty(name, nil)
		end
	end
end

return Styles
