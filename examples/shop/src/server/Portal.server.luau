--!strict
-- A portal leads to the place in its PlaceId attribute, or else back to where the player came from.

local TeleportService = game:GetService("TeleportService")

local portal = workspace.Portal

-- After a failure the player is still here, and can use the portal again.
portal.PortalPrompt.Triggered:Connect(function(player: Player)
	local placeId: number? = portal:GetAttribute("PlaceId") or player:GetJoinData().SourcePlaceId
	if placeId then
		pcall(TeleportService.TeleportAsync, TeleportService, placeId, { player })
	end
end)
