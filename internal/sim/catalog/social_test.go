package catalog_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/simtest"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// party is a game that players join.
type party struct {
	*simtest.World
	t     *testing.T
	game  *sim.Game
	cloud *web.Cloud
}

func newParty(t *testing.T, serverCode string) party {
	w := simtest.New(t, engine.Options{})
	p := party{w, t, sim.NewGame(w.World, &tree.Instance{Name: "Game", Class: "DataModel"}), web.CloudOf(w.World)}
	w.Run(p.game.Server, serverCode)
	return p
}

func (p party) join(name string, id int64, code string) *network.Client {
	client, err := p.game.AddPlayer(sim.Identity{Name: name, UserID: id})
	p.must(err)
	p.Play(0.1)
	p.Run(client.Side, code)
	return client
}

func (p party) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// want checks the console after a second.
func (p party) want(console string) {
	p.t.Helper()
	p.Play(1)
	wantConsole(p.t, p.World, console)
}

func TestReceiptComesAgainUntilGranted(t *testing.T) {
	p := newParty(t, `local calls, seen = 0, {}
		game.MarketplaceService.ProcessReceipt = function(receipt)
			calls += 1
			print(receipt.PlayerId, receipt.ProductId, receipt.CurrencySpent, seen[receipt.PurchaseId])
			seen[receipt.PurchaseId] = true
			task.wait(0.2)
			if calls == 2 then error("the save failed", 0) end
			return Enum.ProductPurchaseDecision[if calls == 1 then "NotProcessedYet" else "PurchaseGranted"]
		end`)
	p.cloud.SetListing(web.Item{Kind: web.Product, ID: 7}, web.Listing{Name: "Gems", Price: 25})
	mina := p.join("Mina", 5, "")
	first := p.cloud.Purchase(mina.Player, 7)
	p.want("5 7 25 nil")

	p.game.RemovePlayer(mina)
	mina = p.join("Mina", 5, "")
	p.want("5 7 25 true\nerror: the save failed")
	if first.Granted || first.Processing(p.game.World) {
		t.Errorf("after two failures the receipt is %+v", first)
	}
	second := p.cloud.Purchase(mina.Player, 8)
	p.want("5 7 25 true\n5 8 100 nil")
	if !first.Granted || !second.Granted {
		t.Errorf("the receipts are %+v and %+v", first, second)
	}
	p.cloud.DeliverReceipt(mina.Player, second)
	p.want("5 8 100 true")
}

func TestBoundReceiptHandlersComeFirst(t *testing.T) {
	p := newParty(t, `local market = game.MarketplaceService
		market.ProcessReceipt = function() print("legacy") return Enum.ProductPurchaseDecision.PurchaseGranted end
		local all
		market:BindReceiptHandler("DeveloperProduct", function() print("seven") return Enum.ReceiptDecision.Processed end, { 7 })
		all = market:BindReceiptHandler("DeveloperProduct", function() print("all") all:Disconnect() return Enum.ReceiptDecision.Processed end)`)
	mina := p.join("Mina", 0, "")
	for _, product := range []int64{7, 8, 8} {
		p.cloud.Purchase(mina.Player, product)
	}
	p.want("seven\nall\nlegacy")
}

func TestPromptStaysOpenUntilAnswered(t *testing.T) {
	p := newParty(t, `game.MarketplaceService.PromptGamePassPurchaseFinished:Connect(function(player, id, bought)
		print("server", player, id, bought, game.MarketplaceService:UserOwnsGamePassAsync(player.UserId, id))
	end)`)
	mina := p.join("Mina", 0, `local market = game.MarketplaceService
		for _ = 1, 2 do
			market:PromptGamePassPurchase(game.Players.LocalPlayer, 3)
			local player, id, bought = market.PromptGamePassPurchaseFinished:Wait()
			task.wait(0.1)
			print("client", player == game.Players.LocalPlayer, id, bought)
			market:PromptGamePassPurchase(game.Players.LocalPlayer, 3)
		end`)
	p.want("")
	_, err := p.cloud.AnswerPrompt(mina.Player, false)
	p.must(err)
	p.want("server Mina 3 false false\nclient true 3 false")
	_, err = p.cloud.AnswerPrompt(mina.Player, true)
	p.must(err)
	p.want("server Mina 3 true true\nclient true 3 true")
	if _, err := p.cloud.AnswerPrompt(p.join("Ola", 0, "").Player, true); err == nil {
		t.Error("a player with no prompt answered one")
	}
}

