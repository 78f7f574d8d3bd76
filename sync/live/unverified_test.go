package live_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
)

// What changed in Studio, but not by a person's edit.

const notYours = "may not be yours"

// delayingReplies makes the plugin keep its answer to a patch while the Workspace has the attribute Hold.
func delayingReplies(t *testing.T) func(*tree.Instance) {
	return func(plugin *tree.Instance) {
		const reply = "return { refusals = refusals"
		rewrite(t, plugin.Child("Sync"), reply, `while workspace:GetAttribute("Hold") do workspace:SetAttribute("Hold", "held") task.wait() end `+reply)
	}
}

// interrupt lets Studio apply the patch for a change, and stops the server before the reply arrives.
func (r *rig) interrupt(change, stop func()) {
	r.run(`workspace:SetAttribute("Hold", true)`)
	change()
	r.studio.WaitFor(r.t, `workspace:GetAttribute("Hold") == "held"`)
	stop()
	r.run(`workspace:SetAttribute("Hold", nil)`)
}

// checkOut replaces all of src at once.
func (r *rig) checkOut(branch files) {
	next := &rig{t: r.t, dir: r.t.TempDir()}
	next.write("/src/", "")
	for name, text := range branch {
		next.write(name, text)
	}
	check(r.t, os.Rename(r.path(""), next.path("/old")))
	check(r.t, os.Rename(next.path(""), r.path("")))
}

// awaitMark waits for the place to carry a mark.
func (r *rig) awaitMark() {
	r.studio.WaitFor(r.t, `(function() for name in game.ServerStorage:GetAttributes() do if name ~= "rbxls_patch" then return true end end end)()`)
}

var (
	branchOne = files{"both.luau": "one", "same.luau": "same", "old/a.luau": "a", "name.luau": "renamed"}
	branchTwo = files{"both.luau": "two", "same.luau": "same", "new/b.luau": "b", "other.luau": "renamed"}
	studioOne = []string{"both ModuleScript one", "name ModuleScript renamed", "old Folder", "old.a ModuleScript a", "same ModuleScript same"}
	studioTwo = []string{"both ModuleScript two", "new Folder", "new.b ModuleScript b", "other ModuleScript renamed", "same ModuleScript same"}
)

func TestAnInterruptedPatchIsNotTakenForEdits(t *testing.T) {
	for name, reopens := range map[string]bool{"in the same window": false, "in the place as it was saved": true} {
		t.Run(name, func(t *testing.T) {
			r := serving(t, twoWay, branchOne, studiotest.Options{EditPlugin: delayingReplies(t)})
			r.interrupt(func() { r.checkOut(branchTwo) }, r.stop)
			r.checkOut(branchOne)
			if reopens {
				saved := r.studio.Tree(t)
				r.studio.Close()
				r.open(studiotest.Options{Place: saved})
			}
			question := r.serve(twoWay).question(notYours, "interrupted", "both was edited", "old was deleted", "new (Folder")
			equal(t, question.Quiet, false)
			r.expectFiles(branchOne)

			// The question outlasts a restart, and holds up nothing else.
			r.offline(twoWay, func() {})
			r.question(notYours)
			r.run(`G.same.Source = "typed"`)
			question = r.question(notYours)
			want := maps.Clone(branchOne)
			want["same.luau"] = "typed"
			r.expectFiles(want)

			r.answer(question.ID, live.KeepFiles)
			r.settle()
			r.offline(twoWay, func() { r.run(`G.same.Source = "same"`) })
			r.settle()
			r.expectFiles(branchOne)
			r.expectStudio(studioOne...)
		})
	}
}

func TestAnInterruptedPatchThatStillHoldsAsksNothing(t *testing.T) {
	r := serving(t, twoWay, branchOne, studiotest.Options{EditPlugin: delayingReplies(t)})
	r.interrupt(func() { r.checkOut(branchTwo) }, r.stop)
	r.serve(twoWay).expectChanges()
	r.offline(twoWay, func() { r.run(`G.same.Source = "typed"`) })
	r.expectChanges("changed src/same.luau")
}

func TestThePropertiesOfAnInterruptedPatchAreComparedAgain(t *testing.T) {
	one := files{"p.model.json": `{"className": "Part", "properties": {"Transparency": 0.5}}`}
	two := files{"p.model.json": `{"className": "Part", "properties": {"Transparency": 1}, "attributes": {"New": true}}`}
	r := serving(t, twoWay, one, studiotest.Options{EditPlugin: delayingReplies(t)})
	r.interrupt(func() { r.checkOut(two) }, r.stop)
	r.checkOut(one)
	r.serve(twoWay).settle()
	equal(t, r.run(`return G.p.Transparency, G.p:GetAttribute("New")`), "0.5 nil")
}

