package debugger

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

// Watch asks for the values of some expressions each time that a line is about to run.
type Watch struct {
	File string
	// Breakpoint is from Place. Only its Line and its Condition count.
	Breakpoint
	Expressions []string
	// Skip and Limit choose among the hits.
	Skip, Limit int
}

// Hit is one run of a watched line at which the condition held.
type Hit struct {
	Time float64
	Side string
	// Values has a short text for each expression. One that raised has its error between < and >.
	Values []string
}

// Watched is what a Watch saw.
type Watched struct {
	Hits []Hit
	// More is set if there are hits past the limit.
	More bool
	// Runs is how often the line ran in all.
	Runs int64
	// Events are the run's results, as in a Stop.
	Events []event.Event
}

// Run plays the program to its end. It refuses expressions that change where the run goes.
func (w Watch) Run(ctx context.Context, program Program) (watched Watched, _ error) {
	var expressions []*expression
	for _, text := range w.Expressions {
		e, err := compileExpression(text)
		if err != nil {
			return watched, &diag.Diagnostic{Message: fmt.Sprintf("%q is not a Luau expression: %v", text, err)}
		}
		expressions = append(expressions, e)
	}
	d := New(ctx, program, func(Output) {})
	defer d.Close()
	d.SetBreakpoints(w.File, []Breakpoint{w.Breakpoint})
	g := &goal{limit: math.MaxInt64}
	for d.run.advance(g); !d.run.ended; d.run.advance(g) {
		r := d.run
		stops, problem := d.hit(r.script.breakpointAt(r.statement), g)
		switch {
		case problem != "":
			return watched, errors.New(problem)
		case !stops:
		case w.Skip > 0:
			w.Skip--
		case len(watched.Hits) == w.Limit:
			watched.More = true
			d.SetBreakpoints(w.File, nil)
		default:
			hit, err := r.hitOf(expressions)
			if err != nil {
				return watched, err
			}
			watched.Hits = append(watched.Hits, hit)
		}
	}
	if isSame := d.makeClean(); !isSame && ctx.Err() == nil {
		return Watched{}, &diag.Diagnostic{Message: "the run went another way with these expressions, so their values would not be true", Fix: "Give expressions that only read."}
	}
	watched.Runs = d.run.runsOf(w.File, w.Line)
	watched.Events = d.run.events
	return watched, d.run.err
}

// hitOf gives up at an expression that is too slow, since it would be so at every hit.
func (r *run) hitOf(expressions []*expression) (Hit, error) {
	call, _ := r.thread.Frame(0)
	frame := r.newFrame(r.thread, call)
	hit := Hit{Time: r.world.Now().Seconds(), Side: sideName(r.side())}
	for n, e := range expressions {
		value, err := frame.evaluate(e)
		switch {
		case err == nil:
			hit.Values = append(hit.Values, frame.format(value))
		case strings.HasSuffix(err.Error(), evaluationTimeout.String()):
			return hit, fmt.Errorf("expression %d took too long: %w", n+1, err)
		default:
			hit.Values = append(hit.Values, "<"+err.Error()+">")
		}
	}
	return hit, nil
}

func (r *run) runsOf(file string, line int) (runs int64) {
	for _, s := range r.scripts {
		if first := slices.Index(s.compiled.Counted, int32(line)); s.file == file && first >= 0 {
			runs += s.hits[first]
		}
	}
	return runs
}
