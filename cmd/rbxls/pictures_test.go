package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	hudBaseline = "Scenarios/Baselines/Look/hud.png"
	mapBaseline = "Scenarios/Baselines/Look/walk.png"
)

// lookScenario has a lamp of 10 by 10 pixels in a colour, and ends with more code.
func lookScenario(colour, then string) string {
	return fmt.Sprintf(`return function(world)
		local lamp = Instance.new("Frame", Instance.new("ScreenGui", game.StarterGui))
		lamp.Name, lamp.Position, lamp.Size, lamp.BackgroundColor3 = "Lamp", UDim2.fromOffset(300, 42), UDim2.fromOffset(10, 10), Color3.new(%s)
		local mina, client = world:AddPlayer("Mina")
		assert(client.Bot:MoveTo(Vector3.new(12, 0, 5)).reached)
		%s
	end`, colour, then)
}

const matchBoth = `pcall(world.MatchScreen, "hud", mina) world:MatchMap("walk", { Player = mina, Around = mina, Radius = 20 })`

func (g *game) picture(file string) image.Image {
	g.t.Helper()
	decoded, err := png.Decode(strings.NewReader(file))
	g.check(err)
	return decoded
}

func TestPicturesAreComparedWithTheirBaselines(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{"src/Empty.txt": "", "Scenarios/Look.luau": lookScenario("0, 0, 0", matchBoth)})
	cases, end := g.events(1, "run", "Look")
	contains(t, cases[0].Error.Message, hudBaseline+" does not exist yet", "--update")
	if _, err := os.Stat(filepath.Join(g.dir, "Scenarios/Baselines")); !os.IsNotExist(err) {
		t.Fatalf("a run without --update made the baselines' folder: %v", err)
	}
	offered := g.kept(end, "hud.actual.png")
	g.rbxls(0, "run", "Look", "--update")
	if g.read(hudBaseline) != offered {
		t.Error("the baseline is not the picture that the failure showed")
	}

	// A baseline is its pixels, however it is compressed.
	var packed bytes.Buffer
	g.check((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&packed, g.picture(g.read(mapBaseline))))
	g.write(mapBaseline, packed.String())
	g.rbxls(0, "test")

	g.write("Scenarios/Look.luau", lookScenario("0, 0, 1", matchBoth))
	cases, end = g.events(1, "test")
	const measures = "100 of 957440 pixels differ (0.010%), by up to 255 of 255, in 10 by 10 at (300, 100)"
	contains(t, fmt.Sprintf("%d: %s", cases[0].Error.Line, cases[0].Error.Message), "6: "+hudBaseline, measures, "Look at Players.Mina.PlayerGui.ScreenGui.Lamp.")
	difference := g.kept(end, "hud.difference.png")
	contains(t, g.kept(end, "report.html"), "<figcaption>hud: in red, where "+measures, strings.ReplaceAll(base64.StdEncoding.EncodeToString([]byte(difference)), "+", "&#43;"))
	if marked, red := g.picture(difference), (color.RGBA{R: 255, A: 255}); marked.At(305, 105) != red || marked.At(299, 105) == red {
		t.Error("the difference does not mark the lamp alone")
	}
	var found struct{ Differing, X, Y int }
	g.check(json.Unmarshal([]byte(g.kept(end, "hud.measures.json")), &found))
	if found.Differing != 100 || found.X != 300 || found.Y != 100 {
		t.Errorf("got %+v", found)
	}
	if g.read(hudBaseline) != offered || g.kept(end, "hud.baseline.png") != offered {
		t.Error("a run without --update changed the baseline")
	}

	for tolerance, code := range map[int]int{99: 1, 100: 0} {
		g.write("Scenarios/Tolerant.luau", lookScenario("0, 0, 1", fmt.Sprintf(`world:MatchScreen("hud", mina, { Tolerance = %d })`, tolerance)))
		g.write("Scenarios/Baselines/Tolerant/hud.png", offered)
		g.rbxls(code, "run", "Tolerant")
	}
	g.rbxls(0, "test", "Scenarios/Look.luau", "--update")
	if g.read(hudBaseline) == offered || g.read(mapBaseline) != packed.String() {
		t.Error("--update must rewrite what differs, and nothing else")
	}

	g.write(mapBaseline, offered)
	cases, _ = g.events(1, "run", "Look")
	contains(t, cases[0].Error.Message, "walk.png is 1280 by 748 pixels, and this picture is 1024 by 768")
}

func TestAFailedScenarioHasPicturesOfThatMoment(t *testing.T) {
	t.Parallel()
	const breakThenMoveOn = `world:MatchScreen("hud", mina) world:MatchMap("walk")
		task.spawn(error, "boom")
		client.Find("Lamp").Visible = false
		client.Bot:MoveTo(Vector3.new(-20, 0, 0))`
	g := newGame(t, map[string]string{"src/Empty.txt": "", "Scenarios/Look.luau": lookScenario("0, 0, 0", breakThenMoveOn)})
	cases, end := g.events(1, "run", "Look")
	contains(t, cases[0].Error.Message, "boom")
	if g.kept(end, "-screen-Mina.png") != g.kept(end, "hud.actual.png") || g.kept(end, "-map.png") != g.kept(end, "walk.actual.png") {
		t.Error("the pictures are not those of the moment of the error")
	}
	contains(t, g.kept(end, "report.html"), "The world from above, at the failure", "Mina&#39;s screen, at the failure")

	g.write("Scenarios/Look.luau", `return function() error("nothing to see") end`)
	_, end = g.events(1, "run", "Look")
	if slices.ContainsFunc(end.Artifacts, func(file string) bool { return strings.HasSuffix(file, ".png") }) {
		t.Errorf("an empty game has pictures: %v", end.Artifacts)
	}
}