func TestAProjectThatIgnoresSpecsDoesNotDeleteThem(t *testing.T) {
	before := files{"a.luau": "a", "a.spec.luau": "spec", "f/b.spec.luau": "spec"}
	r := serving(t, twoWay, before)
	r.offline(twoWay, func() {
		r.write("/game.project.json", strings.Replace(namedProject, `"tree"`, `"globIgnorePaths": ["**/*.spec.luau"], "tree"`, 1))
		r.command("serve", "game.project.json", "--yes").start().expect("deleted", "In sync").kill()
	})
	r.question(notYours, "Another project", "a.spec was deleted", "b.spec was deleted")
	r.expectFiles(before)

	// Deleting the folder would delete a spec that the user did not see in it.
	r.run(`G.f:Destroy()`)
	question := r.question(notYours, "f was deleted")
	r.expectFiles(before)
	r.answer(question.ID, live.KeepFiles)
	r.settle()
	r.expectStudio("a ModuleScript a", "a.spec ModuleScript spec", "f Folder", "f.b.spec ModuleScript spec")
}

func TestASecondCheckoutIsNotWrittenOverTheFirst(t *testing.T) {
	for _, when := range []string{"while serving", "while stopped", "before the place was saved"} {
		t.Run(when, func(t *testing.T) {
			r := serving(t, twoWay, branchOne, studiotest.Options{Deferred: true})
			if when != "while serving" {
				r.stop()
			}
			second := newProject(t, r.machine, branchTwo)
			second.serve(live.SharedOptions{Pair: true, Yes: true}).settle()
			second.stop()
			if when == "before the place was saved" {
				saved := r.studio.Tree(t)
				r.studio.Close()
				r.open(studiotest.Options{Place: saved})
			}
			if when != "while serving" {
				r.serve(twoWay)
			}
			question := r.question(notYours)
			r.expectFiles(branchOne)

			r.answer(question.ID, live.KeepStudio)
			r.settle()
			r.expectFiles(branchTwo)
		})
	}
}

func TestProjectsThatShareAPlaceAndNoInstancesAskNothing(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "a"})
	second := newProject(t, r.machine, files{"/default.project.json": strings.Replace(namedProject, `{"Game"`, `{"Library"`, 1), "b.luau": "b"})
	second.serve(twoWay).settle()
	r.settle()
	r.run(`G.a.Source = "typed"`)
	r.expectChanges("changed src/a.luau")
}

func TestWhatATeammateSyncedWithRojoIsNotWritten(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "mine"}, studiotest.Options{TeamCreate: true, UserID: 1})
	r.studio.AddTeammate(t, "Mate", 2)
	r.offline(twoWay, func() {
		r.studio.WaitFor(t, `game.ServerStorage.__Rojo_SessionLock.Value == nil`)
		r.run(`game.ServerStorage.__Rojo_SessionLock.Value = game.Players.Mate G.a.Source = "theirs"`)
	})
	r.awaitPlace(live.Waiting, "Mate is syncing")
	r.run(`game.ServerStorage.__Rojo_SessionLock:Destroy()`)
	r.question(notYours)
	r.expectFiles(files{"a.luau": "mine"})
}

func TestUndoTakesBackAWholePatchAndAsksBeforeTheFilesFollow(t *testing.T) {
	for name, recorded := range map[string]bool{"texts are not recorded": false, "texts are recorded": true} {
		t.Run(name, func(t *testing.T) {
			options := studiotest.Options{Deferred: !recorded}
			options.EditorQuirks = simstudio.EditorQuirks{UndoRecordsEditor: recorded}
			r := serving(t, twoWay, branchOne, options)
			r.checkOut(branchTwo)
			r.settle()
			r.write("both.luau", "three")
			r.settle()
			equal(t, len(r.studio.UndoSteps(t)), 3)

			r.studio.Undo(t)
			r.question(notYours, "undone")
			r.expectStudio(studioTwo...)
			r.studio.Redo(t)
			r.settle()

			r.run(`local history = game:GetService("ChangeHistoryService") history:Undo() history:Undo()`)
			question := r.question(notYours)
			r.expectStudio(studioOne...)
			equal(t, r.read("both.luau")+r.read("new/b.luau"), "threeb")
			r.answer(question.ID, live.KeepStudio)
			r.settle()
			r.expectFiles(branchOne)
		})
	}
}

