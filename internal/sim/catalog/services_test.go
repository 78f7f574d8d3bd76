package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

// What the simulator does not have gives an answer that the game can go on from, and is named.
func TestWhatIsOutOfReachIsNamed(t *testing.T) {
	const track = `local model = Instance.new("Model", workspace)
		local track = Instance.new("AnimationController", model):LoadAnimation(Instance.new("Animation")) `
	for _, c := range []struct{ code, console, named string }{
		{`local s = game:GetService("InsertService") print(pcall(s.LoadAsset, s, 7))`, "false Asset is not trusted for this place", "InsertService.LoadAsset"},
		{`local s = game:GetService("AssetService") print((pcall(s.LoadAssetAsync, s, 7)))`, "false", "AssetService.LoadAssetAsync"},
		{`local t = game:GetService("LocalizationService"):GetTranslatorForLocaleAsync("es") print((pcall(t.FormatByKey, t, "Key")))`, "false", "Translator.FormatByKey"},
		{`print(game:GetService("LocalizationService"):GetTranslatorForLocaleAsync("es"):Translate(game, "Hi"))`, "Hi", "Translator.Translate"},
		{`print(game:GetService("Stats").DataSendKbps)`, "0", "Stats.DataSendKbps"},
		{track + `track:GetMarkerReachedSignal("Hit"):Connect(print) track:Play()`, "", "AnimationTrack.GetMarkerReachedSignal"},
		{track + `track:Play() track.KeyframeReached:Connect(print)`, "", "AnimationTrack.KeyframeReached"},
	} {
		w := simtest.New(t, engine.Options{})
		w.Run(w.Open(engine.Server), c.code)
		w.Play(0.1)
		if console := w.Console(); console != c.console || !slices.Contains(w.NotSimulated(), c.named) || len(w.TakeUnsupported()) > 0 {
			t.Errorf("%s\nprinted %q and named %v", c.code, console, w.NotSimulated())
		}
	}
}

func TestMeshSizeComesFromTheFile(t *testing.T) {
	mesh := &tree.Instance{Name: "Bridge", Class: "MeshPart", Properties: map[string]any{"InitialSize": value.Vector3{X: 1, Y: 2, Z: 3}}}
	w := simtest.New(t, engine.Options{})
	w.Run(w.Open(engine.Server, &tree.Instance{Name: "Workspace", Class: "Workspace", Children: []*tree.Instance{mesh}}), `
		local copy = workspace.Bridge:Clone()
		copy.Size = Vector3.one
		print(copy.MeshSize)`)
	if console := w.Console(); console != "1, 2, 3" {
		t.Errorf("the console has %q", console)
	}
}

func TestTranslatorFindsTheServicesTables(t *testing.T) {
	table := &tree.Instance{Name: "Words", Class: "LocalizationTable", Properties: map[string]any{"Contents": `[{"key": "Hi", "values": {"ES": "Hola"}}]`}}
	w := simtest.New(t, engine.Options{Strict: true})
	w.Run(w.Open(engine.Server, &tree.Instance{Name: "LocalizationService", Class: "LocalizationService", Children: []*tree.Instance{table}}),
		`print(game.LocalizationService:GetTranslatorForLocaleAsync("es-mx"):FormatByKey("Hi"))`)
	w.Play(0.1)
	if console := w.Console(); console != "Hola" {
		t.Errorf("the console has %q", console)
	}
}

// Roblox has configs only for a published game, so this is no spec.
func TestConfigSnapshotKeepsItsValuesUntilRefreshed(t *testing.T) {
	w := simtest.New(t, engine.Options{})
	w.Run(w.Open(engine.Server), `
		local service = game:GetService("ConfigService")
		local snapshot = service:GetConfigAsync()
		snapshot.UpdateAvailable:Connect(function() print("available") end)
		snapshot:GetValueChangedSignal("boss"):Connect(function(boss) print("changed", boss and boss.health) end)
		service:SetTestingValue("boss", {health = 200})
		print(snapshot:GetValue("boss"), snapshot.Outdated)
		snapshot:Refresh()
		print(snapshot:GetValue("boss").health, snapshot.Outdated)
		service:ClearTestingValue("boss")
		snapshot:Refresh()`)
	w.Play(0.1)
	want := []string{"available", "nil true", "changed 200", "200 false", "available", "changed nil"}
	if console := w.Console(); console != strings.Join(want, "\n") {
		t.Errorf("the console has %q", console)
	}
}

func TestZoomDistancesDoNotCross(t *testing.T) {
	p := newParty(t, "")
	p.join("Mina", 5, `local player = game.Players.LocalPlayer
		player.CameraMinZoomDistance = 10
		player.CameraMaxZoomDistance = 5
		player.CameraMinZoomDistance = 20
		print(player.CameraMinZoomDistance, player.CameraMaxZoomDistance)`)
	p.want("10 10")
}
