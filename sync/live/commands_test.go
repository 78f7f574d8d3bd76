package live_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/workspace"
)

// serve, restore and snapshot, as real processes.

func (p *process) lastEntry() string {
	all := regexp.MustCompile(`rbxls restore (\d+)`).FindAllStringSubmatch(p.text(), -1)
	return all[len(all)-1][1]
}

func TestServeAsksInTheTerminalAndRestoreUndoesIt(t *testing.T) {
	r := newRig(t, files{"a.luau": "from the file"})
	r.run(`G = new("Folder", "Game", game.ReplicatedStorage)
		local door = new("Model", "Door", G)
		door.PrimaryPart = new("Part", "Hinge", door)
		door.Hinge.Size = Vector3.new(1, 2, 3) door.Hinge:AddTag("Moves") door:SetAttribute("Key", "gold")
		new("Script", "Open", door, "print('open')")`)
	serve := r.command("serve").start().expect("Serving Game", "files to Studio", "delete ReplicatedStorage.Game.Door (Model, with 2 descendants)", "Type yes or no")
	serve.enter("maybe")
	serve.expect("Type yes or no").enter("y")
	serve.expect("deleted ReplicatedStorage.Game.Door", "rbxls restore", "In sync with Town")
	r.expectStudio("a ModuleScript from the file")

	entry := serve.lastEntry()
	mentions(t, r.rbxls(0, "restore"), entry, "ReplicatedStorage.Game.Door, deleted in Studio")
	mentions(t, r.rbxls(0, "restore", entry, "--print"), `<Item class="Part"`, "print('open')")
	mentions(t, r.rbxls(0, "restore", entry), "Restored ReplicatedStorage.Game.Door in Studio")
	equal(t, r.run(`local door = G.Door return door.PrimaryPart.Size, door.Hinge:HasTag("Moves"), door:GetAttribute("Key"), door.Open.Source`), "1, 2, 3 true gold print('open')")
	serve.expect("Door (Model, with 2 descendants) was made in Studio")

	r.write("data.json", "{,")
	serve.expect("error: src/data.json:1")
	r.remove("data.json")
	serve.expect("The project loads again")
	r.studio.Close()
	serve.expect("Studio disconnected")
	if runtime.GOOS != "windows" {
		check(t, serve.Process.Signal(os.Interrupt))
		check(t, serve.Wait())
	}
}

func TestRestoreBringsBackFilesWithNoStudio(t *testing.T) {
	before := files{"f/a.luau": "one\r\n", "f/notes.md": "notes", "b.luau": "base"}
	r := newRig(t, before)
	mentions(t, r.rbxls(0, "restore"), "Nothing is kept")
	serve := r.command("serve", "--two-way").start().expect("both ways", "In sync")
	r.run(`G.f:Destroy()`)
	deletion := serve.expect("to files: deleted src/f", "rbxls restore").lastEntry()

	r.studio.Disconnect()
	serve.expect("Studio disconnected")
	r.write("b.luau", "in files")
	r.run(`G.b.Source = "in Studio"`)
	r.studio.Reconnect()
	serve.expect("Conflict", "-in files", "+in Studio", "Type files or studio").enter("files")
	conflict := serve.expect("to Studio: changed", "rbxls restore").lastEntry()
	serve.kill()
	r.studio.Close()

	list := r.rbxls(0, "restore", "src/f")
	mentions(t, list, "src/f/a.luau, deleted")
	equal(t, strings.Contains(list, "b.luau"), false)
	equal(t, r.rbxls(0, "restore", conflict, "--print"), "in Studio")
	r.rbxls(0, "restore", deletion)
	undo := regexp.MustCompile("`rbxls restore (\\d+)` undoes this").FindStringSubmatch(r.rbxls(0, "restore", conflict))
	equal(t, r.read("b.luau"), "in Studio")
	r.rbxls(0, "restore", undo[1])
	r.expectFiles(files{"f/a.luau": "one\r\n", "f/notes.md": "notes", "b.luau": "in files"})
	mentions(t, r.rbxls(2, "restore", "999"), "nothing is kept as entry 999")
}

