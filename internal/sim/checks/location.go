package checks

import (
	"cmp"
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// location is a line of a script of the project. It is the same for every copy of the script, in every run.
type location struct {
	script string
	line   int
}

func (l location) String() string { return fmt.Sprintf("%s:%d", l.script, l.line) }

func locationAt(frame vm.Frame) location {
	return location{cmp.Or(frame.Script.File, frame.Script.Name, frame.Chunk), frame.Line}
}

// locationOf returns where the innermost script of a stack is. It is zero if no script is on the stack.
func locationOf(stack []vm.Frame) location {
	for _, frame := range stack {
		if frame.Script != nil {
			return locationAt(frame)
		}
	}
	return location{}
}

// callingFrame is the frame that locationOf would choose, without the cost of the whole stack.
func callingFrame(t *vm.Thread) (frame vm.Frame, found bool) {
	for level := 0; t != nil; level++ {
		frame, found = t.Frame(level)
		if !found || frame.Script != nil {
			break
		}
	}
	return frame, found
}
