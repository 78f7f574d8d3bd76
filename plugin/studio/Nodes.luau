--!strict
-- Makes instances that rbxls has described. The Go side is internal/studio/control/code.go.

export type Node = {
	name: string,
	class: string,
	text: string?,
	disabled: boolean?,
	attributes: { [string]: string }?,
	children: { Node }?,
}

local Nodes = {
	-- Assigning a string property fails from this length on.
	STRING_LIMIT = 200000,
}

-- Makes the instance without its children. Yields for a very long script.
function Nodes.make(node: Node): Instance
	local instance: any = Instance.new(node.class)
	instance.Name = node.name
	if node.text and #node.text >= Nodes.STRING_LIMIT and instance:IsA("LuaSourceContainer") then
		game:GetService("ScriptEditorService"):UpdateSourceAsync(instance, function()
			return node.text
		end)
	elseif node.text then
		instance[if instance:IsA("StringValue") then "Value" else "Source"] = node.text
	end
	for name, value in node.attributes or {} do
		pcall(instance.SetAttribute, instance, name, value) -- some names are Roblox's own
	end
	return instance
end

function Nodes.build(node: Node): Instance
	local instance = Nodes.make(node)
	for _, child in node.children or {} do
		Nodes.build(child).Parent = instance
	end
	return instance
end

function Nodes.find(root: Instance, path: { string }): Instance?
	local at: Instance? = root
	for _, name in path do
		at = at and at:FindFirstChild(name)
	end
	return at
end

return Nodes
