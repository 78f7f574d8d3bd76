package studio_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

// probe is a feature that runs the code it is sent, so that tests can use the real app as Sync does.
const probe = `return function(app)
	_G.app, _G.plugin = app, script.Parent
	app.handle("echo", function(params) return params end)
	app.handle("run", function(code, request)
		return assert(loadstring("local request = ... " .. code, "=run"))(request)
	end)
end`

func withProbe(options studiotest.Options) studiotest.Options {
	edit := options.EditPlugin
	options.EditPlugin = func(plugin *tree.Instance) {
		if plugin.Child("Sync") == nil {
			plugin.Children = append(plugin.Children, &tree.Instance{Name: "Sync"})
		}
		*plugin.Child("Sync") = tree.Instance{Name: "Sync", Class: "ModuleScript", Properties: map[string]any{"Source": probe}}
		// Its calls and its part of the widget would come between a test's.
		plugin.Child("Switch").Properties["Source"] = "return function() end"
		if edit != nil {
			edit(plugin)
		}
	}
	return options
}

// replacing edits a text property of one of the plugin's instances.
func replacing(t *testing.T, path, property, old, replacement string) func(*tree.Instance) {
	return func(plugin *tree.Instance) {
		instance := plugin.Find(strings.Split(path, ".")...)
		text := instance.Properties[property].(string)
		if !strings.Contains(text, old) {
			t.Fatalf("%s does not contain %q", path, old)
		}
		instance.Properties[property] = strings.Replace(text, old, replacement, 1)
	}
}

// rig is one process that is connected to one Studio.
type rig struct {
	machine *studiotest.Machine
	bridge  *studio.Bridge
	studio  *studiotest.Studio
	session *studio.Session
}

func connect(t *testing.T, options studiotest.Options) rig {
	r := rig{machine: studiotest.NewMachine(t)}
	r.bridge, r.studio = r.machine.Bridge(t), r.machine.Studio(t, withProbe(options))
	r.session = studiotest.Session(t, r.bridge)
	return r
}

// connected runs a test over each transport. Signals are deferred in one and immediate in the other.
func connected(t *testing.T, test func(*testing.T, rig)) {
	t.Parallel()
	studiotest.OverBothTransports(t, func(t *testing.T, polling bool) {
		test(t, connect(t, studiotest.Options{Polling: polling, Deferred: polling}))
	})
}

func (r rig) run(t *testing.T, code string) (result any) {
	t.Helper()
	check(t, r.session.Call(studiotest.Context(t), "run", code, &result))
	return result
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%.2000s", diff)
	}
}

func mentions(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("the error should mention %q, and is: %v", text, err)
		}
	}
}

func receive[T any](t *testing.T, from <-chan T) (item T) {
	t.Helper()
	select {
	case item = <-from:
	case <-studiotest.Context(t).Done():
		t.Fatal("nothing came")
	}
	return item
}
