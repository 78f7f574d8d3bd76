package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
)

// Scripts see errors with Roblox's own text. Reports also get the facts that some of Roblox's messages leave out.

// explanations has a fuller text for some of Roblox's messages, from the last time that each was raised.
type explanations []explanation

type explanation struct{ message, fuller string }

func (w *World) explainAs(message, fuller string) {
	all := WorldState[explanations](w)
	*all = slices.DeleteFunc(*all, func(e explanation) bool { return e.message == message })
	*all = append(*all, explanation{message, fuller})
}

// wrongArgument is the argument that is about to be refused, or 0.
type wrongArgument struct{ position int }

// argumentError matches the engine's messages for a wrong argument, which do not name the method.
var argumentError = regexp.MustCompile(`^(Unable to cast |Argument \d+ missing or nil|Invalid number of arguments)`)

func (w *World) explainArgumentError(t *vm.Thread, raised vm.Value) {
	message, _ := raised.AsString()
	if !argumentError.MatchString(message) {
		return
	}
	wrong := WorldState[wrongArgument](w)
	frame, _ := t.Frame(0)
	switch {
	case !frame.Native || frame.Name == "":
		w.explainAs(message, message) // an assignment, whose line needs no more
	case wrong.position > 0:
		w.explainAs(message, fmt.Sprintf("%s (argument %d of %s)", message, wrong.position, Call{Thread: t, Self: InstanceOf(t.Arg(1))}.Method()))
	default:
		w.explainAs(message, fmt.Sprintf("%s (in the call of %s)", message, frame.Name))
	}
	wrong.position = 0
}

// ErrorMessage returns the message field of a table that was raised, or "".
func ErrorMessage(raised vm.Value) string {
	if raised.AsTable() == nil {
		return ""
	}
	message, _ := raised.AsTable().Get(vm.String("message")).AsString()
	return message
}

// Explain returns an error's text as a report should show it.
func (w *World) Explain(text string) string {
	text += "\n" // so that the last line ends as the others do
	for _, e := range *WorldState[explanations](w) {
		text = strings.Replace(text, e.message+"\n", e.fuller+"\n", 1)
	}
	return strings.TrimSuffix(text, "\n")
}

// errorAt returns an error as a report should have it.
func (w *World) errorAt(message string, stack []vm.Frame) callstack.Error {
	return callstack.Error{Message: w.Explain(message), Stack: w.FramesWithLocals(stack), Scripts: w.ScriptsIn(message)}
}
