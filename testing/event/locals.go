package event

import (
	"maps"
	"slices"
)

// FrameAt returns the innermost frame on a line that has locals, or else an empty frame.
func FrameAt(stack []Frame, file string, line int) Frame {
	at := slices.IndexFunc(stack, func(f Frame) bool { return f.File == file && f.Line == line && len(f.Locals) > 0 })
	if at < 0 {
		return Frame{}
	}
	return stack[at]
}

// Frame returns the frame of the line that failed, as FrameAt does.
func (e Error) Frame() Frame { return FrameAt(e.Stack, e.File, e.Line) }

// LocalNames returns those that the frame's line uses, and then the others in order.
func (f Frame) LocalNames() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(f.Locals)), func(name string) bool { return slices.Contains(f.Uses, name) })
	return slices.Concat(f.Uses, others)
}

// UsedLocals returns a text such as "coins = 30" for each local that the frame's line uses.
func (f Frame) UsedLocals() []string { return f.describe(f.Uses) }

// AllLocals is UsedLocals, followed by the other locals.
func (f Frame) AllLocals() []string { return f.describe(f.LocalNames()) }

func (f Frame) describe(names []string) (texts []string) {
	for _, name := range names {
		texts = append(texts, name+" = "+f.Locals[name])
	}
	return texts
}
