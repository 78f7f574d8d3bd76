package run

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// The simulator knows which scripts ran and which still wait. Studio's console tells only
// that a wait grew long, so its game is asked about the rest just before it is stopped.

//go:embed Inspect.luau
var inspectSource string

// What Inspect.luau answers, besides that a parent is gone.
const (
	isThere   = "there"
	isMissing = "missing"
)

// Evaluator runs code on a side of a running game, and returns the string that it returned, or "" if it could not.
type Evaluator func(side event.Side, player, code string) string

// ask looks for the child of each wait, or with none for any script. An answer that did not come is "".
func (eval Evaluator) ask(side event.Side, player string, waits []longWait) []string {
	request, _ := json.Marshal(struct{ Waits []longWait }{waits}) // plain values cannot fail
	// With no "=" in it, no name can close the long string.
	literal := "[=[" + strings.ReplaceAll(string(request), "=", `\u003d`) + "]=]"
	answers := make([]string, max(len(waits), 1))
	var given []string
	if json.Unmarshal([]byte(eval(side, player, "return (function()\n"+inspectSource+"\nend)()("+literal+")")), &given) == nil {
		copy(answers, given)
	}
	return answers
}

// inspect finds out whether the game has scripts, and returns an error line for each warned wait whose child is still missing.
func (j *judge) inspect(eval Evaluator) (endless []target.Log) {
	if place := j.options.Place; place != nil {
		// Studio's place may have scripts that the project does not.
		j.noteScripts(!hasScriptInContainer(place) && eval.ask(event.Server, "", nil)[0] == isMissing)
	}

	for rest := slices.Clone(j.warnedWaits); len(rest) > 0; {
		first := rest[0]
		isElsewhere := func(line target.Log) bool { return line.Side != first.Side || line.Player != first.Player }
		endless = append(endless, eval.stillWaiting(slices.DeleteFunc(slices.Clone(rest), isElsewhere))...)
		rest = slices.DeleteFunc(rest, func(line target.Log) bool { return !isElsewhere(line) })
	}
	return endless
}

// stillWaiting takes warnings that are all of one side.
func (eval Evaluator) stillWaiting(warnings []target.Log) (endless []target.Log) {
	waits := make([]longWait, len(warnings))
	for i, line := range warnings {
		waits[i], _ = longWaitIn(line)
	}
	answers := eval.ask(warnings[0].Side, warnings[0].Player, waits)
	onServer := answers
	if warnings[0].Side == event.Client && slices.Contains(answers, isMissing) {
		onServer = eval.ask(event.Server, "", waits)
	}
	for i, line := range warnings {
		root, _, _ := strings.Cut(waits[i].Parent, ".")
		isStreamedOut := root == "Workspace" && onServer[i] == isThere
		if answers[i] == isMissing && !isStreamedOut {
			line.Level, line.Kind = event.LevelError, target.KindAdvice
			line.Message = sim.EndlessWait(waits[i].Parent, waits[i].Child) + "\n" + sim.HowToAllowWait(waits[i].Child)
			endless = append(endless, line)
		}
	}
	return endless
}

// evaluator is for a target that takes jobs in its running game.
func (p *Playtest) evaluator(ctx context.Context, game target.Host) Evaluator {
	return func(side event.Side, player, code string) (result string) {
		options := p.options
		options.Stubs = nil // the game has them
		place, at := addScript(options.Place, scriptFolder, "ModuleScript", Script{File: "Inspect", Source: code})
		place = wrap(place, at, "ModuleScript", "return ", "")
		l := newLaunch(place, side, job{Kind: evalJob, Entry: at, Live: true}, options)
		_ = game.Run(ctx, l.targetJob(options), player, func(emitted string) { // a player may have left
			var m message
			if json.Unmarshal([]byte(emitted), &m) == nil && len(m.Values) == 1 {
				result = m.Values[0]
			}
		})
		return result
	}
}
