package run

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// The simulator knows which scripts ran and which still wait. Studio's console shows only
// that a wait grew long, so its game is asked about the rest just before it is stopped.

// Two of the answers of plugin/runtime/Inspect.luau. The third is that the parent is gone.
const (
	isThere   = "there"
	isMissing = "missing"
)

// ModuleCaller calls a module of plugin/runtime on a side of a running game, and
// decodes what it returns into result. If that fails, it leaves result alone.
type ModuleCaller func(side event.Side, player, module string, args, result any)

// Inspect asks a running game what its console cannot show. It adds and returns the errors that this finds.
func (g *GameLog) Inspect(call ModuleCaller) (found []event.Log) {
	// Studio's place may have scripts that the project does not.
	if place := g.options.Place; place != nil && !hasScriptInContainer(place) {
		g.End(target.Summary{NoScriptRan: call.lookFor(event.Server, "", nil)[0] == isMissing})
	}

	g.mu.Lock()
	rest := slices.Clone(g.judge.warnedWaits)
	g.mu.Unlock()
	for len(rest) > 0 {
		first := rest[0]
		isElsewhere := func(line target.Log) bool { return line.Side != first.Side || line.Player != first.Player }
		for _, line := range call.stillWaiting(slices.DeleteFunc(slices.Clone(rest), isElsewhere)) {
			found = append(found, g.Add(line))
		}
		rest = slices.DeleteFunc(rest, func(line target.Log) bool { return !isElsewhere(line) })
	}
	return found
}

// lookFor looks for the child of each wait, or with no waits for any script. An answer that did not come is "".
func (call ModuleCaller) lookFor(side event.Side, player string, waits []longWait) []string {
	var given []string
	call(side, player, "Inspect", struct{ Waits []longWait }{waits}, &given)
	answers := make([]string, max(len(waits), 1))
	copy(answers, given)
	return answers
}

// stillWaiting takes warnings that are all from one side, and returns an error for each whose child is still missing.
func (call ModuleCaller) stillWaiting(warnings []target.Log) (endless []target.Log) {
	waits := make([]longWait, len(warnings))
	for i, line := range warnings {
		waits[i], _ = longWaitIn(line)
	}
	answers := call.lookFor(warnings[0].Side, warnings[0].Player, waits)
	onServer := answers
	if warnings[0].Side == event.Client && slices.Contains(answers, isMissing) {
		onServer = call.lookFor(event.Server, "", waits)
	}
	for i, line := range warnings {
		root, _, _ := strings.Cut(waits[i].Parent, ".")
		isStreamedOut := root == "Workspace" && onServer[i] == isThere
		if answers[i] == isMissing && !isStreamedOut {
			line.Level = event.LevelError
			line.Kind = target.KindAdvice
			line.Message = sim.EndlessWait(waits[i].Parent, waits[i].Child) + "\n" + sim.HowToAllowWait(waits[i].Child)
			endless = append(endless, line)
		}
	}
	return endless
}
