package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	// maxOtherFailures is how many more errors of one case its message mentions.
	maxOtherFailures = 3

	afterEachLabel = "afterEach hook: "
	cleanupFailed  = "\nWhile cleaning up the failed test another error was found:\n"
)

// errorOf returns a console line's message with its frames.
func errorOf(line target.Log) callstack.Error {
	return callstack.Error{Message: line.Message, Stack: line.Stack, Scripts: line.Scripts}
}

// failureAt makes a failure of a console line.
func failureAt(line target.Log) failure {
	return failure{Status: string(event.Fail), Error: errorOf(line)}
}

// withoutRuntime removes what is the same for every test: the frames below the one
// where the runtime called the user's code, and the runtime's frames in the message.
func withoutRuntime(e callstack.Error) callstack.Error {
	if at := slices.IndexFunc(e.Stack, func(f callstack.Frame) bool { return strings.Contains(f.Chunk, stepChunk) }); at >= 0 {
		e.Stack = e.Stack[:at]
	}
	e.Stack = e.Stack[:min(len(e.Stack), callstack.MaxFrames)]
	if strings.Contains(e.Message, runtimeChunk) {
		lines := strings.SplitAfter(e.Message, "\n")
		kept := slices.DeleteFunc(lines[1:], func(line string) bool { return IsRuntimeScript(strings.TrimSpace(line)) })
		e.Message = lines[0] + strings.Join(kept, "")
	}
	if e.Cause != nil {
		e.Cause = new(withoutRuntime(*e.Cause))
	}
	return e
}

func (r *relay) locate(f failure) event.Error {
	located := r.causes.Caught(withoutRuntime(f.Error))
	located.Expected, located.Actual = f.Expected, f.Actual
	return located
}

// locateText locates an error that is only Roblox's text.
func (r *relay) locateText(message string) event.Error {
	return r.locator.Error(callstack.Error{Message: message})
}

// verdict turns all that went wrong in one case into its status and error. The
// first failure is the likely cause of the rest. An unsupported call comes
// before it, because after one the test did not run as it would in Roblox.
func (r *relay) verdict(failures []failure, at site) (event.Status, *event.Error) {
	if len(failures) == 0 {
		return event.Pass, nil
	}
	main := max(0, slices.IndexFunc(failures, func(f failure) bool { return f.Status == string(event.Unsupported) }))
	located := r.locate(failures[main])
	if located.File == "" {
		located.File, located.Line = at.File, at.line()
	}

	messages := []string{located.Message}
	located.Message = failures[main].Label + located.Message
	for i, f := range failures {
		if i == main || len(messages) > maxOtherFailures {
			continue
		}
		other := r.locate(f)
		if slices.Contains(messages, other.Message) {
			continue
		}
		messages = append(messages, other.Message)
		if f.Label == afterEachLabel {
			located.Message += cleanupFailed
		} else {
			located.Message += "\nAlso: "
		}
		if other.File != "" {
			located.Message += fmt.Sprintf("%s:%d: ", other.File, other.Line)
		}
		located.Message += f.Label + other.Message
	}
	return event.Status(failures[main].Status), &located
}
