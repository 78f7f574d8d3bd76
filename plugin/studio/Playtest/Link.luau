--!strict
-- Messages between the edit copy and a playtest's server. PluginConnectionService may be
-- missing, or may not reach a playtest, so everything must also work without a link.

local Json = require(script.Parent.Parent.Json)

export type Link = { send: (message: any) -> (), isOpen: () -> boolean }

local function open(connection: any, onMessage: (Link, any) -> ()): (Link, RBXScriptConnection)
	local link: Link = {
		send = function(message: any)
			pcall(connection.SendMessage, connection, Json.encode(message))
		end,
		isOpen = function(): boolean
			return connection.Connected
		end,
	}
	return link, connection:BindToMessage(function(text: string)
		onMessage(link, Json.decode(text))
	end)
end

local Link = {}

-- Links to each present and future DataModel of a kind. Returns a function that
-- stops, or nil if there can be no link.
function Link.listen(kind: "Edit" | "Test", onOpen: (Link) -> (), onMessage: (Link, any) -> ()): (() -> ())?
	local bindings: { [any]: RBXScriptConnection } = {}
	local ok, arrivals = pcall(function()
		local service: any = game:GetService("PluginConnectionService")
		local target = (Enum :: any).PluginConnectionTargetType[kind]
		assert(service:CanHaveConnectionType(target), "no link of this kind")

		local function accept(connection: any)
			for old, binding in bindings do
				if not old.Connected then
					binding:Disconnect()
					bindings[old] = nil
				end
			end
			if connection.Type == target and bindings[connection] == nil then
				local link, binding = open(connection, onMessage)
				bindings[connection] = binding
				onOpen(link)
			end
		end
		local connected = service.Connected:Connect(accept)
		for _, connection in service:GetPluginConnectionsOfType(target) do
			accept(connection)
		end
		return connected
	end)
	if not ok then
		return nil
	end
	return function()
		arrivals:Disconnect()
		for _, binding in bindings do
			binding:Disconnect()
		end
	end
end

return Link
