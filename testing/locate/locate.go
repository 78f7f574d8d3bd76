// Package locate turns errors and stacks into the files and lines of a project.
//
// A frame from the simulator already knows its script. Any other frame, and any
// script that a message mentions, has only a chunk name: its place in the game.
// Roblox does not escape names, so a chunk name cannot be split on its dots.
// Instead it is matched against the full names that the tree really has. Those
// are indexed on first use: a run with no error pays nothing, and each error
// costs the same however large the project is.
package locate

import (
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/event"
)

// Options says which code is not the user's own.
type Options struct {
	// Dependencies are more folders that hold packages, such as git submodules.
	// IsDependency lists those that always count.
	Dependencies []string
	// Hidden reports whether a chunk is part of the test framework. Its frames
	// are left out of stacks. It may be nil.
	Hidden func(chunk string) bool
}

// Locator maps errors onto one tree. It is safe for concurrent use.
type Locator struct {
	options Options
	index   func() *index
	parsed  *sync.Map // the *syntax.Block of each file in which an error had locals
	// known has the target's own script for each chunk name, while one error is being located.
	known map[string]callstack.Script
}

// New returns a Locator for the tree under root, which is usually a DataModel.
func New(root *tree.Instance, options Options) *Locator {
	return &Locator{options: options, parsed: new(sync.Map), index: sync.OnceValue(func() *index { return newIndex(root, false) })}
}

// forError returns a Locator that also knows the scripts that came with an error. Its innermost frame wins.
func (l *Locator) forError(e callstack.Error) *Locator {
	known := map[string]callstack.Script{}
	for _, frame := range slices.Backward(slices.Concat(e.Stack, callstack.Stack(e.Scripts))) {
		if frame.Script != (callstack.Script{}) {
			known[frame.Chunk] = frame.Script
		}
	}
	return &Locator{l.options, l.index, l.parsed, known}
}

// FileOf returns the file of the script with a full name, or "".
func (l *Locator) FileOf(fullName string) string {
	return l.frame(callstack.Frame{Chunk: fullName, Line: 1}).File
}

// Stack returns only where a stack is, for a line that is no error.
func (l *Locator) Stack(stack callstack.Stack) event.Error {
	located := event.Error{Stack: l.stack(stack)}
	blame(&located, located.Stack)
	return located
}

// Error locates an error. A traceback at the end of the message is where the error was
// first raised, before a library caught it and raised it again, so its frames come first.
//
// A leading `chunk:line:` moves from the message into the result's location,
// and other chunk names in the message become file names.
func (l *Locator) Error(e callstack.Error) event.Error {
	l = l.forError(e)
	var carried []event.Frame
	message, traceback := l.splitTraceback(e.Message)
	switch {
	case len(e.Stack) == 0:
		e.Stack = traceback
	case message == "":
		message = e.Message
	default:
		carried = l.stack(traceback)
		carried = carried[:min(len(carried), maxCarriedFrames)]
	}
	message, raised := l.cutPrefixes(message)
	own := l.stack(e.Stack)
	// error(message, 2) blames a frame that is already further down the stack.
	for _, frame := range slices.Backward(raised) {
		if !hasFrame(own, frame) && !hasFrame(carried, frame) {
			own = slices.Insert(own, 0, frame)
		}
	}
	if len(carried) > 0 {
		// The place of a second raise is not to blame.
		raised = slices.DeleteFunc(raised, func(frame event.Frame) bool { return !hasFrame(carried, frame) })
	}
	located := event.Error{Message: l.rewrite(withoutReactBanners(message)), Stack: joinStacks(carried, own)}
	blame(&located, slices.Concat(raised, located.Stack))
	return located
}

func isSameLine(a, b event.Frame) bool {
	return a.File == b.File && a.Script == b.Script && a.Line == b.Line
}

func hasFrame(stack []event.Frame, frame event.Frame) bool {
	return slices.ContainsFunc(stack, func(f event.Frame) bool { return isSameLine(f, frame) })
}

// joinStacks puts the frames of a first raise before those of a second. Callers that both have come once.
func joinStacks(first, second []event.Frame) []event.Frame {
	for at := len(second) - 1; at >= 0 && len(first) > 0 && isSameLine(first[len(first)-1], second[at]); at-- {
		first = first[:len(first)-1]
	}
	return slices.Concat(first, second)
}

// reactBanner is the line that React puts above and below the message of an error that it raises again.
const reactBanner = "\n------ Error caught by React ------"

func withoutReactBanners(message string) string {
	if !strings.Contains(message, reactBanner) {
		return message
	}
	return strings.TrimSpace(strings.ReplaceAll(message, reactBanner, ""))
}

// blame sets an error's location to the first frame in the user's own files,
// or else to the first that has a file.
func blame(located *event.Error, frames []event.Frame) {
	at := slices.IndexFunc(frames, func(f event.Frame) bool { return f.File != "" && !f.Dependency })
	if at < 0 {
		at = slices.IndexFunc(frames, func(f event.Frame) bool { return f.File != "" })
	}
	if at >= 0 {
		located.File = frames[at].File
		located.Line = frames[at].Line
		located.Alternatives = frames[at].Alternatives
	}
}

// maxCarriedFrames is how many places an error brings along from those that led to it.
const maxCarriedFrames = 200

// cutPrefixes removes each leading `chunk:line:`, and returns them innermost
// first. There are several when an error was caught and raised again.
func (l *Locator) cutPrefixes(message string) (string, []event.Frame) {
	var frames []event.Frame
	mentions := l.newSearch()
	for {
		found, ok := mentions.mentionAt(message, 0)
		if !ok {
			found = l.movedPrefix(message)
		}
		if found.frame.File == "" || len(frames) == maxCarriedFrames || !strings.HasPrefix(message[found.end:], ":") {
			slices.Reverse(frames)
			return message, frames
		}
		frames = append(frames, found.frame)
		message = strings.TrimPrefix(message[found.end+1:], " ")
	}
}
