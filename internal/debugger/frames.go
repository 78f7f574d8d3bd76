package debugger

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// maxFrames is how much of a runaway recursion is shown.
const maxFrames = 1000

// Frame is a call in one of the project's files. It is valid until the next Move.
type Frame struct {
	Function  string
	File      string
	Line      int
	IsLibrary bool

	run     *run
	call    vm.Frame
	context *engine.Context
}

// Frames returns the calls of the thread that has stopped, innermost first, and then of those that wait for it.
func (d *Debugger) Frames() (frames []*Frame) {
	r := d.run
	for t := r.thread; t != nil && !r.ended; t = t.Resumer() {
		for level := 0; level < t.Depth() && len(frames) < maxFrames; level++ {
			if call, _ := t.Frame(level); fileOf(call) != "" {
				frames = append(frames, r.newFrame(t, call))
			}
		}
	}
	// A failed expectation is shown where the test made it, and not inside Jest.
	inTest := slices.IndexFunc(frames, func(f *Frame) bool { return !strings.Contains("/"+f.File, "/DevPackages/") })
	if r.failure != nil && inTest > 0 {
		return frames[inTest:]
	}
	return frames
}

func (r *run) newFrame(t *vm.Thread, call vm.Frame) *Frame {
	file, line := r.d.sources.Source(fileOf(call), call.Line)
	return &Frame{
		Function: cmp.Or(call.Name, "(anonymous)"), File: file, Line: line, IsLibrary: r.d.isLibrary(file),
		run: r, call: call, context: engine.ContextOf(t),
	}
}

// Locals returns the locals in scope, oldest first.
func (f *Frame) Locals() []Variable { return f.describeAll(f.call.Locals()) }

// Upvalues returns the outer locals that the function uses, and the constants around it.
func (f *Frame) Upvalues() []Variable {
	closure := f.call.Function.AsClosure()
	constants, _ := closure.OuterLocals()
	return f.describeAll(append(closure.Upvalues(), constants...))
}

// Globals returns those that the script has set, and `script`.
func (f *Frame) Globals() []Variable { return f.entriesOf(f.call.Function.AsClosure().Env()) }

// format writes a value on one line. It runs none of the game's code, and changes nothing.
func (f *Frame) format(v vm.Value) string {
	if v.Kind() == vm.KindNumber { // all its digits, or two numbers that differ could look the same
		digits, _ := v.ToText()
		return digits
	}
	text := "?"
	_ = f.context.Look(func(t *vm.Thread) { text = engine.FormatShort(t, v) }) // on an error, text stays
	return text
}

// colours matches the codes with which Jest colours its messages for a terminal.
var colours = regexp.MustCompile(`\x1b\[[\d;]*m`)

func (r *run) errorText() string {
	if text, isText := r.failure.Value.ToText(); isText {
		return r.world.Explain(text)
	}
	frame := Frame{context: engine.ContextOf(r.thread)}
	return cmp.Or(colours.ReplaceAllString(engine.ErrorMessage(r.failure.Value), ""), frame.format(r.failure.Value))
}