func TestSimulatedRunsUseASnapshot(t *testing.T) {
	r := newRig(t, files{"a.luau": "return 'newer'", "/look.luau": `return workspace.Map.Size, workspace.Pointer.Value, require(game.ReplicatedStorage.Game.a)`})
	r.run(`new("Part", "Map", workspace).Size = Vector3.new(4, 5, 6) new("ObjectValue", "Pointer", workspace).Value = workspace.Map
		new("ModuleScript", "a", new("Folder", "Game", game.ReplicatedStorage), "return 'older'")`)
	mentions(t, r.rbxls(0, "snapshot"), "Saved", ".rbxls/place.rbxl")
	equal(t, r.rbxls(0, "exec", "look.luau"), "4, 5, 6\nMap\nnewer\n")

	r.write("/map.rbxlx", "saved by Studio")
	mentions(t, r.rbxls(0, "snapshot", "-o", "map.rbxlx", "--yes"), "brings back the file that was there")
	_, err := modelfile.ReadFile(r.path("/map.rbxlx"))
	check(t, err)
	r.expectKept("saved by Studio")
	mentions(t, r.rbxls(2, "snapshot", "-o", "map.txt"), ".rbxl or .rbxlx")
}

func TestWhatKeepsACommandFromStartingIsExplained(t *testing.T) {
	t.Parallel()
	r := newProject(t, studiotest.NewMachine(t), nil)
	mentions(t, r.rbxls(3, "snapshot"), "no Studio is connected", "rbxls plugin install")

	r.write("/rbxls.toml", "sync = false")
	mentions(t, r.rbxls(2, "serve"), "sync is turned off")
	r.remove("/rbxls.toml")
	r.write("data.json", "{,")
	mentions(t, r.rbxls(2, "serve"), "src/data.json:1")

	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", r.machine.Settings.Port))
	check(t, err)
	defer listener.Close()
	go http.Serve(listener, http.NotFoundHandler()) //nolint:errcheck // it ends with the listener
	mentions(t, r.rbxls(2, "serve"), "is held by another program", "rbxls plugin install --port")
}

func TestAKilledServerIsReplacedOrReportedGone(t *testing.T) {
	r := newRig(t, files{"a.luau": "a", "b.luau": "b"})
	first := r.command("serve", "--two-way").start().expect("In sync")
	second := r.command("serve", "--two-way").start().expect("shares that sync", "In sync")
	first.kill()
	r.run(`G.a.Source = "typed"`)
	r.write("b.luau", "saved")
	second.expect("to files: changed src/a.luau")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.b.Source == "saved"`)

	second.kill()
	r.studio.WaitForWidget(t, "rbxls serve")
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", r.machine.Settings.Port))
	check(t, err) // nothing is left running
	listener.Close()
}

func TestStudioCrashingInAPatchLosesNothing(t *testing.T) {
	r := newRig(t, files{"a.luau": "one"})
	serve := r.command("serve", "--two-way").start().expect("In sync")
	r.awaitMark()
	for i := range 500 {
		r.write(fmt.Sprintf("/many/%d.luau", i), "m")
	}
	r.run(`G.ChildAdded:Once(function(many) many.ChildAdded:Wait() _G.marks, _G.saved = game.ServerStorage:GetAttributes(), G:Clone() end)`)
	r.rename("/many", "many")
	r.studio.WaitFor(t, `_G.saved`)
	// As an automatic save would have the place, with the patch half done. The patch may have ended since, and moved the mark on.
	r.studio.Disconnect()
	r.run(`G:Destroy() _G.saved.Parent = game.ReplicatedStorage`)
	r.run(`for name, mark in _G.marks do game.ServerStorage:SetAttribute(name, mark) end`)
	halfway := r.studio.Tree(t)
	r.studio.Close()
	serve.expect("Studio disconnected: Town")

	r.open(studiotest.Options{Place: halfway})
	serve.expect("Studio connected", "In sync")
	equal(t, len(r.files()), 501)
	equal(t, r.run(`return #G.many:GetChildren()`), "500")
}

func TestOneCallSyncsAndSaysWhatChanged(t *testing.T) {
	r := newRig(t, files{"a.luau": "one"})
	project, err := workspace.Open(workspace.Options{Project: r.dir})
	check(t, err)
	for _, want := range []string{"[created ReplicatedStorage.Game and 1 descendant]", "[changed ReplicatedStorage.Game.a]", "[]"} {
		running, err := project.Sync(workspace.SyncRequest{Bridge: r.machine.Options()})
		check(t, err)
		result, err := running.Now(studiotest.Context(t))
		running.Close()
		check(t, err)
		equal(t, fmt.Sprint(result.Changes), want)
		r.write("a.luau", "two")
	}
}
