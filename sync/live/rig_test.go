package live_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
)

// These tests mostly wait for Studio's frames, so more can run at once than there are cores.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "12")
	m.Run()
}

// A project that names its place pairs with it at once, with no wait for other windows.
const (
	placeID      = 7
	namedProject = `{"name": "Game", "placeId": 7, "tree": {"$className": "DataModel", "ReplicatedStorage": {"Game": {"$path": "src"}}}}`
)

// files maps paths to texts. A path that ends in "/" is an empty folder.
type files = map[string]string

// A rig is a project and a Studio window on one machine. Code that runs in the
// window has G, the instance that comes from src, and new(class, name, parent, source).
type rig struct {
	t       *testing.T
	dir     string
	machine *studiotest.Machine
	studio  *studiotest.Studio
	*server // the last that was started
}

const prelude = `local G = game:GetService("ReplicatedStorage"):FindFirstChild("Game")
local function new(class, name, parent, source)
	local made = Instance.new(class)
	made.Name = name
	if source then made.Source = source end
	made.Parent = parent
	return made
end
`

// newProject writes files, whose paths start at src unless they start with "/", and opens no window.
func newProject(t *testing.T, machine *studiotest.Machine, contents files) *rig {
	r := &rig{t: t, dir: filepath.Join(t.TempDir(), "é game"), machine: machine}
	r.write("/default.project.json", namedProject)
	check(t, os.Mkdir(r.path(""), 0o777))
	for name, text := range contents {
		r.write(name, text)
	}
	return r
}

func newRig(t *testing.T, contents files, options ...studiotest.Options) *rig {
	t.Parallel()
	r := newProject(t, studiotest.NewMachine(t), contents)
	r.open(append(options, studiotest.Options{})[0])
	return r
}

// serving returns a rig that has had its first sync.
func serving(t *testing.T, mode live.SharedOptions, contents files, options ...studiotest.Options) *rig {
	r := newRig(t, contents, options...)
	r.serve(mode)
	r.settle()
	return r
}

var (
	oneWay = live.SharedOptions{Pair: true}
	twoWay = live.SharedOptions{Pair: true, TwoWay: true}
)

func (r *rig) open(options studiotest.Options) {
	options.PlaceID, options.Name = cmp.Or(options.PlaceID, placeID), cmp.Or(options.Name, "Town")
	r.studio = r.machine.Studio(r.t, options)
}

// reopen closes the window, and opens a place as it was once saved.
func (r *rig) reopen(saved *tree.Instance) {
	r.studio.Close()
	r.await("the window to go", func(s live.Status) bool { return len(s.Places) == 0 })
	r.open(studiotest.Options{Place: saved})
}

func (r *rig) projectFile() string { return r.path("/default.project.json") }

func (r *rig) path(name string) string {
	if strings.HasPrefix(name, "/") {
		return filepath.Join(r.dir, name)
	}
	return filepath.Join(r.dir, "src", name)
}

func (r *rig) write(name, text string) {
	r.t.Helper()
	if strings.HasSuffix(name, "/") {
		check(r.t, os.MkdirAll(r.path(name), 0o777))
		return
	}
	check(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
	check(r.t, os.WriteFile(r.path(name), []byte(text), 0o666))
}

// remove tries again, since Windows refuses to delete a folder while the watcher lists it.
func (r *rig) remove(name string) {
	err := os.RemoveAll(r.path(name))
	for tries := 0; err != nil && tries < 100; tries++ {
		err = os.RemoveAll(r.path(name))
	}
	check(r.t, err)
}

func (r *rig) rename(from, to string) { check(r.t, os.Rename(r.path(from), r.path(to))) }

func (r *rig) read(name string) string {
	data, _ := os.ReadFile(r.path(name))
	return string(data)
}

func (r *rig) run(code string) string {
	r.t.Helper()
	return strings.Join(r.studio.Run(r.t, prelude+code), " ")
}

// files returns what is in src. What vanishes while it looks is left out.
func (r *rig) files() files {
	found := files{}
	_ = fs.WalkDir(os.DirFS(r.path("")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		if !entry.IsDir() {
			found[name] = r.read(name)
		} else if inside, _ := os.ReadDir(r.path(name)); len(inside) == 0 {
			found[name+"/"] = ""
		}
		return nil
	})
	return found
}

// outline gives each descendant of G a line: "a.b ModuleScript its source".
func outline(game *tree.Instance) []string {
	lines := []string{}
	var visit func(instance *tree.Instance, path string)
	visit = func(instance *tree.Instance, path string) {
		if inside, ok := strings.CutPrefix(path, ".ReplicatedStorage.Game."); ok {
			lines = append(lines, strings.TrimSuffix(inside+" "+instance.Class+" "+instance.Source(), " "))
		}
		for _, child := range instance.Children {
			visit(child, path+"."+child.Name)
		}
	}
	visit(game, "")
	slices.Sort(lines)
	return lines
}

func (r *rig) expectStudio(lines ...string) {
	r.t.Helper()
	equal(r.t, outline(r.studio.Tree(r.t)), append([]string{}, lines...))
}

func (r *rig) expectFiles(want files) {
	r.t.Helper()
	equal(r.t, r.files(), want)
}

// kept returns all that `rbxls restore` has, oldest first.
func (r *rig) kept() (items []state.Item) {
	dir := state.At(r.dir)
	ids, err := dir.EntryIDs()
	check(r.t, err)
	for _, id := range ids {
		entry, err := dir.Entry(id)
		check(r.t, err)
		items = append(items, entry.Items...)
	}
	return items
}

func (r *rig) expectKept(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if !slices.ContainsFunc(r.kept(), func(item state.Item) bool { return strings.Contains(string(item.Data), text) }) {
			r.t.Errorf("%q cannot be restored", text)
		}
	}
}

