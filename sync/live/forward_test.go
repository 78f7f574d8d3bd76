package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
)

// From the files to Studio.

func TestEveryKindOfFileArrives(t *testing.T) {
	r := serving(t, oneWay, files{
		"s.server.luau": "s", "c.client.lua": "c", "data.json": `{"a": 1}`, "note.txt": "hello",
		"words.csv":   "Key,Source,de\nk,Hello,Hallo\n",
		"s.meta.json": `{"properties": {"Disabled": true}, "attributes": {"Level": 3}}`,
		"Door.model.json": `{"className": "Model", "attributes": {"Rojo_Target_PrimaryPart": "hinge"}, "children": [
			{"name": "Hinge", "className": "Part", "id": "hinge",
			 "properties": {"Size": [1, 2, 3], "Material": "Wood", "Color": [1, 0, 0], "Tags": ["Moves"]}}]}`,
	})
	equal(t, r.run(`return G.s.ClassName, G.s.Disabled, G.s:GetAttribute("Level"), G.c.ClassName, G.note.Value, require(G.data).a`), "Script true 3 LocalScript hello 1")
	equal(t, r.run(`local h = G.Door.PrimaryPart return h.Name, h.Size, h.Material, h.Color, h:HasTag("Moves")`), "Hinge 1, 2, 3 Enum.Material.Wood 1, 0, 0 true")
	equal(t, r.run(`return G.words:GetEntries()[1].Values.de`), "Hallo")
	equal(t, strings.TrimSpace(r.warnings()), "")

	// A place that another tool has kept current needs no change, and so no consent.
	r.offline(oneWay, func() { r.remove("/.rbxls") })
	r.expectChanges()
}

func TestSettingsThatTheFilesDropGoBackToTheirDefaults(t *testing.T) {
	r := serving(t, oneWay, files{"p.model.json": `{"className": "Part", "properties": {"Anchored": true, "Tags": ["T"]}, "attributes": {"A": 1}}`})
	r.run(`G.p.Transparency = 0.5`)
	r.offline(oneWay, func() { r.write("p.model.json", `{"className": "Part"}`) })
	r.expectChanges("changed p")
	equal(t, r.run(`return G.p.Anchored, G.p:HasTag("T"), G.p:GetAttribute("A"), G.p.Transparency`), "false false nil 0.5")
}

func TestAReferenceFollowsItsTargetToANewInstance(t *testing.T) {
	r := serving(t, oneWay, files{
		"to.model.json":   `{"className": "Part", "id": "target"}`,
		"from.model.json": `{"className": "ObjectValue", "attributes": {"Rojo_Target_Value": "target"}}`,
	})
	r.write("to.model.json", `{"className": "Model", "id": "target"}`)
	r.settle()
	equal(t, r.run(`return G.from.Value == G.to, G.to.ClassName`), "true Model")
}

func TestARenamedFileKeepsItsInstance(t *testing.T) {
	r := serving(t, oneWay, files{"a.luau": "a"})
	r.run(`_G.a = G.a`)
	r.rename("a.luau", "b.luau")
	r.expectChanges("moved b")
	equal(t, r.run(`return _G.a == G.b`), "true")
}

func TestALargePatchLetsStudioDrawFrames(t *testing.T) {
	r := newRig(t, nil)
	var parts []string
	for i := range 6000 {
		parts = append(parts, fmt.Sprintf(`{"name": "%d", "className": "Part", "properties": {"Size": [1, 2, 3]}}`, i))
	}
	r.write("many.model.json", `{"className": "Folder", "children": [`+strings.Join(parts, ",")+`]}`)
	r.run(`game:GetService("RunService").Heartbeat:Connect(function()
		local many = game.ReplicatedStorage:FindFirstChild("many", true)
		_G.halfway = _G.halfway or many and #many:GetChildren() < 6000
	end)`)
	r.serve(oneWay).settle()
	equal(t, r.run(`return _G.halfway, #G.many:GetChildren()`), "true 6000")
	equal(t, len(r.studio.UndoSteps(t)), 1)
}

func TestAPatchOfManyMessagesIsOneUndoStep(t *testing.T) {
	long := files{"z.model.json": `{"className": "NoSuchClass"}`}
	for i := range 30 {
		long[fmt.Sprint(i, ".luau")] = strings.Repeat("-", 150_000)
	}
	r := newRig(t, long, studiotest.Options{EditPlugin: func(plugin *tree.Instance) {
		rewrite(t, plugin.Child("Sync"), "if params.more then", "print(#params.ops) if params.more then")
	}})
	r.serve(oneWay).awaitPlace(live.Failed, "refused to create ReplicatedStorage.Game.z")
	equal(t, fmt.Sprint(r.studio.Output()), "[15 14 3]")
	equal(t, r.run(`return #G:GetChildren(), #G["9"].Source`), "30 150000")
	equal(t, len(r.studio.UndoSteps(t)), 1)
}

