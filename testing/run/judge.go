package run

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/promise"
	"github.com/rbxls/rbxls/internal/sim/allow"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// This file says what the console of a running game means, for playtests and scenarios alike.

// kindRejection marks the error inside a Promise that nothing caught.
const kindRejection target.Kind = "rejection"

// asGameLine makes an error of the Promise library's warning. Specs do without it, since libraries test that on purpose.
func asGameLine(line target.Log) target.Log {
	if line.Level == event.LevelWarn && line.Side != event.Edit && promise.IsUnhandled(line.Message) {
		line.Level = event.LevelError
		line.Kind = kindRejection
		line.Message, line.Stack = promise.Reason(line.Message, line.Stack)
	}
	return line
}

// locatedInGame is located for a line from asGameLine.
func (r *relay) locatedInGame(line target.Log) event.Log {
	log := r.located(line)
	switch {
	case line.Kind == kindRejection:
		log.Message = promise.Heading + " " + log.Message
	case line.Kind == target.KindUnsupported && line.Level == event.LevelError: // the game raised it
	case line.Kind != "":
		log.From = event.FromRbxls
	}
	return log
}

// statusOf returns what a line alone makes of a run.
func (o Options) statusOf(line target.Log) event.Status {
	switch {
	case line.Kind == target.KindUnsupported:
		return event.Unsupported
	case line.Level == event.LevelError, o.failsOnWarning(line):
		return event.Fail
	}
	return event.Pass
}

// failsOnWarning reports whether a line is a warning from the game, or a note of lost data, that the user wants to fail the run.
func (o Options) failsOnWarning(line target.Log) bool {
	if !o.FailOnWarnings || line.Level != event.LevelWarn || line.Kind != "" && line.Kind != target.KindNote {
		return false
	}
	wait, isWait := longWaitIn(line)
	return !isWait || !o.allowsWait(wait)
}

func (o Options) allowsWait(wait longWait) bool {
	return allow.List(o.Engine.Allow).Has(allow.Wait(wait.Child))
}

// longWait is a WaitForChild of which Roblox has warned.
type longWait struct{ Parent, Child string }

var infiniteYield = regexp.MustCompile(`(?s)^Infinite yield possible on '(.*):WaitForChild\("(.*)"\)'$`)

func longWaitIn(line target.Log) (wait longWait, found bool) {
	if match := infiniteYield.FindStringSubmatch(line.Message); match != nil && line.Level == event.LevelWarn {
		return longWait{Parent: match[1], Child: match[2]}, true
	}
	return longWait{}, false
}

// maxJudged bounds each of a judge's lists. One entry is enough to fail a run.
const maxJudged = 200

// judge gets a playtest's whole console, and keeps what its verdict needs.
type judge struct {
	options Options
	// failed is true once there was a line that fails any run.
	failed bool
	// unsupported has the message of each unsupported call.
	unsupported map[string]bool
	// firstCaught and firstWarning explain a failure that no error does.
	firstCaught, firstWarning *target.Log
	// warnedWaits are Roblox's warnings of waits that are not allowed.
	warnedWaits []target.Log
	// nothingRan is why the game's scripts did not run, or nil.
	nothingRan error
}

func newJudge(options Options) *judge {
	return &judge{options: options, unsupported: map[string]bool{}}
}

// add takes a line from asGameLine.
func (j *judge) add(line target.Log) {
	if line.Level != event.LevelWarn && line.Level != event.LevelError {
		return
	}
	line.Scene = nil // it would keep the world alive
	status := j.options.statusOf(line)
	isWarning := line.Level == event.LevelWarn
	j.failed = j.failed || status != event.Pass
	if status == event.Unsupported && len(j.unsupported) < maxJudged {
		j.unsupported[line.Scripts.Key(line.Message)] = true
	}
	if status == event.Unsupported && isWarning && j.firstCaught == nil {
		j.firstCaught = new(line)
	}
	if status == event.Fail && isWarning && j.firstWarning == nil {
		j.firstWarning = new(line)
	}
	if wait, isWait := longWaitIn(line); isWait && !j.options.allowsWait(wait) && len(j.warnedWaits) < maxJudged {
		j.warnedWaits = append(j.warnedWaits, line)
	}
}

// report puts what it has kept into a run's verdict. Its error means that there was no game to judge.
func (j *judge) report(stream *Stream, r *relay) error {
	if j.failed {
		stream.fail("")
	}
	reason := ""
	if j.firstCaught != nil {
		reason = "the game caught an error that Roblox would not have raised, so it did not run as it would there\n" + WithLocation(r.located(*j.firstCaught))
	}
	for range j.unsupported {
		stream.unsupported(reason)
	}
	if j.firstWarning != nil {
		stream.fail("the game logged a warning, and warnings are set to fail\n" + WithLocation(r.located(*j.firstWarning)))
	}
	return j.nothingRan
}

// WithLocation returns a line's message, after its file and line if it has them.
func WithLocation(log event.Log) string {
	message := strings.TrimSpace(log.Message)
	if log.File == "" {
		return message
	}
	return fmt.Sprintf("%s:%d: %s", log.File, log.Line, message)
}

// noteScripts records, at the game's end, whether its scripts failed to run.
func (j *judge) noteScripts(noneRan bool) {
	if fault := replacedContainer(j.options.Place); fault != nil {
		j.nothingRan = fault
	} else if noneRan {
		j.nothingRan = whyNothingWasPlayed(j.options)
	} else if fault := missingServer(j.options); fault != nil && j.nothingRan == nil {
		j.nothingRan = fault
	}
}
