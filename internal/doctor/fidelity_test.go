package doctor

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/workspace"
)

// usersPlace has what would get in the way: a floor, a GUI over everything, and a script that must not run.
func usersPlace() *tree.Instance {
	service := func(class string, child *tree.Instance) *tree.Instance {
		return &tree.Instance{Name: class, Class: class, Children: []*tree.Instance{child}}
	}
	whole := value.UDim2{X: value.UDim{Scale: 1}, Y: value.UDim{Scale: 1}}
	return &tree.Instance{Class: "DataModel", Children: []*tree.Instance{
		service("Workspace", &tree.Instance{Name: "Baseplate", Class: "Part", Properties: map[string]any{"Anchored": true, "Size": value.Vector3{X: 500, Y: 1, Z: 500}}}),
		service("StarterGui", &tree.Instance{Name: "Menu", Class: "ScreenGui", Properties: map[string]any{"DisplayOrder": int32(9)}, Children: []*tree.Instance{
			{Name: "Cover", Class: "TextButton", Properties: map[string]any{"Size": whole}},
		}}),
		service("ServerScriptService", &tree.Instance{Name: "Main", Class: "Script", Properties: map[string]any{"Source": "task.wait() print('the game ran')"}}),
	}}
}

type bench struct {
	*studiotest.Studio
	FidelityOptions
}

func newBench(t *testing.T, window studiotest.Options, name string) bench {
	t.Parallel()
	m := studiotest.NewMachine(t)
	b := bench{m.Studio(t, window), FidelityOptions{Settings: workspace.Settings{Home: m.Home}, Name: name, OnProgress: func(string) {}}}
	studiotest.Session(t, m.Bridge(t))
	return b
}

func (b bench) compare(t *testing.T) *Fidelity {
	b.Run(t, `workspace:SetAttribute("Edited", true) game:GetService("ChangeHistoryService"):SetWaypoint("the user's")`)
	before := b.Tree(t).Child("Workspace")
	f, err := CompareWithStudio(t.Context(), b.FidelityOptions)
	if err != nil {
		t.Fatal(err)
	}
	if count, _ := b.DataModels(); count != 1 || !reflect.DeepEqual(before, b.Tree(t).Child("Workspace")) || strings.Contains(strings.Join(b.Output(), ""), "the game ran") {
		t.Errorf("it left %d DataModels, changed the place or ran the game", count)
	}
	left := b.Run(t, `local service = game:GetService("TestService") return #service:GetChildren(), next(service:GetAttributes()) == nil`)
	if steps := b.UndoSteps(t); fmt.Sprint(left, steps) != "[0 true] [the user's]" {
		t.Errorf("it left %v in TestService, and the undo steps %v", left, steps)
	}
	return f
}

func TestTheHeadlessStudioGivesTheAssumedAnswers(t *testing.T) {
	b := newBench(t, studiotest.Options{Place: usersPlace()}, "?")
	f := b.compare(t)
	if streams, _ := b.OpenStreams(); f.Differs() || len(f.Answers) != len(questions) || streams != 1 {
		t.Errorf("with %d streams left:\n%s", streams, f.Markdown())
	}
}

func TestTheOpenPlaceDoesNotDisturbTheSpecs(t *testing.T) {
	for _, name := range []string{"waypoints", "click"} {
		t.Run(name, func(t *testing.T) {
			if f := newBench(t, studiotest.Options{Place: usersPlace(), Deferred: true}, name).compare(t); f.Differs() || f.Specs == 0 {
				t.Error(f.Markdown())
			}
		})
	}
}

func TestAnotherAnswerIsADifference(t *testing.T) {
	f := newBench(t, studiotest.Options{Quirks: simstudio.Quirks{NoPluginConnections: true}}, "solo Play").compare(t)
	if !f.Differs() || !strings.Contains(f.Markdown(), "    Studio:    0 connections\n    assumed:   2 connections\n") {
		t.Error(f.Markdown())
	}
}

func TestAKindStudioGivesItsOwnAnswers(t *testing.T) {
	for name, answer := range map[string]string{
		"Whose lines": "edit: edit\nserver: server\nclient: client", "starts first": "the plugin", "new character": "yes",
		"30,000 studs": "yes", "Undo take back": "the text is undone, a service's attribute is undone, and OnUndo fires",
	} {
		t.Run(name, func(t *testing.T) {
			if f := newBench(t, studiotest.Options{Quirks: simstudio.Lenient}, name).compare(t); !f.Differs() || f.Answers[0].Answer != answer {
				t.Error(f.Markdown())
			}
		})
	}
}

func TestDraftsModeIsADifference(t *testing.T) {
	f := newBench(t, studiotest.Options{Quirks: simstudio.Quirks{EditorQuirks: simstudio.EditorQuirks{Drafts: true}}}, "only a draft").compare(t)
	if !f.Differs() || !strings.Contains(f.Markdown(), "it is a draft") {
		t.Error(f.Markdown())
	}
}

func TestAPluginThatPollsKeepsItsRequests(t *testing.T) {
	f := newBench(t, studiotest.Options{Polling: true}, "How many").compare(t)
	if f.Differs() || strings.Count(f.Markdown(), "not asked") != 2 {
		t.Error(f.Markdown())
	}
}

func TestStoresAreLeftAloneUnlessAskedFor(t *testing.T) {
	b := newBench(t, studiotest.Options{}, "keeps scopes apart")
	if _, err := CompareWithStudio(t.Context(), b.FidelityOptions); err == nil || !strings.Contains(err.Error(), "no spec or question") {
		t.Errorf("without being asked, it gives %v", err)
	}
	b.Stores = true
	if f := b.compare(t); f.Specs != 1 || f.Differs() {
		t.Error(f.Markdown())
	}
}

func TestAUsersPlaytestIsLeftRunning(t *testing.T) {
	b := newBench(t, studiotest.Options{}, "ScriptContext.Error")
	if err := b.PressPlay(0); err != nil {
		t.Fatal(err)
	}
	b.WaitFor(t, `#game:GetService("PluginConnectionService"):GetPluginConnectionsOfType("Test") > 0`)
	f, err := CompareWithStudio(t.Context(), b.FidelityOptions)
	if count, _ := b.DataModels(); err == nil || count != 2 || !strings.Contains(f.Markdown(), "already running") {
		t.Errorf("with %d DataModels left, it gives %v", count, err)
	}
}

func TestAnInterruptedComparisonStopsItsPlaytest(t *testing.T) {
	b := newBench(t, studiotest.Options{}, "solo Play")
	const connections = `#game:GetService("PluginConnectionService"):GetPluginConnectionsOfType("Test")`
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_, _ = b.Try("repeat task.wait() until " + connections + " > 0")
	}()
	if f, err := CompareWithStudio(ctx, b.FidelityOptions); err == nil || f.Reason == "" {
		t.Errorf("it gives %+v, %v", f, err)
	}
	b.WaitFor(t, connections+" == 0")
}