func TestMoreTextsThanOneReplyHoldsAreAllKept(t *testing.T) {
	r := newRig(t, nil)
	r.run(`G = new("Folder", "Game", game.ReplicatedStorage) for i = 1, 450 do new("ModuleScript", i, G, "text " .. i) end`)
	r.serve(live.SharedOptions{Pair: true, Yes: true}).settle()
	r.expectStudio()
	equal(t, len(r.kept()), 450)
}

func TestABrokenProjectChangesNothingUntilItIsFixed(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "one", "data.json": "{}"})
	r.write("data.json", "{\n  oops")
	broken := r.await("the error", func(s live.Status) bool { return s.Broken != nil }).Broken
	equal(t, fmt.Sprint(broken.File, ":", broken.Line), "src/data.json:2")
	r.studio.WaitForWidget(t, "src/data.json:2")

	r.write("/default.project.json", namedProject[:60])
	r.run(`G.a.Source = "typed meanwhile"`)
	_, err := r.Now(studiotest.Context(t))
	mentions(t, fmt.Sprint(err), "default.project.json")
	r.expectStudio("a ModuleScript typed meanwhile", "data ModuleScript return {\n}")

	r.write("/default.project.json", namedProject)
	r.write("data.json", "{}")
	r.expectChanges("changed src/a.luau")
}

func TestAVanishedSourceFolderDeletesNothing(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "one"})
	r.rename("", "/elsewhere")
	r.await("the error", func(s live.Status) bool { return s.Broken != nil })
	r.expectStudio("a ModuleScript one")
	r.rename("/elsewhere", "")
	r.expectChanges()
}

func TestWhatStudioRefusesIsReportedAndTheRestGoesOn(t *testing.T) {
	t.Parallel()
	r := newProject(t, studiotest.NewMachine(t), files{
		"locked.luau": "two", "free.luau": "two",
		"odd.model.json": `{"className": "NoSuchClass"}`,
		"p.model.json":   `{"className": "Part", "properties": {"Anchored": true, "Nonsense": {"Bool": true}}}`,
	})
	r.open(studiotest.Options{Place: placeWith(t, `new("ModuleScript", "locked", G, "one")`), Refuse: []string{"ReplicatedStorage.Game.locked"}})
	r.serve(live.SharedOptions{Pair: true, Yes: true}).awaitPlace(live.Failed, "refused to edit ReplicatedStorage.Game.locked")
	r.awaitWarning("refused to create ReplicatedStorage.Game.odd")
	r.awaitWarning("refused to set Nonsense of ReplicatedStorage.Game.p")
	r.studio.WaitForWidget(t, "refused")
	r.expectStudio("free ModuleScript two", "locked ModuleScript one", "p Part")

	r.write("locked.luau", "one")
	r.remove("odd.model.json")
	r.settle()
}

func TestStudiosOwnInstancesAreLeftAlone(t *testing.T) {
	r := newRig(t, files{"a.luau": "a"})
	r.run(`new("Part", "Map", workspace) new("ModuleScript", "Theirs", game.ReplicatedStorage, "theirs")`)
	r.serve(twoWay).settle()
	r.run(`new("Script", "Later", game.ReplicatedStorage, "later") workspace.Map.Name = "Town"`)
	r.expectChanges()
	equal(t, r.run(`return workspace.Town.Name, game.ReplicatedStorage.Theirs.Source`), "Town theirs")
	r.expectFiles(files{"a.luau": "a"})
}

func TestALibraryIsMountedInReplicatedStorage(t *testing.T) {
	r := newRig(t, files{"/default.project.json": `{"name": "Game", "placeId": 7, "tree": {"$path": "src"}}`, "a.luau": "one"})
	r.serve(twoWay).settle()
	r.run(`G.a.Source = "two" new("ModuleScript", "b", G, "b")`)
	r.settle()
	r.expectFiles(files{"a.luau": "two", "b.luau": "b"})
}

func TestTheExamplesSyncWithNoComplaint(t *testing.T) {
	t.Parallel()
	projects, _ := filepath.Glob("../../examples/*/default.project.json")
	if len(projects) == 0 {
		t.Fatal("there are no examples")
	}
	for _, file := range projects {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			r := newRig(t, nil)
			r.remove("/")
			check(t, os.CopyFS(r.dir, os.DirFS(filepath.Dir(file))))
			r.serve(live.SharedOptions{Pair: true, Yes: true, TwoWay: true}).settle()
			equal(t, strings.TrimSpace(r.warnings()), "")
			r.reopen(r.studio.Tree(t))
			r.expectChanges()
		})
	}
}
