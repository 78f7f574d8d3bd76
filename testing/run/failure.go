package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/locate"
)

const (
	// maxFrames bounds the stack of a runaway recursion.
	maxFrames = 64
	// maxOtherFailures is how many more errors of one case its message mentions.
	maxOtherFailures = 3

	afterEachLabel = "afterEach hook: "
	cleanupFailed  = "\nWhile cleaning up the failed test another error was found:\n"
)

// userStack cuts a stack where the runtime called the user's code. Below that
// lie only the runtime and the runner script, which are the same for every test.
func userStack[S string | callstack.Stack](given S) string {
	stack := stackText(given)
	if at := strings.Index(stack, stepChunk); at >= 0 {
		stack = stack[:strings.LastIndexByte(stack[:at], '\n')+1]
	}
	end, frames := 0, 0
	for line := range strings.Lines(stack) {
		frames++
		if frames > maxFrames {
			break
		}
		end += len(line)
	}
	return stack[:end]
}

func stackText(stack any) string {
	frames, isFrames := stack.(callstack.Stack)
	if !isFrames {
		return stack.(string)
	}
	frames = slices.Clone(frames)
	for i, frame := range frames {
		frames[i].Chunk = frame.FullName()
	}
	return frames.String()
}

// failureAt makes a failure of a console line.
func failureAt(line target.Log) failure {
	return failure{Status: string(event.Fail), trace: trace{Message: line.Message, Stack: stackText(line.Stack)}}
}

// locateText locates an error that is only Roblox's text.
func (r *relay) locateText(message string) event.Error {
	return r.locator.Error(message, "")
}

// withoutRuntimeFrames cuts our own frames out of a traceback that the user's code put in a text.
func withoutRuntimeFrames(text string) string {
	if !strings.Contains(text, runtimeChunk) {
		return text
	}
	lines := strings.SplitAfter(text, "\n")
	kept := slices.DeleteFunc(lines[1:], func(line string) bool { return isRuntimeChunk(strings.TrimSpace(line)) })
	return lines[0] + strings.Join(kept, "")
}

func (r *relay) locate(f failure) event.Error {
	f.Message = withoutRuntimeFrames(f.Message)
	var located event.Error
	switch {
	case f.Cause != nil && strings.HasSuffix(f.Message, locate.RequireFailed):
		located = r.locator.Error(f.Cause.Message, userStack(f.Cause.Stack)+"\n"+userStack(f.Stack))
	case strings.HasSuffix(f.Message, locate.RequireFailed):
		located = r.causes.Error(f.Message, userStack(f.Stack))
	default:
		located = r.locator.Error(f.Message, userStack(f.Stack))
	}
	located.Expected, located.Actual = f.Expected, f.Actual
	return located
}

// verdict turns all that went wrong in one case into its status and error. The
// first failure is the likely cause of the rest. An unsupported call outranks
// it, because after one the test did not run as it would in Roblox.
func (r *relay) verdict(failures []failure, at site) (event.Status, *event.Error) {
	if len(failures) == 0 {
		return event.Pass, nil
	}
	main := max(0, slices.IndexFunc(failures, func(f failure) bool { return f.Status == string(event.Unsupported) }))
	located := r.locate(failures[main])
	if located.File == "" {
		located.File, located.Line = at.File, at.line()
	}

	told := []string{located.Message}
	located.Message = failures[main].Label + located.Message
	for i, f := range failures {
		if i == main || len(told) > maxOtherFailures {
			continue
		}
		other := r.locate(f)
		if slices.Contains(told, other.Message) {
			continue
		}
		told = append(told, other.Message)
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
