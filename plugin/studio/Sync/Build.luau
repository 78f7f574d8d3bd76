--!strict
-- Makes instances from their descriptions.

local Base64 = require(script.Parent.Parent.Base64)
local Protocol = require(script.Parent.Protocol)
local Settings = require(script.Parent.Settings)
local Sources = require(script.Parent.Sources)

-- A model file can set what no script can, such as a union's shape.
local function fromModel(model: string): Instance
	local service = game:GetService("SerializationService")
	local instance = service:DeserializeInstancesAsync(buffer.fromstring(Base64.decode(model)))[1]
	instance:ClearAllChildren()
	return instance
end

-- Returns an instance with no parent yet. It raises if the class or the source is refused.
return function(
	op: Protocol.Op,
	instanceOf: (number) -> Instance?,
	refuse: (key: string, message: string) -> ()
): Instance
	local loaded = false
	local instance = nil :: any
	if op.model then
		loaded, instance = pcall(fromModel, op.model)
	end
	if not loaded then
		instance = Instance.new(op.class :: any)
		Settings.apply(instance, op.settings, instanceOf, refuse)
	end
	instance.Name = Protocol.decodeText(op.name)
	Sources.fill(instance, Protocol.decodeText(op.source))
	return instance
end
