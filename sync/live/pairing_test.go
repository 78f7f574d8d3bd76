package live_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
)

// Which place is synced, by whom, and with whose consent.

func projectWith(keys string) files {
	return files{"/default.project.json": strings.Replace(namedProject, `"placeId": 7,`, keys, 1), "a.luau": "a"}
}

func TestAFirstSyncShowsItsLossesAndNeedsConsent(t *testing.T) {
	for name, consent := range map[string]func(*rig, live.Question){
		"in the widget": func(r *rig, _ live.Question) { r.studio.Click(r.t, "Sync") },
		"by an answer":  func(r *rig, q live.Question) { r.answer(q.ID, live.Yes) },
		"by --yes":      func(r *rig, _ live.Question) { r.serve(live.SharedOptions{Pair: true, Yes: true}) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, files{"a.luau": "file", "b.luau": "b", "v.txt": "file"})
			r.run(`G = new("Folder", "Game", game.ReplicatedStorage) new("ModuleScript", "a", G, "Studio's text")
				new("Part", "Precious", G) new("StringValue", "v", G).Value = "Studio's value"`)
			before := outline(r.studio.Tree(t))
			question := r.serve(twoWay).question("overwrite the source of ReplicatedStorage.Game.a", "delete ReplicatedStorage.Game.Precious (Part)", "overwrite Value of")
			r.studio.WaitForWidget(t, "delete ReplicatedStorage.Game.Precious")
			r.expectStudio(before...)

			consent(r, question)
			r.awaitPlace(live.Synced, "")
			r.expectStudio("a ModuleScript file", "b ModuleScript b", "v StringValue")
			r.expectKept("Studio's text", "Precious", "Studio's value")
		})
	}
}

func TestConsentCoversOnlyWhatWasShown(t *testing.T) {
	r := newRig(t, nil)
	r.run(`new("Part", "One", new("Folder", "Game", game.ReplicatedStorage))`)
	shown := r.serve(oneWay).question("One")
	r.run(`new("Part", "Two", G)`)
	r.question("Two")
	r.answer(shown.ID, live.Yes)
	r.answer(r.question("One", "Two").ID, live.No)
	r.awaitPlace(live.Unpaired, "cancelled")
	r.expectStudio("One Part", "Two Part")

	r.serve(oneWay).awaitPlace(live.Waiting, "confirmation")
}

func TestPlaceListsAreHonoured(t *testing.T) {
	for keys, reason := range map[string]string{`"servePlaceIds": [8],`: "servePlaceIds", `"blockedPlaceIds": [7],`: "blockedPlaceIds"} {
		t.Run(reason, func(t *testing.T) {
			r := newRig(t, projectWith(keys))
			r.serve(live.SharedOptions{Pair: true, Yes: true}).awaitPlace(live.Unpaired, reason)
			equal(t, r.now().Places[0].State, live.Unpaired)
			r.studio.WaitForWidget(t, reason)
			r.expectStudio()

			r.write("/default.project.json", projectWith(`"servePlaceIds": [7],`)["/default.project.json"])
			r.settle()
			r.expectStudio("a ModuleScript a")
		})
	}
}

func TestTheProjectsIdsAreGivenToThePlace(t *testing.T) {
	r := newRig(t, projectWith(`"servePlaceIds": [7], "placeId": 8, "gameId": 9,`))
	r.serve(oneWay)
	r.studio.WaitFor(t, `game.PlaceId == 8 and game.GameId == 9`)
	r.write("a.luau", "two")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "two"`)
}

func TestATeammatesLockIsHonouredAndThenTaken(t *testing.T) {
	r := newRig(t, files{"a.luau": "a"}, studiotest.Options{TeamCreate: true, UserID: 1})
	r.studio.AddTeammate(t, "Mate", 2)
	r.run(`new("ObjectValue", "__Rojo_SessionLock", game.ServerStorage).Value = game.Players.Mate`)
	r.serve(twoWay).awaitPlace(live.Waiting, "Mate is syncing")
	r.expectStudio()

	r.run(`game.Players.Mate:Destroy()`)
	r.awaitPlace(live.Synced, "")
	equal(t, r.run(`return game.ServerStorage.__Rojo_SessionLock.Value == game.Players.LocalPlayer`), "true")
	r.stop()
	r.studio.WaitFor(t, `game.ServerStorage.__Rojo_SessionLock.Value == nil`)
}

func TestAProcessThatDoesNotPairLeavesAPlaceAlone(t *testing.T) {
	r := newRig(t, files{"a.luau": "one"})
	editor := live.SharedOptions{}
	r.serve(editor).awaitPlace(live.Unpaired, "not paired")
	equal(t, r.run(`return G, next(game.ServerStorage:GetAttributes())`), "nil nil")
	equal(t, live.IsPaired(r.projectFile()), false)

	r.expectChanges("created ReplicatedStorage.Game and 1 descendant")
	r.offline(editor, func() { r.write("a.luau", "two") })
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "two"`)

	other := r.machine.Studio(t, studiotest.Options{Name: "Other"})
	other.WaitForWidget(t, "not paired")
	equal(t, outline(other.Tree(t)), []string{})
}

func TestAmongSeveralWindowsTheUserChooses(t *testing.T) {
	r := newRig(t, projectWith(""))
	r.studio.Close()
	bridge := r.machine.Bridge(t)
	one, two := r.machine.Studio(t, studiotest.Options{Name: "One"}), r.machine.Studio(t, studiotest.Options{Name: "Two"})
	for range bridge.Watch(studiotest.Context(t)) {
		if len(bridge.Sessions()) == 2 {
			break
		}
	}
	r.serve(live.SharedOptions{Pair: true, Yes: true})
	one.WaitForWidget(t, "Sync Game to One?")
	two.Click(t, "Sync")
	two.WaitFor(t, `game.ReplicatedStorage.Game.a`)

	// The window that is left is plainly meant for the next project.
	second := newProject(t, r.machine, projectWith(""))
	second.write("a.luau", "second")
	second.serve(oneWay)
	one.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "second"`)
	r.write("a.luau", "first")
	two.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "first"`)
	equal(t, outline(one.Tree(t)), []string{"a ModuleScript second"})
}

func TestTwoPlacesOfOneProjectShareTheirEdits(t *testing.T) {
	r := serving(t, twoWay, projectWith(`"servePlaceIds": [7, 8],`))
	other := r.machine.Studio(t, studiotest.Options{PlaceID: 8})
	other.WaitFor(t, `game.ReplicatedStorage.Game.a`)
	r.run(`G.a.Source = "typed"`)
	other.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "typed"`)
}

func TestProcessesShareOneSyncAndAnyMayExit(t *testing.T) {
	r := serving(t, oneWay, files{"a.luau": "one"})
	first := r.server
	second := r.serve(twoWay)
	second.await("its option to apply", func(s live.Status) bool { return s.TwoWay })
	r.run(`G.a.Source = "two"`)
	first.expectChanges("changed src/a.luau")
	second.expectChanges("changed src/a.luau")

	first.stop() // it was the hub too
	r.write("a.luau", "three")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "three"`)
	second.settle()
	equal(t, len(r.studio.UndoSteps(t)), 2)
}

func TestTheWidgetShowsTheProjectWhileItIsServed(t *testing.T) {
	r := serving(t, oneWay, files{"a.luau": "one"})
	r.studio.WaitForWidget(t, "Game")
	r.studio.WaitForWidget(t, "Last sync")
}
