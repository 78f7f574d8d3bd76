package live_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
)

// What sync has to leave to the user.

func TestPropertiesThatNoPluginCanSetAreListedOnce(t *testing.T) {
	project := strings.Replace(namedProject, `"ReplicatedStorage"`, `
		"AssetService": {"$properties": {"AllowInsertFreeAssets": true}},
		"Lighting": {"$properties": {"Technology": "Voxel", "Brightness": 3, "LightingStyle": "Soft", "PrioritizeLightingQuality": true}},
		"Workspace": {"$properties": {"SignalBehavior": "Deferred"}}, "ReplicatedStorage"`, 1)
	want := []string{
		"Set AssetService.AllowInsertFreeAssets to true by hand in Studio. A plugin cannot set it.",
		"Set Lighting.PrioritizeLightingQuality to true by hand in Studio. A plugin cannot set it.",
		"Set Lighting.Technology to Voxel by hand in Studio. A plugin cannot set it.",
		"Set Workspace.SignalBehavior to Deferred by hand in Studio. A plugin cannot set it.",
	}
	r := newRig(t, files{"/default.project.json": project, "a.luau": "one"})
	serve := r.command("serve").start().expect("In sync with Town, except").expect(want...)
	r.studio.WaitForWidget(t, want[3])
	r.write("data.json", "{,")
	serve.expect("error")
	r.remove("data.json")
	r.write("a.luau", "two")
	serve.expect("changed ReplicatedStorage.Game.a").kill()
	equal(t, strings.Count(serve.text(), "SignalBehavior"), 1)
	equal(t, r.run(`return game.Lighting.Brightness`), "3")

	equal(t, r.serve(oneWay).now().Places[0].Warnings, want)
	r.write("/default.project.json", namedProject)
	equal(t, r.now().Places[0].Warnings, nil)
}

func inDraftsMode() (options studiotest.Options) {
	options.EditorQuirks = simstudio.EditorQuirks{Drafts: true}
	return options
}

func TestAWriteThatStaysADraftIsNamedUntilItIsCommitted(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "one", "b.luau": "b"}, inDraftsMode())
	warnings := func() string { return strings.Join(r.now().Places[0].Warnings, "\n") }
	equal(t, warnings(), "")
	r.write("a.luau", "two")
	mentions(t, warnings(), "Game.a is only a draft")
	equal(t, r.run(`return G.a.Source, game:GetService("ScriptEditorService"):GetEditorSource(G.a)`), "one two")
	r.write("a.luau", "one")
	equal(t, warnings(), "")

	r.write("a.luau", "three")
	r.settle()
	r.offline(twoWay, func() {})
	mentions(t, warnings(), "Game.a is only a draft")
	check(t, r.studio.CommitDrafts())
	r.await("the warning to go", func(s live.Status) bool { return len(s.Places[0].Warnings) == 0 })
	r.settle()
	r.expectFiles(files{"a.luau": "three", "b.luau": "b"})
}

func TestAPlaceOpenedWithoutItsDraftsDoesNotUndoTheFiles(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "one"}, inDraftsMode())
	r.write("a.luau", "two")
	r.settle()
	r.studio.WaitForWidget(t, "only a draft")
	r.reopen(r.studio.Tree(t))
	r.question(notYours)
	r.expectFiles(files{"a.luau": "two"})
}
