package lsp

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/uri"
)

var seeds = flag.Int("seeds", 6, "how many sessions TestRandomChangesMatchAFreshServer tries")

// treeView keeps a test tree as a client does: it asks only about what the server says has changed.
type treeView struct {
	e      *editor
	heard  int
	faults map[uri.URI]string
	files  map[string]testNode
}

func (v *treeView) catchUp() {
	v.e.mu.Lock()
	told := slices.Clone(v.e.notifications[v.heard:])
	v.e.mu.Unlock()
	v.heard += len(told)
	for _, message := range slices.Compact(told) {
		text, isAboutTree := strings.CutPrefix(message, methodTestsChanged+" ")
		if !isAboutTree {
			continue
		}
		var params testsParams
		must(v.e.t, decodeObject([]byte(text), &params))
		if params.URI == "" {
			v.faults, v.files = map[uri.URI]string{}, map[string]testNode{}
		} else if v.files == nil {
			continue
		}
		maps.DeleteFunc(v.files, func(_ string, file testNode) bool { return file.URI == params.URI })
		for _, project := range v.e.tree(params) {
			v.faults[project.URI] = project.Error
			for _, file := range project.Files {
				v.files[file.ID] = file
			}
		}
	}
}

// all is everything that the editor shows.
func (v *treeView) all(continuous bool) []string {
	v.catchUp()
	shown, _ := v.e.showing(nil)
	if continuous {
		// A file outside the project is not watched, so only the next whole run warns that it did not run.
		shown = slices.DeleteFunc(shown, func(text string) bool { return strings.Contains(text, "did not run, since") })
	}
	shown = append(shown, fmt.Sprint("faults ", v.faults))
	for _, id := range slices.Sorted(maps.Keys(v.files)) {
		shown = append(shown, string(encode(v.files[id])))
	}
	for _, name := range randomNames() {
		shown = append(shown, fmt.Sprint(name, " ", v.e.titles(name), v.e.hints(name)))
	}
	return shown
}

type buffer struct {
	text    string
	unsaved bool
}

// randomUser changes a project in the editor and behind its back.
type randomUser struct {
	*editor
	random       *rand.Rand
	buffers      map[string]buffer
	tellsUnsaved bool // as the VS Code extension does
	serial       int
}

func pickOne[T any](u *randomUser, from ...T) T { return from[u.random.IntN(len(from))] }

var randomFolders = []string{"src/A", "src/B"}

func randomNames() (names []string) {
	for _, folder := range randomFolders {
		names = append(names, folder+"/Value.luau", folder+"/One.spec.luau", folder+"/Two.spec.luau")
	}
	return append(names, "Scenarios/Joins.luau", "outside/Lost.spec.luau", "src/Packages/Theirs.spec.luau")
}

// textFor never gives the same text twice.
func (u *randomUser) textFor(name string) string {
	u.serial++
	top := strings.Repeat("\n", u.random.IntN(3)) + fmt.Sprintf("-- %d\n", u.serial)
	switch {
	case name == "default.project.json":
		return strings.Repeat(" ", u.serial) + pickOne(u, projectFile, projectFile, strings.Replace(projectFile, `"src"`, `"src/A"`, 1), "{")
	case name == "rbxls.toml":
		return strings.Repeat("#", u.serial) + pickOne(u, "\nseed = 3", "\nseed = 4", "\nsede = 3")
	case strings.HasPrefix(name, "Scenarios/"):
		return top + pickOne(u, "return function() end", `return function() error("lost") end`)
	case !strings.Contains(name, ".spec"):
		return top + pickOne(u, "return function() return 1 end", "return function() return 2 end", `return function() error("broken") end`)
	}
	tests := []string{
		`it("passes", function() end)`,
		`it("fails", function() error("always") end)`,
		`it("reads", function() expect(require(script.Parent.Value)()).to.equal(1) end)`,
		fmt.Sprintf("for n = 1, %d do\nit('is ' .. n, function() assert(n < 2, 'large') end)\nend", 1+u.random.IntN(3)),
	}
	u.random.Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
	return top + specOf(strings.Join(tests[:1+u.random.IntN(3)], "\n"))
}

func (u *randomUser) onDisk(name string) (string, bool) {
	data, err := os.ReadFile(u.path(name))
	return string(data), err == nil
}

func (u *randomUser) setBuffer(name string, next buffer) {
	if _, isOpen := u.buffers[name]; isOpen {
		u.change(name, object{"text": next.text})
	} else {
		u.openAs(name, next.text)
	}
	u.buffers[name] = next
	u.settleBuffers()
}

func (u *randomUser) settleBuffers() {
	if u.tellsUnsaved {
		uris := []string{}
		for name, b := range u.buffers {
			if b.unsaved {
				uris = append(uris, u.uri(name))
			}
		}
		u.notify(methodUnsaved, object{"uris": uris})
	}
	u.shown()
}