func TestUndoNeedsNoServerAndKeepsALaterEdit(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "one", "b.luau": "one"})
	r.checkOut(files{"a.luau": "two", "b.luau": "two"})
	r.settle()
	r.stop()
	r.run(`G.b.Source = "typed"`)
	r.studio.Undo(t)
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "one"`)
	r.expectStudio("a ModuleScript one", "b ModuleScript typed")
}

// storedByFirstRelease gives the project and the place what the first release stored after one sync of a.luau.
func storedByFirstRelease(t *testing.T, code string) *rig {
	r := serving(t, twoWay, files{"a.luau": "a"})
	r.awaitMark()
	r.stop()
	r.run(`for name in game.ServerStorage:GetAttributes() do
		game.ServerStorage:SetAttribute(name, if name == "rbxls_patch" then nil else "0123456789abcdef0123:1")
	end ` + code)
	saved := r.studio.Tree(t)
	r.studio.Close()
	r.remove("/.rbxls")
	r.write("/.rbxls/format", "1\n")
	r.write("/.rbxls/sync/default.project.json/place-7", "")
	r.write("/.rbxls/sync/default.project.json/0123456789abcdef0123.jsonl", "\n"+`{"put":[{"key":1,"class":"DataModel","studio":1},`+
		`{"key":2,"parent":1,"name":"ReplicatedStorage","class":"ReplicatedStorage","studio":5},`+
		`{"key":3,"parent":2,"name":"Game","class":"Folder","studio":22},`+
		`{"key":4,"parent":3,"name":"a","class":"ModuleScript","text":"ca978112ca1bbdcafac2","file":"src/a.luau","studio":24}]}`)
	r.open(studiotest.Options{Place: saved})
	return r
}

func TestWhatTheFirstReleaseStoredStillSyncs(t *testing.T) {
	editor := live.SharedOptions{TwoWay: true}
	t.Run("alone in the place", func(t *testing.T) {
		r := storedByFirstRelease(t, `G.a.Source = "typed"`)
		r.serve(editor).awaitPlace(live.Synced, "")
		r.expectFiles(files{"a.luau": "typed"})
		r.reopen(nil)
		r.studio.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "typed"`)
	})
	t.Run("beside another project's mark", func(t *testing.T) {
		r := storedByFirstRelease(t, `G.a.Source = "theirs" game.ServerStorage:SetAttribute("rbxls_0123456789ab", "ab:1")`)
		r.answer(r.serve(editor).question(notYours).ID, live.KeepStudio)
		r.settle()
		r.offline(editor, func() { r.run(`G.a.Source = "typed"`) })
		r.expectChanges("changed src/a.luau")
	})
}

func TestAPairingThatCameWithACloneDoesNotCount(t *testing.T) {
	r := serving(t, oneWay, files{"a.luau": "a"})
	r.stop()
	r.studio.Close()
	for _, stored := range []string{r.read("/.rbxls/sync/default.project.json/place-7"), ""} {
		clone := newProject(t, r.machine, files{"a.luau": "a"})
		check(t, os.CopyFS(filepath.Join(clone.dir, ".rbxls"), os.DirFS(r.path("/.rbxls"))))
		clone.write("/.rbxls/sync/default.project.json/place-7", stored)
		clone.write("/.rbxls/sync/default.project.json/.jsonl", "")
		clone.open(studiotest.Options{})
		clone.serve(live.SharedOptions{}).awaitPlace(live.Unpaired, "not paired")
		clone.stop()
		clone.studio.Close()
	}
}

func TestACopyOfTheProjectStartsWithAFirstSync(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "a"})
	r.stop()
	r.run(`G.a.Source = "typed"`)
	second := &rig{t: t, dir: t.TempDir(), machine: r.machine}
	check(t, os.CopyFS(second.dir, os.DirFS(r.dir)))
	second.serve(twoWay).question("first sync")
	second.expectFiles(files{"a.luau": "a"})
}

func TestBothSidesOfAQuestionCanBeCompared(t *testing.T) {
	r := newRig(t, files{"a.luau": "file"})
	r.run(`G = new("Folder", "Game", game.ReplicatedStorage) new("ModuleScript", "a", G, "old") new("Script", "s", new("Part", "p", G), "inside")`)
	compare := func(id string) string {
		scripts, err := r.Compare(studiotest.Context(t), id)
		check(t, err)
		return strings.ReplaceAll(fmt.Sprint(scripts), "ReplicatedStorage.Game.", "")
	}
	first := r.serve(twoWay).question("first sync")
	equal(t, compare(first.ID), "[{a src/a.luau file old} {p.s   inside}]")
	r.answer(first.ID, live.Yes)
	r.settle()
	_, err := r.Compare(studiotest.Context(t), first.ID)
	equal(t, errors.Is(err, live.ErrAnswered), true)

	r.offline(twoWay, func() {
		r.write("a.luau", "saved")
		r.run(`G.a.Source = "typed"`)
	})
	equal(t, compare(r.question("Conflict").ID), "[{a src/a.luau saved typed}]")
	r.run(`G.a.Source = "more"`)
	equal(t, compare(r.now().Places[0].Differences[0].ID), "[{a src/a.luau saved more}]")
}
