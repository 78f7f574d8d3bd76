package live_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/sync/live"
)

// The part of the random test in which Studio changes, and no person edits it.

// withNoEdits starts and ends in sync, on the same branch. In between, the files must stay as they were checked out.
func (u *user) withNoEdits() {
	u.settleAll(live.Choice(u.pick("files", "studio")))
	home := u.files()
	for range 1 + u.IntN(2) {
		branch := u.branchFrom(home)
		event := u.IntN(6)
		isOnBranch := event > 3
		switch event {
		case 0, 1:
			u.interruptPatch(home, branch)
		case 2, 3:
			u.syncSecondProject(branch)
		case 4:
			u.switchAndUndo(branch)
		default:
			u.note("switch branch and back")
			u.checkOut(branch)
			u.expectUntouched(branch)
		}
		if u.IntN(3) == 0 {
			u.note("kill")
			u.kill()
		}
		if isOnBranch {
			u.checkOut(home)
		}
		u.expectUntouched(home)
		if u.IntN(2) == 0 {
			u.note("kill, with any question open")
			u.kill()
			u.expectUntouched(home)
		}

		// What a person does meanwhile is written, and nothing else is.
		u.texts++
		name := fmt.Sprint("made", u.texts)
		u.note("in Studio, make %s", name)
		u.run(fmt.Sprintf(`new("ModuleScript", %q, G, "typed")`, name))
		home[name+".luau"] = "typed"
		u.expectUntouched(home)
		u.settleAll(live.KeepFiles)
		u.expectUntouched(home)
	}
}

func (u *user) expectUntouched(want files) {
	u.t.Helper()
	u.catchUp()
	u.expectFiles(want)
	if u.t.Failed() {
		u.t.Fatal("the files do not match what a person did")
	}
}

// branchFrom edits, deletes and renames some scripts, and adds one.
func (u *user) branchFrom(home files) files {
	u.texts++
	text := fmt.Sprint("branch", u.texts)
	branch := files{text + ".luau": text}
	for _, name := range slices.Sorted(maps.Keys(home)) {
		switch n := u.IntN(8); {
		case path.Ext(name) != ".luau" || n > 3:
			branch[name] = home[name]
		case n > 1:
			branch[name] = text
		case n == 1:
			branch[strings.TrimSuffix(name, ".luau")+text+".luau"] = home[name]
		}
	}
	return branch
}

func (u *user) interruptPatch(home, branch files) {
	u.note("switch branch, kill before Studio answers, and switch back")
	u.interrupt(func() { u.checkOut(branch) }, u.kill)
	u.checkOut(home)
	if u.IntN(2) == 0 {
		u.note("save the place, and open it again")
		u.options.Place = u.studio.Tree(u.t)
		u.studio.Close()
		u.open(u.options)
	}
}

func (u *user) syncSecondProject(branch files) {
	if u.IntN(2) == 0 {
		u.note("kill")
		u.kill()
	}
	u.note("sync a second project")
	second := newProject(u.t, u.machine, branch)
	second.serve(live.SharedOptions{Pair: true, Yes: true, TwoWay: true}).awaitPlace(live.Synced, "")
	second.stop()
	second.expectFiles(branch)
}

func (u *user) switchAndUndo(branch files) {
	u.note("switch branch, undo in Studio, and switch back")
	before := outline(u.studio.Tree(u.t))
	u.checkOut(branch)
	u.expectUntouched(branch)
	u.studio.Undo(u.t)
	u.expectUntouched(branch)
	u.expectStudio(before...)
}
