package worldapi_test

import (
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/plugin"
)

// clientCase is a scenario's body, and its log with the lines joined by bars.
type clientCase struct{ body, want string }

func playWithBot(t *testing.T, on *tree.Instance, seed int64, body string) string {
	t.Helper()
	var lines []string
	hear := func(line engine.Log) { lines = append(lines, line.Message) }
	outcome, err := worldapi.Play(t.Context(), worldapi.Script{
		Place: on, Source: "return function(world) " + body + "\nend", Chunk: "S", Timeout: time.Minute, Runtime: plugin.LiveRuntime(),
		Say: hear, Note: hear, Options: engine.Options{Log: hear, Seed: seed},
	})
	if err != nil {
		t.Fatal(err)
	}
	if outcome.Failure != nil {
		lines = append(lines, "FAILED "+outcome.Failure.Message)
	}
	return strings.Join(lines, "|")
}

func runClientCases(t *testing.T, on *tree.Instance, prelude string, cases map[string]clientCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if got := playWithBot(t, on, 1, prelude+c.body); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// devicePrelude has join(device, code), whose code runs on the client with these helpers.
const devicePrelude = `
local floor = Instance.new("Part", workspace)
floor.Name, floor.Anchored, floor.Size, floor.Position = "Floor", true, Vector3.new(500, 1, 500), Vector3.new(0, -0.5, 0)
local player, client, bot
local function join(device, code, viewport)
	player, client = world:AddPlayer("Mina", { Device = device, Viewport = viewport })
	bot = client.Bot
	world:Step(0.5)
	client.Eval([[
		local UIS, CAS, Gui = game:GetService("UserInputService"), game:GetService("ContextActionService"), game:GetService("GuiService")
		local screen = Instance.new("ScreenGui", player.PlayerGui)
		local function add(class, name, x, y, parent)
			local i = Instance.new(class, parent or screen)
			i.Name, i.Position, i.Size = name, UDim2.fromOffset(x, y), UDim2.fromOffset(100, 50)
			return i
		end
		local function log(i, ...)
			for _, event in { ... } do i[event]:Connect(function() print(event) end) end
		end
	]] .. (code or ""))
end
local function root() return player.Character.HumanoidRootPart.Position end
local function addTool(name)
	local tool = Instance.new("Tool", player.Backpack)
	tool.Name, tool.RequiresHandle = name, false
	tool.Activated:Connect(function() print("used", name) end)
	world:Step(0.1)
end
`

func TestDevices(t *testing.T) {
	const facts = `[[print(UIS.KeyboardEnabled, UIS.MouseEnabled, UIS.TouchEnabled, UIS.GamepadEnabled, UIS.PreferredInput.Name, UIS:GetLastInputType().Name,
		#UIS:GetConnectedGamepads(), Gui:IsTenFootInterface(), Gui.ViewportDisplaySize.Name, workspace.CurrentCamera.ViewportSize, player.PlayerGui:FindFirstChild("TouchGui"))]]`
	runClientCases(t, place, devicePrelude, map[string]clientCase{
		"desktop": {`join(nil, ` + facts + `)`, "true true false false KeyboardAndMouse MouseMovement 0 false Medium 1280, 720 nil"},
		"phone":   {`join("Phone", ` + facts + `)`, "false false true false Touch Touch 0 false Small 734, 372 TouchGui"},
		"tablet":  {`join("Tablet", ` + facts + `)`, "false false true false Touch Touch 0 false Small 1024, 768 TouchGui"},
		"console": {`join("Console", ` + facts + `)`, "false false false true Gamepad Gamepad1 1 true Large 1920, 1080 nil"},
		"safe area": {`join("Phone", [[for _, insets in { "None", "DeviceSafeInsets", "CoreUISafeInsets", "TopbarSafeInsets" } do
			screen.ScreenInsets = insets; print(screen.AbsolutePosition, screen.AbsoluteSize) end]])`, "-59, -58 852, 393|0, -58 734, 372|0, 0 734, 314|164, -58 570, 58"},
		"viewport": {`join("Phone", [[print(screen.AbsoluteSize, player.PlayerGui.CurrentScreenOrientation.Name)]], Vector2.new(400, 800))`, "400, 742 Portrait"},
		"upright":  {`game.StarterGui.ScreenOrientation = "Portrait"; join("Tablet", [[print(workspace.CurrentCamera.ViewportSize)]])`, "768, 1024"},
		"kept after a teleport": {`world:SetStudio(false); join("Phone"); local teleports = game:GetService("TeleportService"); teleports:TeleportToPrivateServer(game.PlaceId, (teleports:ReserveServer(game.PlaceId)), { player }); world:Step(10)
			print(world:ServerOf("Mina") ~= world.Server, world:Client("Mina").Eval("return workspace.CurrentCamera.ViewportSize"))`, "one|true 734, 372"},
		"bad device":   {`join("Watch")`, `FAILED world:AddPlayer: there is no device "Watch": use Desktop, Phone, Tablet or Console`},
		"bad viewport": {`join("Phone", nil, Vector2.new(0, 5))`, "FAILED world:AddPlayer: a Viewport cannot be 0 by 5: use whole numbers from 200 to 4096"},
		"off a phone's screen": {`join("Phone", [[add("TextButton", "Buy", 900, 0)]]); bot:Tap("Buy")`,
			"FAILED Bot:Tap: ScreenGui.Buy is off the screen, clipped, or has no size, so nobody can click it."},
		"no keyboard": {`join("Phone"); print(string.match(select(2, pcall(bot.Press, "E")), "A phone.*"))`, "A phone has no keyboard. Tap the screen instead."},
		"no touch":    {`join("Desktop"); bot:Tap("Floor")`, "FAILED Bot:Tap: This player has no touch screen. Click instead, or play on a Phone or a Tablet."},
		"click on each": {`for _, device in { "Desktop", "Phone", "Console" } do
			join(device, [[add("TextButton", "Buy", 300, 0).Activated:Connect(function(input) print(input.UserInputType.Name) end)]])
			bot:Click("Buy"); world:RemovePlayer(player) end`, "MouseButton1|Touch|Gamepad1"},
		"detector and prompt on each": {`local box = Instance.new("Part", workspace); box.Name, box.Anchored, box.Position = "Box", true, Vector3.new(0, 3, -6)
			Instance.new("ClickDetector", box).MouseClick:Connect(function() print("clicked") end)
			Instance.new("ProximityPrompt", box).Enabled = false
			for _, device in { "Tablet", "Console" } do
				join(device, [[workspace.Box.ProximityPrompt.PromptShown:Connect(function(kind) print(kind.Name) end); workspace.Box.ProximityPrompt.Enabled = true]])
				bot:Interact("ClickDetector"); world:RemovePlayer(player) end`, "Touch|clicked|Gamepad|clicked"},
	})
}

func TestTouch(t *testing.T) {
	runClientCases(t, place, devicePrelude, map[string]clientCase{
		"tap the world": {`join("Phone", [[log(UIS, "InputBegan", "TouchStarted", "TouchEnded", "TouchTap", "TouchPan"); UIS.TouchTapInWorld:Connect(print)]]); bot:Tap(Vector2.new(400, 100))`,
			"InputBegan|TouchStarted|TouchEnded|TouchTap|400, 100 false"},
		"tap a button": {`join("Phone", [[log(add("TextButton", "Buy", 300, 0), "MouseButton1Click", "Activated", "TouchTap"); log(UIS, "TouchTapInWorld")
			UIS.TouchTap:Connect(function(at, processed) print(at[1], processed) end)]]); bot:Tap("Buy")`, "MouseButton1Click|Activated|TouchTap|350, 25 true"},
		"long press": {`join("Phone", [[local b = add("TextButton", "Buy", 300, 0); log(b, "TouchTap", "SecondaryActivated"); b.TouchLongPress:Connect(function(_, state) print(state.Name) end)]]); bot:Tap("Buy", 1)`,
			"Begin|SecondaryActivated|End"},
		"swipe only when fast": {`join("Phone", [[UIS.TouchSwipe:Connect(function(way) print(way.Name) end); log(UIS, "TouchTap")
			UIS.TouchPan:Connect(function(_, total, _, state) if state.Name == "End" then print(total) end end)]])
			bot:Drag(Vector2.new(600, 100), Vector2.new(400, 100)); bot:Drag(Vector2.new(400, 100), Vector2.new(600, 100), 2)`, "-200, 0|Left|200, 0"},
		"pinch": {`join("Tablet", [[UIS.TouchPinch:Connect(function(at, scale, _, state) if state.Name == "End" then print(#at, scale) end end); log(UIS, "TouchTap", "TouchRotate")]]); bot:Pinch(Vector2.new(600, 200), 2)`, "2 2"},
		"rotate": {`join("Tablet", [[UIS.TouchRotate:Connect(function(_, angle, _, state) print(state.Name, math.round(math.deg(angle))) end)
			local a, b = UIS:CreateVirtualInput(), UIS:CreateVirtualInput()
			a:SendMouseButton(Vector2.new(500, 200), "MouseButton1", true); b:SendMouseButton(Vector2.new(600, 200), "MouseButton1", true); b:SendMouseButton(Vector2.new(500, 300), "MouseButton1", false)]]); world:Step()`, "Begin 90|End 90"},
		"a drag onto Roblox's buttons still ends": {`join("Phone", [[log(UIS, "TouchEnded")]]); bot:Drag(Vector2.new(400, 100), Vector2.new(5, 5))`, "TouchEnded"},
		"scrolling presses nothing": {`join("Phone", [[local list = add("ScrollingFrame", "List", 300, 50); list.CanvasSize = UDim2.fromOffset(0, 500); log(add("TextButton", "Row", 0, 0, list), "Activated")]])
			bot:Drag("Row", Vector2.new(350, 113)); print(client.Find("List").CanvasPosition.Y > 5)`, "true"},
		"action button": {`join("Phone", [[CAS:BindAction("Dash", function(_, state, input) print(state.Name, input.UserInputType.Name) end, true, Enum.KeyCode.Q); CAS:SetTitle("Dash", "Go")]])
			bot:Tap("Dash"); bot:Tap("Go"); print(client.Eval([[game.ContextActionService:UnbindAction("Dash"); return #player.PlayerGui.ContextActionGui.ContextButtonFrame:GetChildren()]]))`,
			"Begin Touch|End Touch|Begin Touch|End Touch|0"},
		"no action button on a desktop": {`join("Desktop", [[CAS:BindAction("Dash", print, true, Enum.KeyCode.Q); print(CAS:GetButton("Dash"))]])`, "nil"},
		"jump and steer": {`join("Phone", [[log(UIS, "JumpRequest")]]); local before = root(); bot:Tap("JumpButton"); print(root().Y > before.Y + 2); world:Step(1)
			bot:Drag(Vector2.new(100, 300), Vector2.new(200, 300), 1); print(root().X > before.X + 10); before = root(); world:Step(1); print((root() - before).Magnitude < 0.5)`, "JumpRequest|true|true|true"},
		"a tap uses the tool, and a drag does not": {`join("Phone"); addTool("Sword"); bot:Equip("Sword"); bot:Drag(Vector2.new(400, 100), Vector2.new(500, 100)); bot:Tap(Vector2.new(400, 100))`, "used Sword"},
		"drag with the mouse": {`join("Desktop", [[add("Frame", "Item", 300, 0).InputBegan:Connect(function(input) if input.UserInputType.Name == "MouseButton1" then print("took") end end)
			add("Frame", "Slot", 600, 200).InputEnded:Connect(function(input) print("dropped", input.UserInputType.Name) end)]]); bot:Drag("Item", "Slot")`, "took|dropped MouseButton1"},
	})
}

func TestGamepad(t *testing.T) {
	const menu = `for n, name in { "Play", "Shop", "Quit" } do add("TextButton", name, 300, n * 60).Activated:Connect(function() print(name) end) end; log(UIS, "JumpRequest"); `
	runClientCases(t, place, devicePrelude, map[string]clientCase{
		"button": {`join("Console", [[UIS.InputBegan:Connect(function(input) print(input.UserInputType.Name, input.KeyCode.Name, UIS:IsGamepadButtonDown("Gamepad1", "ButtonY"), #UIS:GetMouseButtonsPressed()) end)]]); bot:Press("ButtonY")`,
			"Gamepad1 ButtonY true 0"},
		"connects to a desktop": {`join("Desktop", [[log(UIS, "GamepadConnected"); UIS:GetPropertyChangedSignal("PreferredInput"):Connect(function() print(UIS.PreferredInput.Name) end)]]); bot:Press("ButtonB"); bot:Press("E")`,
			"GamepadConnected|Gamepad|KeyboardAndMouse"},
		"thumbstick walks": {`join("Console", [[UIS.InputChanged:Connect(function(input) print(input.KeyCode.Name, input.Position) end)]]); local before = root(); bot:Press("Thumbstick1Up", 1); print(root().Z < before.Z - 10)`,
			"Thumbstick1 0, 1, 0|Thumbstick1 0, 0, 0|true"},
		"an action takes the jump": {`join("Console", [[log(UIS, "JumpRequest")]]); bot:Press("ButtonA")
			client.Eval([[game.ContextActionService:BindAction("Roll", function(name, state) print(name, state.Name) end, false, Enum.KeyCode.ButtonA)]]); bot:Press("ButtonA")`, "JumpRequest|Roll Begin|Roll End"},
		"input action": {`join("Console", [[local action = Instance.new("InputAction", screen); action.Type = "Direction2D"; Instance.new("InputBinding", action).KeyCode = "Thumbstick2"; action.StateChanged:Connect(print)]]); bot:Press("Thumbstick2Left")`,
			"-1, 0|0, 0"},
		"selection": {`join("Console", [[` + menu + `]]); for _, key in { "ButtonSelect", "DPadDown", "ButtonA", "Thumbstick1Down", "DPadDown", "ButtonA", "ButtonSelect", "ButtonA" } do bot:Press(key) end`, "Shop|Quit|JumpRequest"},
		"selection rules": {`join("Console", [[` + menu + `screen.Shop.SelectionOrder = -1; screen.Shop.NextSelectionDown = screen.Play; screen.SelectionChanged:Connect(print); Gui:Select(screen)]]); bot:Press("DPadDown")`,
			"false nil Shop|false Shop Play"},
		"tools": {`join("Console"); addTool("Sword"); addTool("Bow"); for _, key in { "ButtonR1", "ButtonR2", "ButtonR1", "ButtonR2", "ButtonL1", "ButtonR2" } do bot:Press(key) end`, "used Sword|used Bow|used Sword"},
		"prompt": {`local box = Instance.new("Part", workspace); box.Anchored, box.Position = true, Vector3.new(0, 3, -6); Instance.new("ProximityPrompt", box).Triggered:Connect(print)
			join("Console"); bot:Press("ButtonY"); bot:Press("ButtonX")`, "Mina"},
	})
}

const networkPrelude = `
local mina, client = world:AddPlayer("Mina")
-- send fires 1 to count, and returns how many arrived within some seconds and whether in order.
local function send(class, toServer, count, seconds, who)
	local remote, got, ordered = Instance.new(class, workspace), {}, true
	remote.Name = "Remote" .. #workspace:GetChildren()
	world:Step(1)
	local replica = world:Client(who or mina).Find(remote.Name)
	local signal = if toServer then remote.OnServerEvent else replica.OnClientEvent
	signal:Connect(function(...)
		local n = select(-1, ...)
		ordered = ordered and n > (got[#got] or 0)
		table.insert(got, n)
	end)
	for n = 1, count do
		if toServer then replica:FireServer(n) else remote:FireClient(who or mina, n) end
	end
	world:Step(seconds)
	return #got, ordered, got
end
local function both(class)
	for _, toServer in { true, false } do
		local count, ordered = send(class, toServer, 200, 1)
		print(if count == 200 then "all" elseif count > 110 and count < 170 then "most" else count, ordered)
	end
end
`

func TestNetworkConditions(t *testing.T) {
	const bad = `world:SetNetwork({ Latency = 0.1, Jitter = 0.2, Loss = 0.3 }); `
	runClientCases(t, place, networkPrelude, map[string]clientCase{
		"a good network keeps everything in order": {`both("UnreliableRemoteEvent")`, "all true|all true"},
		"reliable events survive a bad one":        {bad + `both("RemoteEvent")`, "all true|all true"},
		"unreliable events do not":                 {bad + `both("UnreliableRemoteEvent")`, "most false|most false"},
		"one player": {`local omar = world:AddPlayer("Omar"); world:SetNetwork({ Latency = 0.25, Loss = 1 }, omar)
			print((send("UnreliableRemoteEvent", true, 5, 1)), (send("UnreliableRemoteEvent", true, 5, 1, omar)), (send("RemoteEvent", false, 5, 0.2, omar)), omar:GetNetworkPing(), mina:GetNetworkPing())`, "5 0 0 0.5 0"},
		"reliable events wait for the throttle": {`local count, ordered, got = send("RemoteEvent", true, 1500, 1); world:Step(1.1); print(count, ordered, #got)`,
			"throttled: a client may fire about 500 RemoteEvents a second, so Workspace.Remote4 arrives late|1000 true 1500"},
		"unreliable events are dropped by it": {`print((send("UnreliableRemoteEvent", true, 600, 3)), (send("UnreliableRemoteEvent", false, 600, 1)))`,
			"throttled: a client may fire about 500 UnreliableRemoteEvents a second, so Workspace.Remote4 is dropped|500 600"},
		"percent":      {`world:SetNetwork({ Loss = 30 })`, "FAILED world:SetNetwork: expected the Loss as a share, from 0 to 1, got 30"},
		"milliseconds": {`world:SetNetwork({ Latency = 150 })`, "FAILED world:SetNetwork: expected the Latency as seconds, from 0 to 10, got 150"},
	})

	arrivals := func(seed int64) string {
		return playWithBot(t, place, seed, networkPrelude+bad+`print(table.concat(select(3, send("UnreliableRemoteEvent", true, 30, 1)), " "))`)
	}
	if first, again, other := arrivals(1), arrivals(1), arrivals(2); first != again || first == other {
		t.Errorf("the seed should decide what arrives:\n%s\n%s\n%s", first, again, other)
	}
}
