--!strict
-- The bot's own character.

local Players = game:GetService("Players")

-- How long past the game's respawn time the bot waits for a character.
local SPAWN_GRACE = 2

export type Body = { model: Model, humanoid: Humanoid, root: BasePart }
export type Point = { x: number, y: number, z: number }

local Body = {}

-- Nil until the character's parts have come, which on a client is a while after the character.
function Body.of(player: Player): Body?
	local model = player.Character
	local humanoid = model and model.Parent and model:FindFirstChildOfClass("Humanoid")
	local root = humanoid and model:FindFirstChild("HumanoidRootPart")
	return if root then { model = model, humanoid = humanoid, root = root } else nil
end

local function await(mustLive: boolean): Body
	local waited = 0
	while true do
		local body = Body.of(Players.LocalPlayer)
		if body and (body.humanoid.Health > 0 or not mustLive) then
			return body
		elseif waited >= Players.RespawnTime + SPAWN_GRACE then
			local cause = if body then "is dead, and has not respawned" else "has no character yet"
			error(
				`{Players.LocalPlayer.Name} {cause}. Wait until the game spawns one: see Players.CharacterAutoLoads.`,
				0
			)
		end
		waited += task.wait(0.1)
	end
end

-- Returns the character, alive or dead, once there is one.
function Body.any(): Body
	return await(false)
end

function Body.living(): Body
	return await(true)
end

function Body.lives(body: Body): boolean
	return body.humanoid.Health > 0 and body.root:IsDescendantOf(workspace)
end

-- Not by Humanoid.Jump, which Roblox's controls overwrite in each frame. A change of state would also work in the air.
function Body.jump(body: Body)
	local humanoid = body.humanoid
	if not humanoid:GetStateEnabled(Enum.HumanoidStateType.Jumping) then
		return
	elseif humanoid.Sit then
		humanoid.Sit = false
	elseif humanoid.FloorMaterial ~= Enum.Material.Air and not humanoid.PlatformStand then
		humanoid:ChangeState(Enum.HumanoidStateType.Jumping)
	end
end

function Body.round(number: number): number
	return math.round(number * 100) / 100 + 0
end

function Body.point(position: Vector3): Point
	return { x = Body.round(position.X), y = Body.round(position.Y), z = Body.round(position.Z) }
end

return Body
