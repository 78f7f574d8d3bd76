--!strict
-- Sends results to rbxls, one JSON object each. The Go side is testing/run/protocol.go.

local HttpService = game:GetService("HttpService")

local Host = require(script.Parent.Host)
local Text = require(script.Parent.Text)

local MAX_TEXT = 256 * 1024

local Channel = {}

function Channel.send(message: { [string]: any })
	Host.emit(HttpService:JSONEncode(Text.sendable(message, MAX_TEXT)))
end

return Channel
