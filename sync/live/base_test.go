package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
)

// Who changed what, across disconnects.

func TestEditsToDifferentScriptsBothSurvive(t *testing.T) {
	studiotest.OverBothTransports(t, func(t *testing.T, polling bool) {
		r := serving(t, twoWay, files{"a.luau": "a", "b.luau": "b", "c.luau": "c", "d.luau": "d"}, studiotest.Options{Polling: polling})
		r.offline(twoWay, func() {
			r.write("a.luau", "in files")
			r.write("c.luau", "alike")
			r.write("d.luau", "edited while moved")
			r.run(`G.b.Source = "in Studio" G.c.Source = "alike" G.d.Name = "e"`)
		})
		r.settle()
		r.expectFiles(files{"a.luau": "in files", "b.luau": "in Studio", "c.luau": "alike", "e.luau": "edited while moved"})
		r.expectStudio("a ModuleScript in files", "b ModuleScript in Studio", "c ModuleScript alike", "e ModuleScript edited while moved")
	})
}

func TestADeletionNeverWinsOverAnEditWithoutAsking(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*rig)
		choice live.Choice
		after  files
	}{
		"in files, upheld":     {deleteInFiles, live.KeepFiles, files{}},
		"in files, overruled":  {deleteInFiles, live.KeepStudio, files{"f/a.luau": "edited"}},
		"in Studio, upheld":    {deleteInStudio, live.KeepStudio, files{}},
		"in Studio, overruled": {deleteInStudio, live.KeepFiles, files{"f/a.luau": "edited"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := serving(t, twoWay, files{"f/a.luau": "a"})
			r.offline(twoWay, func() { c.change(r) })
			r.answer(r.question("Conflict", "deleted").ID, c.choice)
			r.settle()
			r.expectFiles(c.after)
			if len(c.after) == 0 {
				r.expectStudio()
				r.expectKept("edited")
			}
		})
	}
}

func deleteInFiles(r *rig) {
	r.remove("f")
	r.run(`G.f.a.Source = "edited"`)
}

func deleteInStudio(r *rig) {
	r.write("f/a.luau", "edited")
	r.run(`G.f:Destroy()`)
}

func TestAPlaceClosedUnsavedDoesNotUndoTheFiles(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "old", "b.luau": "b", "gone.luau": "gone"})
	r.run(`G.b.Source = "old in Studio"`)
	r.settle()
	r.studio.WaitFor(t, `(function() for _, mark in game.ServerStorage:GetAttributes() do if mark:match(":2$") then return true end end end)()`)
	saved := r.studio.Tree(t)
	r.write("a.luau", "new")
	r.write("made.luau", "made")
	r.remove("gone.luau")
	r.run(`G.b.Source = "new in Studio"`)
	r.settle()

	r.reopen(saved)
	r.settle()
	r.expectFiles(files{"a.luau": "new", "b.luau": "new in Studio", "made.luau": "made"})
	r.expectStudio("a ModuleScript new", "b ModuleScript new in Studio", "made ModuleScript made")
}

func TestEditsSavedInThePlaceReachTheFilesAnotherDay(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "a", "b.luau": "b"})
	r.awaitMark()
	r.offline(twoWay, func() {
		r.run(`G.a.Source = "in Studio"`)
		saved := r.studio.Tree(t)
		r.studio.Close()
		r.write("b.luau", "in files")
		r.open(studiotest.Options{Place: saved})
	})
	r.expectChanges("changed b", "changed src/a.luau")
}

func TestLosingTheBaseAsksAndOverwritesNothing(t *testing.T) {
	for name, damage := range map[string]func(string) error{
		"deleted": os.Remove,
		"garbled": func(path string) error { return os.WriteFile(path, []byte("{\"put\": [\x00"), 0o666) },
	} {
		t.Run(name, func(t *testing.T) {
			r := serving(t, twoWay, files{"a.luau": "a"})
			r.offline(twoWay, func() {
				bases, _ := filepath.Glob(r.path("/.rbxls/sync/*/*.jsonl"))
				check(t, damage(bases[0]))
				r.run(`G.a.Source = "in Studio"`)
			})
			r.question("first sync", "overwrite the source of ReplicatedStorage.Game.a")
			r.expectFiles(files{"a.luau": "a"})
			r.expectStudio("a ModuleScript in Studio")
		})
	}
}

