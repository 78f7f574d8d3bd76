--!strict
-- Faulty on purpose: a player who rejoins or teleports before their last save has landed
-- loads the wallet from before it. To see a sword become two:
--
--     rbxls run Duplication --project faulty.project.json
--     rbxls run ServerHop --project faulty.project.json

local DataStoreService = game:GetService("DataStoreService")

local Wallet = require(script.Parent.Wallet)

local store = DataStoreService:GetDataStore("Wallets")

local WalletStore = {}

function WalletStore.load(userId: number): Wallet.Contents?
	local record = store:GetAsync(tostring(userId))
	return record and record.contents
end

function WalletStore.save(userId: number, contents: Wallet.Contents, _leaving: boolean)
	store:SetAsync(tostring(userId), { contents = contents })
end

return WalletStore
