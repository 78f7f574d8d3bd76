package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

// A puller is a project, and a headless Studio that it has synced with once.
type puller struct {
	*testing.T
	dir     string
	machine *studiotest.Machine
	studio  *studiotest.Studio
}

func newPuller(t *testing.T, files map[string]string) puller {
	t.Parallel()
	p := puller{t, t.TempDir(), studiotest.NewMachine(t), nil}
	p.write("default.project.json", `{"name": "Game", "placeId": 7, "tree": {"$className": "DataModel", "ReplicatedStorage": {"$path": "src"}}}`)
	for name, text := range files {
		p.write(name, text)
	}
	p.studio = p.machine.Studio(t, studiotest.Options{PlaceID: 7})
	serve := p.command("serve", "--yes")
	output, err := serve.StdoutPipe()
	p.must(err)
	p.must(serve.Start())
	for lines := bufio.NewScanner(output); lines.Scan() && !strings.Contains(lines.Text(), "In sync"); {
	}
	// The project's mark comes a moment after the stamp.
	p.studio.WaitFor(t, `(function()
		local attributes = game.ServerStorage:GetAttributes()
		attributes.rbxls_patch = nil
		return next(attributes)
	end)()`)
	p.must(serve.Process.Kill())
	_ = serve.Wait()
	return p
}

func (p puller) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p puller) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o755))
	p.must(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o644))
}

func (p puller) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(studiotest.Context(p), testenv.Binary(p), args...)
	command.Dir, command.Env = p.dir, p.machine.Env()
	return command
}

// expect wants a pull to list just these changes.
func (p puller) expect(changes string, args ...string) (output string) {
	p.Helper()
	data, err := p.command(append([]string{"pull"}, args...)...).CombinedOutput()
	var listed []string
	for line := range strings.Lines(string(data)) {
		if verb, _, _ := strings.Cut(line, " "); verb == "create" || verb == "update" || verb == "remove" {
			listed = append(listed, strings.TrimSpace(line))
		}
	}
	if err != nil || strings.Join(listed, ", ") != changes {
		p.Fatalf("%v, want %q:\n%s", err, changes, data)
	}
	return string(data)
}

func TestPullFromStudio(t *testing.T) {
	p := newPuller(t, map[string]string{
		"src/A.luau": "return 1\r\n", "src/Gone.server.luau": "", "src/Words.csv": "Key,Source,es\na,A,B\n",
		"src/Sign.model.json": `{"className": "TextLabel", "properties": {"Text": "Hi", "Font": "Arcade", "BackgroundColor3": [0.1, 0.2, 0.3]}}`,
		"src/Wall.model.json": `{"className": "Part", "properties": {"Position": [1, 2, 3], "Color": [0.5, 0.5, 0.5]}}`,
	})
	p.expect("")
	p.studio.Run(t, `local storage = game.ReplicatedStorage
		storage.A.Source = "return 2\n"
		storage.Gone:Destroy()
		storage.Wall.Anchored = true
		Instance.new("ObjectValue", storage).Value = Instance.new("Model", storage)`)
	p.expect("remove src/Gone.server.luau, update src/A.luau, create src/Model.rbxm, create src/Value.model.json, update src/Wall.model.json")
	if text, _ := os.ReadFile(filepath.Join(p.dir, "src/A.luau")); string(text) != "return 2\r\n" {
		t.Errorf("A.luau holds %q", text)
	}
	p.expect("")
}

func TestPullLeavesWhatWasDoneInTheFilesSinceTheLastSync(t *testing.T) {
	p := newPuller(t, map[string]string{"src/Mine.luau": "1", "src/Theirs.luau": "1", "src/Both.luau": "1", "src/Deleted.luau": "1"})
	p.write("src/Mine.luau", "files")
	p.write("src/Both.luau", "files")
	p.write("src/Added.luau", "files")
	p.must(os.Remove(filepath.Join(p.dir, "src/Deleted.luau")))
	p.studio.Run(t, `game.ReplicatedStorage.Theirs.Source = "studio" game.ReplicatedStorage.Both.Source = "studio"`)
	saved, err := modelfile.Encode(p.studio.Tree(t), modelfile.RBXL)
	p.must(err)
	p.write("saved.rbxl", string(saved))

	const studiosEdits = "update src/Both.luau, update src/Theirs.luau"
	p.expect(studiosEdits, "--dry-run", "--input", "saved.rbxl")
	output := p.expect(studiosEdits)
	if !strings.Contains(output, "and 2 more: changed in the files") || !strings.Contains(output, "ReplicatedStorage.Both: changed on both sides") {
		t.Errorf("the warnings are missing:\n%s", output)
	}
	p.expect("remove src/Added.luau, create src/Deleted.luau, update src/Mine.luau", "--mirror")
}