func TestDeletingTheStateWhileServingLosesNothing(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "one"})
	r.remove("/.rbxls")
	r.write("a.luau", "two")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "two"`)
	r.await("a fresh start", func(s live.Status) bool {
		return r.read("/.rbxls/.gitignore") != "" && s.Places[0].State == live.Synced
	})
	r.run(`G.a.Source = "three"`)
	r.settle()
	r.expectFiles(files{"a.luau": "three"})
}

func TestManyConflictsAreOneQuestionAndCanBeAnsweredSingly(t *testing.T) {
	r := newRig(t, nil)
	writeAll := func(text string) {
		for i := range 12 {
			r.write(fmt.Sprintf("m%02d.luau", i), "same\n"+text)
		}
	}
	writeAll("base")
	r.serve(twoWay).settle()
	r.offline(twoWay, func() {
		writeAll("files")
		r.run(`for _, m in G:GetChildren() do m.Source = "same\nStudio" end`)
	})
	r.question("12 conflicts")
	first := r.now().Places[0].Differences[0]
	equal(t, fmt.Sprint(first.File, ":", first.Line, " ", first.Conflict), "src/m00.luau:2 true")
	r.answer(first.ID, live.KeepStudio)

	r.question("11 conflicts")
	r.studio.WaitForWidget(t, "11 conflicts")
	r.studio.Click(t, "Keep the files")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.m11.Source == "same\nfiles"`)
	r.settle()
	equal(t, r.read("m00.luau"), "same\nStudio")
}

func TestAnEditThatStudioHasNotYetReportedIsNotOverwritten(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "base", "b.luau": "base"})
	// The user types while the patch is being applied.
	r.run(`G.ChildAdded:Once(function() G.a.Source = "typed" end)`)
	r.offline(twoWay, func() {
		r.write("a.luau", "saved")
		r.write("new.luau", "")
	})
	r.question("Conflict", "-saved", "+typed")
}

func TestConnectingCarriesOnlyTheTextsThatDiffer(t *testing.T) {
	for hasher, want := range map[string]string{"ComputeStringHash": "[typed]", "NotInThisStudio": "[same typed]"} {
		t.Run(hasher, func(t *testing.T) {
			r := serving(t, twoWay, files{"a.luau": "same", "b.luau": "b"}, studiotest.Options{EditPlugin: func(plugin *tree.Instance) {
				rewrite(t, plugin.Child("Sync").Child("Sources"), "ComputeStringHash", hasher)
				rewrite(t, plugin.Child("Sync").Child("Protocol"), "(text: string): Text\n", "(text: string): Text if text:match('^[st]%l+$') then print(text) end\n")
			}})
			r.offline(twoWay, func() { r.run(`G.b.Source = "typed"`) })
			r.expectChanges("changed src/b.luau")
			equal(t, fmt.Sprint(r.studio.Output()), want)
		})
	}
}

func TestNothingIsMovedIntoWhatTheUserHasJustDeleted(t *testing.T) {
	r := serving(t, oneWay, files{"b.luau": "b", "f/a.luau": "a"})
	r.run(`G.f.a.Parent = G G.b.Name = "c"`)
	question := r.question("2 changes")
	// The user acts between the patch's two moves.
	r.run(`G.c:GetPropertyChangedSignal("Name"):Once(function() G.f.Parent = nil new("Script", "s", G.a, "only in Studio") end)`)
	r.answer(question.ID, live.KeepFiles)
	r.now()
	mentions(t, fmt.Sprint(outline(r.studio.Tree(t))), "only in Studio")
}

func TestANewScriptMayTakeTheNameOfAFileThatWasJustDeleted(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "old"})
	r.offline(twoWay, func() {
		r.remove("a.luau")
		r.run(`new("ModuleScript", "a", G, "new")`)
	})
	r.settle()
	r.expectFiles(files{"a.luau": "new"})
	r.expectStudio("a ModuleScript new")
}
