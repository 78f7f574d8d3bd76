--!strict
-- A link over a WebSocket. Studio allows only a few, and one that is left open is lost
-- until Studio restarts. So every path through this code closes it.

local HttpService = game:GetService("HttpService")

local Http = require(script.Parent.Http)
local Link = require(script.Parent.Link)
local Queue = require(script.Parent.Parent.Queue)

local OPEN_TIMEOUT = 5

-- Returns a link that may still be opening. If it never opens, it just ends.
return function(): Link.Link?
	local ok, client: any = pcall(function()
		local url = `ws://{Http.address}/rbxls/socket`
		return HttpService:CreateWebStreamClient(Enum.WebStreamClientType.WebSocket, { Url = url })
	end)
	if not ok then
		return nil
	end
	local received: Queue.Queue<string> = Queue.new()
	local connections: { RBXScriptConnection } = {}
	local closed = false

	local function close()
		if not closed then
			closed = true
			for _, connection in connections do
				connection:Disconnect()
			end
			pcall(client.Close, client)
			received.close()
		end
	end

	connections = {
		client.MessageReceived:Connect(received.push),
		client.Closed:Connect(close),
		client.Error:Connect(close),
	}

	return {
		transport = "websocket",
		read = received.take,
		write = function(frame: () -> string)
			local deadline = os.clock() + OPEN_TIMEOUT
			while client.ConnectionState == Enum.WebStreamClientState.Connecting and os.clock() < deadline do
				task.wait()
			end
			if client.ConnectionState ~= Enum.WebStreamClientState.Open or not pcall(client.Send, client, frame()) then
				close()
			end
		end,
		close = close,
	}
end
