--!strict
-- Runs on the server, and finds an object that has not streamed in to the bot's client.

local Body = require(script.Parent.Body)
local Things = require(script.Parent.Things)

return function(name: string, player: Player): Body.Point
	local body = Body.of(player) or error(`{player.Name} has no character.`, 0)
	return Body.point(Things.boxOf(Things.named(body, name)).Position)
end
