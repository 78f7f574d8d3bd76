package debugger

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// maxLines is how much of a run's console is shown.
const maxLines = 100_000

// console shows each of the run's lines once, however often it is played.
type console struct {
	shown int
	// logpoints holds messages until a clean run has reached their positions, so that they come in order with its lines.
	logpoints []logpoint
}

type logpoint struct {
	Output
	position int64
}

func (r *run) logged(logged engine.Log) {
	d := r.d
	line := Output{Level: event.Level(logged.Level), Text: logged.Message, Side: nameOf(logged.Side, logged.Player, logged.Server, logged.Place), Time: logged.Time}
	for _, frame := range slices.Backward(logged.Frames) {
		if frame.File != "" {
			line.File, line.Line = d.sources.Source(frame.File, frame.Line)
		}
	}
	if r.isEvaluating {
		d.output(line)
		return
	}
	r.lines++
	if r.isMuted || r.wasLookedAt || r.lines <= d.shown {
		return
	}
	d.shown = r.lines
	d.showLogpoints()
	if r.lines == maxLines {
		line = Output{Level: event.LevelWarn, Text: fmt.Sprintf("The console has had %d lines, and shows no more.", maxLines)}
	}
	if r.lines <= maxLines {
		d.output(line)
	}
}

func (d *Debugger) addLogpoint(frame *Frame, text string) {
	r := d.run
	d.logpoints = append(d.logpoints, logpoint{position: r.position, Output: Output{
		Level: event.LevelPrint, Text: text, Side: sideName(r.side()), Time: r.world.Now().Seconds(),
		File: frame.File, Line: frame.Line, FromLogpoint: true,
	}})
}

// showLogpoints shows those that the run has reached.
func (d *Debugger) showLogpoints() {
	for len(d.logpoints) > 0 && d.logpoints[0].position <= d.run.position {
		d.output(d.logpoints[0].Output)
		d.logpoints = d.logpoints[1:]
	}
}