func (u *randomUser) step() string {
	name := pickOne(u, randomNames()...)
	if u.random.IntN(10) == 0 {
		name = "default.project.json"
	}
	if open := slices.Sorted(maps.Keys(u.buffers)); len(open) > 0 && u.random.IntN(2) == 0 {
		name = pickOne(u, open...)
	}
	text, exists := u.onDisk(name)
	b, isOpen := u.buffers[name]
	isCode := path.Ext(name) == ".luau"
	action := pickOne(u, "write", "write", "open", "open", "open", "edit", "edit", "save", "close", "delete", "delete", "rename", "move folder", "settings")
	switch {
	case action == "write":
		u.write(name, u.textFor(name))
	case action == "open" && exists:
		u.setBuffer(name, buffer{text, false})
	case action == "edit":
		u.setBuffer(name, buffer{u.textFor(name), true})
	case action == "save" && isOpen:
		u.write(name, b.text)
		u.notify("textDocument/didSave", object{"textDocument": object{"uri": u.uri(name)}})
		u.buffers[name] = buffer{b.text, false}
		u.settleBuffers()
	case action == "close" && isOpen:
		u.close(name)
		delete(u.buffers, name)
		u.settleBuffers()
	case action == "delete" && isCode:
		must(u.t, os.RemoveAll(u.path(name)))
	case action == "rename" && exists && strings.Contains(name, ".spec"):
		to := pickOne(u, randomFolders...) + pickOne(u, "/One.spec.luau", "/Two.spec.luau")
		must(u.t, os.MkdirAll(u.path(path.Dir(to)), 0o755))
		must(u.t, os.Rename(u.path(name), u.path(to)))
		name += " to " + to
	case action == "move folder":
		at := u.random.IntN(2)
		name = randomFolders[at]
		must(u.t, os.RemoveAll(u.path(randomFolders[1-at])))
		if _, err := fs.Stat(os.DirFS(u.dir), name); err == nil {
			must(u.t, os.Rename(u.path(name), u.path(randomFolders[1-at])))
		}
	case action == "settings":
		name = u.textFor("rbxls.toml")
		u.write("rbxls.toml", name)
	default:
		return u.step()
	}
	return action + " " + name
}

// reload does what an editor does with an unedited buffer whose file has changed. One whose file is gone stays open.
func (u *randomUser) reload() {
	for _, name := range slices.Sorted(maps.Keys(u.buffers)) {
		if text, exists := u.onDisk(name); exists && !u.buffers[name].unsaved && text != u.buffers[name].text {
			u.setBuffer(name, buffer{text, false})
		}
	}
}

func TestRandomChangesMatchAFreshServer(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			u := &randomUser{editor: connect(t, nil), random: rand.New(rand.NewPCG(uint64(seed), 1)), buffers: map[string]buffer{}, tellsUnsaved: seed%4 >= 2}
			for _, name := range randomNames() {
				u.write(name, u.textFor(name))
			}
			continuous := seed%2 == 1
			options := object{
				"capabilities": object{"experimental": object{"rbxls": true}}, "initializationOptions": object{"continuous": continuous},
				"workspaceFolders": []object{{"uri": u.uri(""), "name": "game"}},
			}
			u.initialize(options)
			view := &treeView{e: u.editor}
			for range 10 {
				for range 1 + u.random.IntN(4) {
					t.Log(u.step())
				}
				u.reload()
				t.Log("compare")
				u.compareWithAFreshServer(view, options, continuous)
			}
		})
	}
}

func (u *randomUser) compareWithAFreshServer(view *treeView, options object, continuous bool) {
	fresh := connect(u.t, nil)
	defer fresh.input.Close()
	fresh.dir = u.dir
	fresh.initialize(options)
	for name, b := range u.buffers {
		if b.unsaved {
			fresh.openAs(name, b.text)
		}
	}
	// Before any new run, nothing may be shown in a file that is gone.
	u.await(func() (any, bool) {
		for _, name := range randomNames() {
			if _, exists := u.onDisk(name); !exists && !u.buffers[name].unsaved && len(u.shown()[uri.File(u.path(name))]) > 0 {
				return "a diagnostic in " + name, false
			}
		}
		return nil, true
	})
	if continuous {
		fresh.await(func() (any, bool) {
			fresh.mu.Lock()
			defer fresh.mu.Unlock()
			return "no run", strings.Contains(strings.Join(fresh.notifications, ""), `"suite_end"`)
		})
	} else {
		u.execute(commandRunAll)
		fresh.execute(commandRunAll)
	}
	freshView := &treeView{e: fresh}
	u.await(func() (any, bool) {
		difference := cmp.Diff(freshView.all(continuous), view.all(continuous))
		return "(-fresh +old)\n" + difference, difference == "" && freshView.files != nil
	})
}