func TestLookUpsAgreeWithEachOther(t *testing.T) {
	p := newParty(t, "")
	p.cloud.Befriend(1001, 77)
	p.must(p.cloud.SetGroupRank(1001, 9, 200, "Officer"))
	p.game.RemovePlayer(p.join("Gone", 500, ""))
	p.join("Mina", 0, "")
	p.Run(p.game.Server, `local players, badges = game.Players, game:GetService("BadgeService")
		local mina = players.Mina
		print(players:GetNameFromUserIdAsync(500), players:GetUserIdFromNameAsync("mina"), players:GetNameFromUserIdAsync(77))
		print(players:GetNameFromUserIdAsync(players:GetUserIdFromNameAsync("Stranger")), players:GetUserIdFromNameAsync("User78"))
		print((pcall(players.GetNameFromUserIdAsync, players, -1)), (pcall(players.GetUserIdFromNameAsync, players, "no one")))
		print(players:GetUserThumbnailAsync(1001, "HeadShot", "Size48x48"))
		print(mina:IsFriendsWith(77), mina:IsFriendsWithAsync(78), players:GetFriendsAsync(77):GetCurrentPage()[1].Username)
		print(mina:GetRankInGroup(9), mina:GetRoleInGroup(9), mina:IsInGroup(8), mina:GetRoleInGroup(8))
		print(badges:AwardBadge(1001, 4), badges:AwardBadge(1001, 4), badges:AwardBadge(500, 4), badges:UserHasBadgeAsync(1001, 4))`)
	p.want(`Gone 1001 User77
Stranger 78
false false
rbxthumb://type=AvatarHeadShot&id=1001&w=48&h=48 true
true false Mina
200 Officer false Guest
true false false true`)
}

func TestTeamsFillEvenlyAndReplicate(t *testing.T) {
	p := newParty(t, `for _, name in { "Red", "Blue" } do
		local team = Instance.new("Team")
		team.Name, team.TeamColor, team.Parent = name, BrickColor[name](), game:GetService("Teams")
		team.PlayerAdded:Connect(function(player) print(player, "joins", team, #team:GetPlayers()) end)
		team.PlayerRemoved:Connect(function(player) print(player, "leaves", team) end)
	end`)
	mina := p.join("Mina", 0, "")
	p.join("Ola", 0, `game.Teams.Blue.PlayerAdded:Connect(function(player) print("Ola sees", player, player.TeamColor) end)`)
	p.want("Mina joins Red 1\nOla joins Blue 1")
	p.Run(p.game.Server, `game.Players.Mina.TeamColor = BrickColor.Blue()`)
	p.want("Mina leaves Red\nMina joins Blue 2\nOla sees Mina Bright blue")
	p.game.RemovePlayer(mina)
	p.Run(p.game.Server, `game.Teams.Blue:Destroy() print(game.Players.Ola.Neutral)`)
	p.want("Mina leaves Blue\nOla leaves Blue\ntrue")
}

func TestChatReachesOthersFiltered(t *testing.T) {
	p := newParty(t, `game.Players.PlayerAdded:Connect(function(player)
			player.Chatted:Connect(function(text) print("server", player, text) end)
		end)
		local command = Instance.new("TextChatCommand", game.TextChatService)
		command.PrimaryAlias = "/give"
		command.Triggered:Connect(function(source, text) print("command", source.UserId, text) end)
		game.TextChatService.TextChannels.RBXGeneral.ShouldDeliverCallback = function(message) return message.Text ~= "secret" end`)
	p.cloud.FilterWord("darn")
	mina := p.join("Mina", 0, "")
	p.join("Ola", 0, `local chat = game.TextChatService
		chat.OnIncomingMessage = function(message)
			local changes = Instance.new("TextChatMessageProperties")
			changes.PrefixText = "[VIP] " .. message.PrefixText
			return changes
		end
		chat.MessageReceived:Connect(function(message) print(message.PrefixText, message.Text, message.TextSource.UserId) end)`)
	for _, text := range []string{"Darn it", "/give sword", "secret"} {
		p.must(web.Say(mina.Side, text))
	}
	p.want("server Mina Darn it\nserver Mina /give sword\ncommand 1001 /give sword\nserver Mina secret\n[VIP] Mina: #### it 1001")

	p.Run(p.game.Server, `game.TextChatService.TextChannels.RBXGeneral.Mina.CanSend = false
		print(game:GetService("TextService"):FilterStringAsync("darn", 1001):GetNonChatStringForBroadcastAsync())`)
	p.Run(mina.Side, `print(game.TextChatService.TextChannels.RBXGeneral:SendAsync("hello").Status.Name)`)
	p.want("InvalidTextChannelPermissions\n####")
}

func TestPreloadReportsEachAsset(t *testing.T) {
	wantPrinted(t, engine.Client, `local gui = Instance.new("Frame")
		Instance.new("ImageLabel", gui).Image = "rbxassetid://1"
		game:GetService("ContentProvider"):PreloadAsync({ gui }, print)`,
		"rbxassetid://1 Enum.AssetFetchStatus.Success")
}

func TestInputServicesKnowTheCharacter(t *testing.T) {
	p := newParty(t, "")
	p.game.Boot()
	mina := p.join("Mina", 0, `local input, actions = game:GetService("UserInputService"), game:GetService("ContextActionService")
		input.JumpRequest:Connect(function() print("jump") end)
		actions.LocalToolEquipped:Connect(function(tool) print("holds", tool) end)
		input:CreateVirtualInput():SendKey(true, Enum.KeyCode.Space)`)
	p.want("jump")
	p.Run(p.game.Server, `Instance.new("Tool").Parent = workspace.Mina
		Instance.new("TextLabel", Instance.new("ScreenGui", game.Players.Mina.PlayerGui)).Size = UDim2.fromScale(0.5, 0.5)`)
	p.want("holds Tool")
	if boxes := gui.VisibleGUI(mina.Side); len(boxes) != 1 || boxes[0].Rect.Max != (value.Vector2{X: 640, Y: 331}) {
		t.Errorf("the client sees %+v", boxes)
	}
}
