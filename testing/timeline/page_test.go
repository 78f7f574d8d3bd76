package timeline_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/timeline"
)

var screenshots = flag.String("screenshots", "", "save the example's timeline as a picture in this `folder`")

// markup would run a script, or end an element, wherever it was taken for more than text.
const markup = `</script></title></text>\"'><img src=x onerror=\"document.title='run'\">{{script}}&amp;`

func TestThePageInChromium(t *testing.T) {
	t.Parallel()
	chromium, node := testenv.Program(t, "chromium"), testenv.Program(t, "node")
	if _, err := os.Stat(filepath.Join(testenv.Root(t), "node_modules", "playwright-core")); err != nil {
		testenv.Missing(t, "Playwright is not installed: run npm ci")
	}
	shop := example(t, "faulty.project.json")
	hop := shop.test(workspace.Settings{}, "Scenarios/ServerHop.luau")

	odd := newGame(t, `local text = "`+markup+`"
		workspace.Floor.Name = "<b>\0&"
		game.ReplicatedStorage.Tell.OnServerEvent:Connect(function(_, sent)
			game:GetService("DataStoreService"):GetDataStore("<b>"):SetAsync("<i>", sent)
			error(text)
		end)`, `local label = Instance.new("TextLabel", Instance.new("ScreenGui", game.Players.LocalPlayer.PlayerGui))
		label.Size = UDim2.fromOffset(900, 50)
		label.Text = "`+markup+`\1\255"
		game.ReplicatedStorage.Tell:FireServer("`+markup+`")`, "")
	must(t, os.WriteFile(odd.Abs("Scenarios/S.luau"), []byte(`return {["`+markup+`"] = function(world)
		world:Boot() world:AddPlayer("Ana") world:Step(1) world:SkipTime(86400) world:Step(1)
	end}`), 0o666))
	oddEnd := odd.test(workspace.Settings{})

	// The small run's records, over and over, since the page is what is tested.
	large := shop.only(hop)
	small, seconds := large.Records, large.Seconds
	for n := len(small); n < timeline.MaxRecords; n++ {
		r, round := small[n%len(small)], n/len(small)
		r.ID = n + 1
		r.Time += float64(round) * seconds
		r.End = nil
		if r.Kind == timeline.Step || r.Kind == timeline.Store {
			r.End = new(*small[n%len(small)].End + float64(round)*seconds)
		}
		large.Records = append(large.Records, r)
		large.Seconds = float64(round+1) * seconds
	}
	largeFile := filepath.Join(t.TempDir(), "large.html")
	must(t, os.WriteFile(largeFile, large.Page(), 0o666))

	visit := exec.CommandContext(t.Context(), node, filepath.Join("testdata", "visit.mjs"), chromium,
		shop.Abs(hop.Timelines[0].File), odd.Abs(oddEnd.Timelines[0].File), odd.Abs(oddEnd.Artifacts[0]), largeFile, *screenshots)
	output, err := visit.CombinedOutput()
	t.Logf("%s", output)
	must(t, err)
}
