--!strict
-- Where this copy of the plugin runs. Studio starts one in every DataModel.

local HttpService = game:GetService("HttpService")
local Players = game:GetService("Players")
local RunService = game:GetService("RunService")

export type Role = "edit" | "server" | "client"

export type Info = {
	role: Role,
	placeName: string,
	placeId: number,
	gameId: number,
	userId: number,
	teamCreate: boolean,
	launch: string?, -- the mark of a place on which rbxls started Studio
}

-- The editor counts as both server and client, so the order matters. Checked once, since pausing changes the results.
local role: Role = if RunService:IsEdit() then "edit" elseif RunService:IsServer() then "server" else "client"

local Place = {
	role = role,
	-- Identifies this copy. It is never stored, since all windows share a plugin's settings.
	id = HttpService:GenerateGUID(false),
}

local function userId(): number
	local ok, id = pcall(function()
		return game:GetService("StudioService"):GetUserId()
	end)
	return if ok then id elseif Players.LocalPlayer then Players.LocalPlayer.UserId else 0
end

function Place.info(): Info
	return {
		role = role,
		placeName = game.Name,
		placeId = game.PlaceId,
		gameId = game.GameId,
		userId = userId(),
		teamCreate = RunService:IsEdit() and not RunService:IsServer(),
		launch = game:GetService("ServerStorage"):GetAttribute("__rbxlsLaunch"),
	}
end

return Place
