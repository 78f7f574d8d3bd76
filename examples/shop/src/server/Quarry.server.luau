--!strict
-- The quarry: the dropper lets an ore fall on the belt, and the furnace pays whoever dug it.

local CollectionService = game:GetService("CollectionService")
local Debris = game:GetService("Debris")

local Wallet = require(script.Parent.Wallet)

local REWARD = 2
local COOLDOWN_SECONDS = 1
local ORE_SECONDS = 20

local function dropOre(quarry: Model, player: Player)
	local ore = Instance.new("Part")
	ore.Name = "Ore"
	ore.Size = Vector3.one
	ore.Position = quarry.Dropper.Position - Vector3.new(0, 2, 0)
	ore.Parent = quarry
	Debris:AddItem(ore, ORE_SECONDS)
	ore.Touched:Connect(function(other: BasePart)
		if other == quarry.Furnace and ore.Parent then
			ore:Destroy()
			Wallet.earn(player, REWARD)
		end
	end)
end

for _, quarry in CollectionService:GetTagged("Quarry") do
	local readyAt = 0
	quarry.Dropper.DigPrompt.Triggered:Connect(function(player: Player)
		if time() >= readyAt then
			readyAt = time() + COOLDOWN_SECONDS
			dropOre(quarry, player)
		end
	end)
end
