--!strict
-- HTTP requests to the hub. Studio allows 500 a minute for all plugins together, so we
-- send at most BURST + 60 * PER_SECOND.

local HttpService = game:GetService("HttpService")

local Config = require(script.Parent.Parent.Config)

local BURST = 150
local PER_SECOND = 4

local tokens = BURST
local countedAt = os.clock()

local Http = {}

-- An address rather than "localhost", for which Windows tries IPv6 first.
Http.address = `127.0.0.1:{Config.port}`

-- Yields until one more request is allowed.
function Http.throttle()
	local now = os.clock()
	tokens = math.min(tokens + (now - countedAt) * PER_SECOND, BURST) - 1
	countedAt = now
	if tokens < 0 then
		task.wait(-tokens / PER_SECOND)
	end
end

-- Sends a POST, or a GET if there is no body. Returns the reply's body on success.
-- Otherwise it returns nil, and Studio's error if there was no reply at all.
function Http.request(path: string, body: string?): (string?, string?)
	local ok, reply: any = pcall(HttpService.RequestAsync, HttpService, {
		Url = `http://{Http.address}/rbxls{path}`,
		Method = if body then "POST" else "GET",
		Body = body,
	})
	if not ok then
		return nil, tostring(reply)
	end
	return if reply.Success then reply.Body or "" else nil, nil
end

return Http
