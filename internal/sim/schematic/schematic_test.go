package schematic_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

var pictures = flag.String("pictures", "", "a folder in which to leave the pictures, to look at")

type game struct {
	*simtest.World
	t              *testing.T
	server, client *engine.Side
}

// open runs code on the server, joins Mina, and runs code on her client.
func open(t *testing.T, onServer, onClient string) game {
	w := simtest.New(t, engine.Options{})
	w.AddRecorder(schematic.RecordTrail)
	played := sim.NewGame(w.World, &tree.Instance{Class: "DataModel", Name: "Game"})
	w.Run(played.Server, onServer)
	mina, err := played.AddPlayer(sim.Identity{Name: "Mina"})
	if err != nil {
		t.Fatal(err)
	}
	g := game{w, t, played.Server, mina.Side}
	w.Play(1)
	g.onClient(onClient)
	return g
}

func (g game) onClient(code string) {
	g.t.Helper()
	g.Run(g.client, code)
	g.Play(10)
	if g.Console() != "" {
		g.t.Fatalf("%s went wrong", code)
	}
}

func fixture(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name+".luau"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func digest(t *testing.T, name string, sketch schematic.Sketch) string {
	picture := sketch.Draw()
	if *pictures != "" && name != "" {
		if err := os.WriteFile(filepath.Join(*pictures, name+".png"), schematic.PNG(picture), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(picture.Pix))
}

func described(sketch schematic.Sketch) string {
	var all []string
	for _, label := range sketch.Labels() {
		all = append(all, strings.Join(slices.DeleteFunc([]string{label.Name, label.Text, label.Problem}, func(s string) bool { return s == "" }), "/"))
	}
	return strings.Join(all, ", ")
}

// Users' baselines hold these pixels. See docs/pictures.md before changing a digest.
func TestPicturesKeepTheirPixels(t *testing.T) {
	g := open(t, fixture(t, "town"), fixture(t, "walk"))
	g.onClient(fixture(t, "menu"))
	for name, c := range map[string]struct {
		sketch schematic.Sketch
		want   string
	}{
		"map":    {schematic.Map(g.server, schematic.MapOptions{}), "e2bd325bee36837e"},
		"near":   {schematic.Map(g.client, schematic.MapOptions{Radius: 12}), "73d046dc68e878ae"},
		"screen": {schematic.Screen(g.client), "07a3defbe851f6fb"},
	} {
		if got := digest(t, name, c.sketch); got != c.want {
			t.Errorf("%s has the digest %s, want %s", name, got, c.want)
		}
	}
}

func TestLabels(t *testing.T) {
	g := open(t, fixture(t, "town"), fixture(t, "menu"))
	for _, c := range []struct {
		sketch schematic.Sketch
		want   string
	}{
		{schematic.Map(g.server, schematic.MapOptions{}),
			"Mina, Страж 衛兵, Start/spawn, Counter/prompt: Browse, Baseplate, Coin, Wall, Shop, Ramp, Boulder, LavaZone, Well, SkyPlatform"},
		{schematic.Map(g.server, schematic.MapOptions{Around: &geometry.Vec{Z: -27}, Radius: 9}), "Counter/prompt: Browse, Roof, Back, Baseplate"},
		{schematic.Screen(g.client), "Daily/Daily gift/clicks go to Shade, Motto/Far too long for its box/text may not fit, Quests/off screen, " +
			"Axe/Axe: 30 coins, Bow/Bow: 30 coins, Potion/Potion: 60 coins, Shield/Shield: 60 coins, Code/SUMMER, Close/Close, " +
			"Coins/100 coins, Title/Café 商店, Help/Prices go up at night, and the keeper buys back anything at half of its price., Sale/SALE, " +
			"Health, Fill, Menu, Items, Icon, Icon, Icon, Icon, Shade"},
	} {
		if got := described(c.sketch); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestWhatAPlayerWouldNoticeChangesThePicture(t *testing.T) {
	g := open(t, fixture(t, "town"), fixture(t, "menu"))
	both := func() string {
		return digest(t, "", schematic.Screen(g.client)) + digest(t, "", schematic.Map(g.client, schematic.MapOptions{}))
	}
	last := both()
	for _, c := range []struct {
		code    string
		changes bool
	}{
		{`hud.Secret.Position = UDim2.fromOffset(9, 9)`, false},
		{`Instance.new("Folder", workspace)`, false},
		{`hud.Menu.Title.Text = "Café 市場"`, true},
		{`hud.Coins.Position += UDim2.fromOffset(1, 0)`, true},
		{`hud.Menu.Items.Axe.Icon.Image = "rbxassetid://1235"`, true},
		{`workspace.Wall.CanCollide = false`, true},
		{`workspace.Boulder.Position += Vector3.new(0.25, 0, 0)`, true},
	} {
		g.onClient("local hud = game.Players.LocalPlayer.PlayerGui.Hud " + c.code)
		if now := both(); (now != last) != c.changes {
			t.Errorf("%s: the picture changed: %v", c.code, now != last)
		} else {
			last = now
		}
	}
}

func TestASketchKeepsItsMoment(t *testing.T) {
	g := open(t, fixture(t, "town"), `game.Players.LocalPlayer.Character.Humanoid:MoveTo(Vector3.new(5, 0, 5))`)
	sketch := schematic.Map(g.client, schematic.MapOptions{})
	before := digest(t, "", sketch)
	g.onClient(`game.Players.LocalPlayer.Character.Humanoid:MoveTo(Vector3.new(10, 0, 10)) workspace.Wall:Destroy()`)
	if digest(t, "", sketch) != before {
		t.Error("the picture followed the game")
	}
}

func TestAWideGameIsShownAroundItsPlayer(t *testing.T) {
	g := open(t, fixture(t, "town")+`part("Part", "Moon", v(4, 4, 4), v(9000, 0, 0))`, "")
	if got := described(schematic.Map(g.server, schematic.MapOptions{})); strings.Contains(got, "Moon") || !strings.Contains(got, "Wall") {
		t.Errorf("got %s", got)
	}
}

func TestOddNumbersAreDrawnWithoutHarm(t *testing.T) {
	g := open(t, `
		for _, n in { 0/0, math.huge, -math.huge, 3e38, 1e-30, 0 } do
			for _, shape in Enum.PartType:GetEnumItems() do
				local part = Instance.new("Part", workspace)
				part.Anchored, part.Shape, part.Name, part.CanCollide = true, shape, string.rep("\255\n", 500), false
				part.CFrame, part.Size, part.Transparency = CFrame.new(n, 0, n), Vector3.new(n, 1, 2048), n
			end
		end`, `
		local screen = Instance.new("ScreenGui", game.Players.LocalPlayer.PlayerGui)
		for _, n in { 0/0, math.huge, -math.huge, 3e38, -1e6, 1e-30, 0 } do
			for _, property in { "Size", "Position", "Rotation", "TextSize", "LineHeight" } do
				local label = Instance.new("TextButton", screen)
				label.Size, label.Text, label.TextWrapped = UDim2.fromOffset(9, 9), string.rep("\255 x", 50), true
				label[property] = if typeof(label[property]) == "UDim2" then UDim2.fromScale(n, n) else n
				Instance.new("UICorner", label).CornerRadius = UDim.new(n, 0)
			end
		end
		for _, n in { 1e30, -1e9, 0 } do
			game.Players.LocalPlayer.Character:PivotTo(CFrame.new(n, 3, 0))
			task.wait(0.1)
		end`)
	for name, sketch := range map[string]schematic.Sketch{
		"odd-map":    schematic.Map(g.client, schematic.MapOptions{}),
		"odd-near":   schematic.Map(g.client, schematic.MapOptions{Radius: 1}),
		"odd-far":    schematic.Map(g.client, schematic.MapOptions{Around: &geometry.Vec{X: 3e38}, Radius: schematic.MaxRadius}),
		"odd-screen": schematic.Screen(g.client),
	} {
		if digest(t, name, sketch) != digest(t, "", sketch) {
			t.Errorf("%s differs from itself", name)
		}
	}
}