// A server acts as one rbxls process that has joined the sync.
type server struct {
	*live.Sync
	t      *testing.T
	bridge *studio.Bridge

	mu      sync.Mutex
	status  live.Status
	events  []live.Event
	updated chan struct{}
}

func (r *rig) serve(options live.SharedOptions) *server {
	return r.serveWith(live.Options{SharedOptions: options})
}

func (r *rig) serveWith(options live.Options) *server {
	s := &server{t: r.t, bridge: r.machine.Bridge(r.t), updated: make(chan struct{})}
	options.OnUpdate = func(update live.Update) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.events = append(s.events, update.Events...)
		if update.Status != nil {
			s.status = *update.Status
		}
		close(s.updated)
		s.updated = make(chan struct{})
	}
	s.Sync = live.Start(s.bridge, r.projectFile(), options)
	r.t.Cleanup(s.stop)
	r.server = s
	return s
}

func (s *server) stop() {
	s.Close()
	s.bridge.Close()
}

// await returns the first status for which a condition holds. It asks for no sync.
func (s *server) await(what string, holds func(live.Status) bool) live.Status {
	s.t.Helper()
	for ctx := studiotest.Context(s.t); ; {
		s.mu.Lock()
		status, updated := s.status, s.updated
		s.mu.Unlock()
		if holds(status) {
			return status
		}
		select {
		case <-updated:
		case <-ctx.Done():
			s.t.Fatalf("timed out waiting for %s: %+v\n%s", what, status, s.warnings())
		}
	}
}

// awaitPlace waits for any place to be in a state, with a reason that holds a text.
func (s *server) awaitPlace(want live.State, reason string) {
	s.t.Helper()
	s.await(fmt.Sprint(want, " ", reason), func(status live.Status) bool {
		return slices.ContainsFunc(status.Places, func(p live.Place) bool { return p.State == want && strings.Contains(p.Reason, reason) })
	})
}

func (s *server) warnings() (all string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, event := range s.events {
		all += event.Warning + "\n"
	}
	return all
}

func (s *server) awaitWarning(text string) {
	s.t.Helper()
	s.await("the warning "+text, func(live.Status) bool { return strings.Contains(s.warnings(), text) })
}

func (s *server) now() live.Result {
	s.t.Helper()
	// Unlike a user's request, a test can wait a long time for Studio.
	studiotest.Session(s.t, s.bridge)
	result, err := s.Now(studiotest.Context(s.t))
	check(s.t, err)
	return result
}

// settle syncs, expects nothing to be left open, and returns what has changed since the last request.
func (s *server) settle() []string {
	s.t.Helper()
	result := s.now()
	if len(result.Places) != 1 || result.Places[0].State != live.Synced || len(result.Places[0].Questions) > 0 {
		s.t.Fatalf("not in sync: %+v", result.Places)
	}
	changes := []string{}
	for _, change := range result.Changes {
		changes = append(changes, strings.ReplaceAll(change.String(), "ReplicatedStorage.Game.", ""))
	}
	return changes
}

func (s *server) expectChanges(want ...string) {
	s.t.Helper()
	equal(s.t, s.settle(), append([]string{}, want...))
}

// question syncs, and returns the one question that is then open, which must say these things.
func (s *server) question(says ...string) live.Question {
	s.t.Helper()
	places := s.now().Places
	if len(places) != 1 || len(places[0].Questions) != 1 {
		s.t.Fatalf("want one question: %+v", places)
	}
	question := places[0].Questions[0]
	mentions(s.t, question.Title+"\n"+strings.Join(question.Lines, "\n"), says...)
	return question
}

func (s *server) answer(id string, choice live.Choice) {
	s.t.Helper()
	check(s.t, s.Answer(studiotest.Context(s.t), id, choice))
}

// offline makes changes while no server runs.
func (r *rig) offline(options live.SharedOptions, change func()) {
	r.stop()
	change()
	r.serve(options)
}

// placeWith returns a saved place that has a G, on which some code has run.
func placeWith(t *testing.T, code string) *tree.Instance {
	window := studiotest.NewMachine(t).Studio(t, studiotest.Options{})
	defer window.Close()
	window.Run(t, prelude+`G = new("Folder", "Game", game.ReplicatedStorage) `+code)
	return window.Tree(t)
}

// rewrite changes a module of the plugin.
func rewrite(t *testing.T, module *tree.Instance, old, text string) {
	mentions(t, module.Source(), old)
	module.Properties["Source"] = strings.Replace(module.Source(), old, text, 1)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
