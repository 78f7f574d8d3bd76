package debugger_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

const shopFile = "src/Shop.server.luau"

// openGame returns two seconds of a game that prints its clock, its random numbers and the order of its tables.
func openGame(t *testing.T) (program debugger.Program, shopSource string) {
	t.Helper()
	ws, err := workspace.Open(workspace.Options{Project: filepath.Join(testenv.Root(t), "dap", "testdata", "game")})
	if err != nil {
		t.Fatal(err)
	}
	replay, err := ws.Replayable(workspace.ReplayRequest{Play: &playtest.PlayOptions{Duration: 2}})
	if err != nil {
		t.Fatal(err)
	}
	shopSource, err = workspace.ReadScript(ws.Abs(shopFile))
	if err != nil {
		t.Fatal(err)
	}
	return debugger.Program(replay), shopSource
}

var intrusions = []string{
	"{ {}, {}, newproxy() }", "os.clock() + tick()", "math.random()", "Instance.new('Part', workspace)", "workspace.ChildAdded",
	"table.clear(wallets or {})", "string.rep('x', 1e6)", "task.delay(0, print, 'extra')", "game.Players:ClearAllChildren()",
}

func TestLookingAndSteppingBackNeverChangeTheLog(t *testing.T) {
	program, source := openGame(t)
	var plain []string
	err := program(t.Context(), nil, func(e event.Event) {
		if line, isLog := e.(event.Log); isLog && line.From == "" {
			plain = append(plain, line.Message)
		}
	})
	if err != nil || len(plain) < 8 {
		t.Fatal(plain, err)
	}

	testenv.Check(t, func(rt *rapid.T) {
		var log []string
		d := debugger.New(t.Context(), program, func(line debugger.Output) {
			if !line.FromLogpoint {
				log = append(log, line.Text)
			}
		})
		defer d.Close()
		intrusion := rapid.SampledFrom(intrusions)
		stop := debugger.Stop{}
		for n := 0; n < 5 && stop.Reason != debugger.Ended; n++ {
			d.SetBreakpoints(shopFile, debugger.Place(source, []debugger.Breakpoint{
				{Line: rapid.IntRange(1, 25).Draw(rt, "line"), HitCondition: fmt.Sprint("%", rapid.IntRange(1, 3).Draw(rt, "every"))},
				{Line: 25, LogMessage: "{" + intrusion.Draw(rt, "logged") + "}"},
			}))
			stop = d.Move(debugger.Motion(rapid.IntRange(0, min(n*5, int(debugger.ReverseContinue))).Draw(rt, "motion")))
			for _, frame := range d.Frames() {
				_, _ = frame.Evaluate(intrusion.Draw(rt, "code"))
				for _, local := range frame.Locals() {
					if local.Children != nil {
						local.Children()
					}
				}
			}
		}
		d.SetBreakpoints(shopFile, nil)
		for stop.Reason != debugger.Ended {
			stop = d.Move(debugger.Continue)
		}
		if !slices.Equal(log, plain) {
			rt.Fatalf("the log is\n%q\nand a plain run's\n%q", log, plain)
		}
	})
}

func TestAConditionThatChangesTheGameStillStopsInTheRightPlace(t *testing.T) {
	program, source := openGame(t)
	d := debugger.New(t.Context(), program, func(debugger.Output) {})
	defer d.Close()
	// Left in the run, its first call would make the game's own line 13 fail.
	condition := "table.freeze(wallet.items) and item == 'Potion'"
	d.SetBreakpoints(shopFile, debugger.Place(source, []debugger.Breakpoint{{Line: 12, Condition: condition}}))
	if stop := d.Move(debugger.Continue); stop.Reason != debugger.AtBreakpoint {
		t.Fatalf("%+v", stop)
	}
	if items, err := d.Frames()[0].Evaluate("wallet.items"); err != nil || items.Text != `{"Sword"}` {
		t.Errorf("the items are %s, %v", items.Text, err)
	}
}
