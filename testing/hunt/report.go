package hunt

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/explore"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// described is a finding as it is reported.
type described struct {
	event.Finding
	found *finding
}

func (h *hunt) report(ctx context.Context, stream *run.Stream, stopped bool) (err error) {
	for _, trouble := range h.troubles {
		stream.Warn(&diag.Diagnostic{Message: "A run ended early: " + trouble})
	}
	var all []described
	for _, c := range h.order {
		if c.found != nil {
			all = append(all, described{h.describe(c), c.found})
		} else if c.first.Severity == checks.Error {
			log := h.locate(c.first.Line)
			stream.Warn(&diag.Diagnostic{
				File: log.File, Line: log.Line, Message: "One run saw this, but it was not shown again, so it is no finding: " + log.Message,
				Fix: "A longer hunt may confirm it.",
			})
		}
	}
	var saved []described
	for _, each := range onePerCause(all) {
		path, unsaved := h.Save(fileName(each), h.scenarioOf(each))
		each.Scenario = path
		err = cmp.Or(err, unsaved)
		stream.Find(each.Finding)
		saved = append(saved, each)
	}
	h.attachTimelines(ctx, saved, stream)

	h.code.meter.Probe.Add(h.counts)
	h.code.meter.Compiled = h.Compiled
	lines := h.code.meter.Report()
	reach := h.reachOf(lines)
	reach.Stopped = stopped
	stream.EndHunt(reach, h.gameSeconds, sortedKeys(h.notSimulated))
	if h.OnCoverage != nil {
		err = cmp.Or(err, h.OnCoverage(lines))
	}
	return err
}

func (g *game) placeOf(line engine.Log) string {
	log := g.locate(line)
	return fmt.Sprintf(" %s:%d", log.File, log.Line)
}

func (h *hunt) describe(c *cause) event.Finding {
	found := c.found
	log := h.locate(found.Line)
	e := event.Finding{
		Check: string(found.Kind), Severity: event.Severity(found.Severity), Seed: h.Engine.Seed, PartlyShrunk: found.isPartlyShrunk,
		Message: log.Message, File: log.File, Line: log.Line, Stack: log.Stack, Side: log.Side, Player: log.Player,
	}
	if found.Kind == checks.Spin && !strings.Contains(e.Message, "not enough memory") {
		h.placeOnLoop(&e)
	}
	if found.needsTampering() {
		e.Severity = event.SeverityWarning
	}
	if found.needsMode && len(c.modes) == 1 {
		e.Severity = event.SeverityWarning
		mode := map[bool]string{false: "immediate", true: "deferred"}[found.defersSignals]
		e.Message += fmt.Sprintf("\nThis happens only with %s signals, and the project sets no mode. Set Workspace.SignalBehavior as your place has it.", mode)
	}
	for _, step := range found.steps {
		e.Steps = append(e.Steps, step.Sentence())
	}
	if len(e.Steps) == 0 {
		e.Steps = []string{"The server starts."}
	}
	return e
}

// handler names the request that a crash answers, and the function that it is in, since one missing check often fails on several lines.
// It is empty for any other finding.
func (d described) handler() string {
	steps := d.found.steps
	if d.found.Kind != checks.HandlerCrash || len(steps) == 0 || steps[len(steps)-1].Call != "Send" || len(d.Stack) == 0 {
		return ""
	}
	sent := steps[len(steps)-1]
	// A game with one remote names its request in the first argument.
	request, _ := sent.Arg(1).(string)
	if table, isTable := sent.Arg(1).(explore.Table); isTable && len(table) > 0 {
		request, _ = table[0].Value.(string)
	}
	return fmt.Sprint(sent.Arg(0), " ", request, " ", d.Stack[0].Function, " ", len(d.Stack))
}

// onePerCause sorts findings, the errors first, and keeps the most telling of those on one line. It leaves out those that follow from another.
func onePerCause(all []described) (distinct []described) {
	rank := func(d described) int {
		if isRaised(d.found.Kind) || d.found.Kind == scenarioFailed {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b described) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), rank(a)-rank(b), len(a.Steps)-len(b.Steps))
	})
	for _, d := range all {
		sharesLine := func(other described) bool {
			return other.File == d.File && (other.Line == d.Line || d.handler() != "" && d.handler() == other.handler())
		}
		isItsCause := func(other described) bool {
			return slices.Contains(d.found.follows, other.found.Key) && len(other.found.follows) == 0
		}
		if slices.ContainsFunc(all, isItsCause) {
			continue
		}
		if d.Line == 0 || d.found.Kind == checks.BrokenRule || !slices.ContainsFunc(distinct, sharesLine) {
			distinct = append(distinct, d)
		}
	}
	return distinct
}

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// fileName is the same in every hunt for the same cause.
func fileName(d described) string {
	script, _, _ := strings.Cut(path.Base(d.File), ".")
	if script == "init" {
		script = path.Base(path.Dir(d.File))
	}
	hash := sha256.Sum256([]byte(d.found.Key))
	name := notInFileName.ReplaceAllString(fmt.Sprintf("%.40s %s %x", script, d.Check, hash[:3]), "-")
	return strings.TrimPrefix(name, "-") + ".luau"
}

// scenarioOf begins the file with what was found, as its summary, and with the steps in words.
func (g *game) scenarioOf(d described) string {
	message, _, _ := strings.Cut(d.Message, "\n")
	lines := []string{run.WithLocation(event.Log{Message: message, File: d.File, Line: d.Line}), ""}
	for i, step := range d.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, step))
	}
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString("-- " + strings.Join(strings.Fields(strings.ToValidUTF8(strings.ReplaceAll(line, "\x00", " "), "?")), " "))
		}
		text.WriteString("\n")
	}
	return text.String() + g.source(d.found.recipe, false, d.found.Kind)
}

func (h *hunt) reachOf(lines coverage.Report) event.Reach {
	reach := event.Reach{Runs: h.merged, Remotes: sortOut(h.reach.Remotes), Buttons: sortOut(h.reach.Buttons), Unsupported: slices.Sorted(slices.Values(h.unsupported))}
	files, goals := map[string]explore.Level{}, map[string]explore.Level{}
	levelOf := map[bool]explore.Level{false: explore.Seen, true: explore.Reached}
	for _, file := range lines {
		reach.Lines += len(file.Lines)
		reach.LinesRun += file.Covered()
		files[file.File] = levelOf[file.Covered() > 0]
	}
	for name, met := range h.goals {
		goals[name] = levelOf[met]
	}
	reach.Files = sortOut(files)
	reach.Goals = sortOut(goals)
	return reach
}

func sortOut(levels map[string]explore.Level) (sorted event.Reached) {
	lists := map[explore.Level]*[]string{explore.Seen: &sorted.Never, explore.Tampered: &sorted.OnlyTampered, explore.Reached: &sorted.Reached}
	for _, name := range sortedKeys(levels) {
		*lists[levels[name]] = append(*lists[levels[name]], name)
	}
	return sorted
}
