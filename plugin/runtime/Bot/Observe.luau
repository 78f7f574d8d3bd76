--!strict
-- What the bot sees.

local Players = game:GetService("Players")

local Body = require(script.Parent.Body)
local Screen = require(script.Parent.Screen)
local Things = require(script.Parent.Things)

local RADIUS = 50
local RADIUS_IN_STATE = 30
local MAX_OBJECTS = 50
local MAX_OBJECTS_IN_STATE = 20

export type Object = {
	name: string,
	className: string,
	distance: number,
	position: Body.Point,
	path: string,
	health: number?,
}

local Observe = {}

local function objects(things: { Things.Thing }, radius: number, limit: number): { Object }
	local list: { Object } = {}
	for _, thing in things do
		if thing.distance > radius or #list == limit then
			break
		end
		local humanoid = thing.instance:FindFirstChildOfClass("Humanoid")
		table.insert(list, {
			name = thing.instance.Name,
			className = thing.instance.ClassName,
			distance = Body.round(thing.distance),
			position = Body.point(thing.position),
			path = thing.instance:GetFullName(),
			health = if humanoid then math.min(humanoid.Health, 1e308) else nil,
		})
	end
	return list
end

function Observe.nearby(radius: number?): { Object }
	return objects(Things.select(Body.any(), false, Things.exists), radius or RADIUS, MAX_OBJECTS)
end

function Observe.npcs(radius: number?): { Object }
	local npcs = Things.select(Body.any(), false, function(instance: Instance): boolean
		return instance:IsA("Model")
			and instance:FindFirstChildOfClass("Humanoid") ~= nil
			and Players:GetPlayerFromCharacter(instance) == nil
	end)
	return objects(npcs, radius or RADIUS, MAX_OBJECTS)
end

function Observe.find(query: string, radius: number?): { Object }
	local matches = Things.select(Body.any(), true, function(instance: Instance): boolean
		return Things.mentions(instance, query) or Things.isCalled(instance, query)
	end)
	return objects(matches, radius or math.huge, MAX_OBJECTS)
end

-- Returns the tool in hand, if there is one, and those in the backpack.
function Observe.tools(): { Tool }
	local player = Players.LocalPlayer
	local tools = {}
	local function addFrom(holder: Instance?)
		for _, child in if holder then holder:GetChildren() else {} do
			if child:IsA("Tool") then
				table.insert(tools, child)
			end
		end
	end
	addFrom(player.Character)
	addFrom(player:FindFirstChildOfClass("Backpack"))
	return tools
end

function Observe.inventory(): { string }
	local names = {}
	for index, tool in Observe.tools() do
		names[index] = tool.Name
	end
	return names
end

function Observe.state(filter: string?): { [string]: any }
	local body = Body.any()
	local visibleUI, omittedUI = Screen.visible(filter)
	local equipped = body.model:FindFirstChildOfClass("Tool")
	return {
		position = Body.point(body.root.Position),
		-- JSON has no infinity, which games use for a player who cannot die.
		health = math.min(body.humanoid.Health, 1e308),
		maxHealth = math.min(body.humanoid.MaxHealth, 1e308),
		inventory = Observe.inventory(),
		equipped = if equipped then equipped.Name else nil,
		nearbyObjects = objects(Things.select(body, false, Things.exists), RADIUS_IN_STATE, MAX_OBJECTS_IN_STATE),
		visibleUI = visibleUI,
		omittedUI = omittedUI,
	}
end

return Observe
