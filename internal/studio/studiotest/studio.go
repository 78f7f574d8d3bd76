package studiotest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/headless"
	"github.com/rbxls/rbxls/plugin"
)

// Options describe a Studio window. The zero value is an empty, unpublished place.
type Options struct {
	Place                   *tree.Instance
	Name                    string
	PlaceID, GameID, UserID int64
	TeamCreate              bool
	// Polling makes WebSockets unavailable to the plugin.
	Polling bool
	// Deferred makes signals deferred, whatever the place says.
	Deferred bool
	// Refuse lists the full names of instances that, with their descendants, raise an error when changed.
	Refuse []string
	// EditPlugin may change the plugin's tree before it is loaded.
	EditPlugin func(plugin *tree.Instance)
	// ScriptTimeout is how long code may run without yielding. Zero is Timeout.
	ScriptTimeout time.Duration
	simstudio.Quirks
}

// Studio is a headless Studio, with methods that act as its user.
type Studio struct {
	headless.Studio

	mu     sync.Mutex
	output []string
}

// Studio opens a window, which is closed with the test if not before. A test that fails shows its console.
func (m *Machine) Studio(t testing.TB, options Options) *Studio {
	s := &Studio{}
	window := simstudio.Options{
		Place: options.Place, Name: options.Name, PlaceID: options.PlaceID, GameID: options.GameID, UserID: options.UserID,
		TeamCreate: options.TeamCreate, NoWebSockets: options.Polling, ReadOnly: options.Refuse,
		Quirks: options.Quirks, Settings: &m.pluginSettings, ScriptTimeout: cmp.Or(options.ScriptTimeout, Timeout),
		Plugin: plugin.Studio(plugin.StudioConfig{Port: m.Settings.Port, Secret: m.Settings.Secret, Headless: true}),
		Log: func(line engine.Log) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.output = append(s.output, line.Message)
			if line.Level == engine.LevelError {
				t.Logf("Studio: %s\n%s", line.Message, line.Frames)
			}
		},
	}
	if options.Deferred {
		window.Signals = engine.Deferred
	}
	if options.EditPlugin != nil {
		options.EditPlugin(window.Plugin)
	}
	s.Studio = headless.Open(m.Settings, window)
	t.Cleanup(func() {
		s.Close()
		if t.Failed() {
			const shown = 100
			lines := s.Output()
			t.Logf("Studio's console ends:\n%s", strings.Join(lines[max(0, len(lines)-shown):], "\n"))
		}
	})
	return s
}

// Output returns the console's lines so far.
func (s *Studio) Output() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.output)
}

// Try runs code in the command bar, and returns its results as text.
func (s *Studio) Try(code string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	return s.Command(ctx, code)
}

// Run is Try for code that must not fail.
func (s *Studio) Run(t testing.TB, code string) []string {
	t.Helper()
	results, err := s.Try(code)
	if err != nil {
		t.Fatalf("%v, in: %s", err, code)
	}
	return results
}

// WaitFor waits until a Luau expression is truthy. An error in it counts as false.
func (s *Studio) WaitFor(t testing.TB, condition string) {
	t.Helper()
	s.Run(t, "while true do local ok, met = pcall(function() return "+condition+"\nend) if ok and met then break end task.wait() end")
}

// eachFrame calls done once a frame, until it returns true.
func (s *Studio) eachFrame(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); s.Run(t, "task.wait()") {
		if time.Since(start) > Timeout {
			t.Fatalf("the widget never showed %s. It shows:\n%s", what, s.Widget(t))
		}
	}
}

func must[T any](result T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

// Tree returns the place as saving it would, so without what is not Archivable.
func (s *Studio) Tree(t testing.TB) *tree.Instance {
	t.Helper()
	return must(s.Save())(t)
}

// Undo presses Ctrl-Z.
func (s *Studio) Undo(t testing.TB) {
	t.Helper()
	s.Run(t, `game:GetService("ChangeHistoryService"):Undo()`)
}

// Redo presses Ctrl-Y.
func (s *Studio) Redo(t testing.TB) {
	t.Helper()
	s.Run(t, `game:GetService("ChangeHistoryService"):Redo()`)
}

// UndoSteps names what can be undone, oldest first.
func (s *Studio) UndoSteps(t testing.TB) []string {
	t.Helper()
	return must(s.Studio.UndoSteps())(t)
}

// AddTeammate has another user join. Destroying their Player makes them leave.
func (s *Studio) AddTeammate(t testing.TB, name string, userID int64) {
	t.Helper()
	must(name, s.Studio.AddTeammate(name, userID))(t)
}

// Widget returns the texts in the plugin's window, one on each line.
func (s *Studio) Widget(t testing.TB) string {
	t.Helper()
	var texts []string
	for _, label := range must(s.Labels())(t) {
		texts = append(texts, label.Text)
	}
	return strings.Join(texts, "\n")
}

// WaitForWidget returns once the window shows a text.
func (s *Studio) WaitForWidget(t testing.TB, text string) {
	t.Helper()
	s.eachFrame(t, "`"+text+"`", func() bool { return strings.Contains(s.Widget(t), text) })
}

// Click waits for a button, and presses it.
func (s *Studio) Click(t testing.TB, text string) {
	t.Helper()
	s.eachFrame(t, "a button `"+text+"`", func() bool { return must(s.Studio.Click(text))(t) })
}
