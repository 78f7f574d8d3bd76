// Package locate turns Roblox's error text, which names scripts by their place
// in the game, into the files and lines of a project.
//
// Roblox does not escape names, so a chunk name cannot be split on its dots.
// Instead it is matched against the full names that the tree really has. Those
// are indexed on first use: a run with no error pays nothing, and each error
// costs the same however large the project is.
package locate

import (
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/event"
)

// Options tells a Locator which code is not the user's own.
type Options struct {
	// Dependencies are more folders that hold packages, such as git submodules.
	// IsDependency lists those that always count.
	Dependencies []string
	// Hidden reports whether a chunk is part of the test framework. Its frames
	// are left out of stacks. It may be nil.
	Hidden func(chunk string) bool
}

// Locator maps text onto one tree. It is safe for concurrent use.
type Locator struct {
	options Options
	index   func() *index
}

// New returns a Locator for the tree under root, which is usually a DataModel.
func New(root *tree.Instance, options Options) *Locator {
	return &Locator{options, sync.OnceValue(func() *index { return newIndex(root, false) })}
}

// Error locates an error. The stack may be in any form that Stack reads. A
// traceback at the end of the message is where the error was first raised,
// before a library caught it and raised it again, so its frames come first.
//
// A leading `chunk:line:` moves from the message into the result's location,
// and other chunk names in the message become file names.
func (l *Locator) Error(message, stack string) event.Error {
	var carried []event.Frame
	if stack == "" {
		message, stack = l.splitTraceback(message)
	} else if text, traceback := l.splitTraceback(message); text != "" {
		message, carried = text, l.Stack(traceback)
		carried = carried[:min(len(carried), maxCarriedFrames)]
	}
	message, raised := l.cutPrefixes(message)
	own := l.Stack(stack)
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
	located := event.Error{Message: l.Rewrite(withoutReactBanners(message)), Stack: joinStacks(carried, own)}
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
		located.File, located.Line, located.Alternatives = frames[at].File, frames[at].Line, frames[at].Alternatives
	}
}

// maxCarriedFrames is how many places an error brings along from those that led to it.
const maxCarriedFrames = 200

// cutPrefixes removes each leading `chunk:line:`, and returns them innermost
// first. There are several when an error was caught and raised again.
func (l *Locator) cutPrefixes(message string) (string, []event.Frame) {
	var frames []event.Frame
	for mentions := (search{Locator: l}); ; {
		found, ok := mentions.mentionAt(message, 0)
		if !ok {
			found, ok = l.movedPrefix(message)
		}
		if !ok || len(frames) == maxCarriedFrames || !strings.HasPrefix(message[found.end:], ":") {
			slices.Reverse(frames)
			return message, frames
		}
		frames = append(frames, found.frame)
		message = strings.TrimPrefix(message[found.end+1:], " ")
	}
}

// Frame locates one line of a chunk. When no file holds that chunk, the frame
// keeps its name in Script.
func (l *Locator) Frame(chunk string, line int, function string) event.Frame {
	scripts := l.index().resolve(chunk)
	if scripts == nil {
		scripts = l.moved(chunk, line, function)
	}
	frame := l.frameIn(scripts, line)
	frame.Function = function
	if frame.File == "" {
		frame.Script = chunk
	}
	return frame
}

// frameIn offers every script's file, those long enough to have the line first.
func (l *Locator) frameIn(scripts []*script, line int) event.Frame {
	var likely, short []string
	for _, s := range scripts {
		switch {
		case s.file == "" || slices.Contains(likely, s.file) || slices.Contains(short, s.file):
		case len(scripts) > 1 && line > strings.Count(s.instance.Source(), "\n")+1:
			short = append(short, s.file)
		default:
			likely = append(likely, s.file)
		}
	}
	frame := event.Frame{Line: line}
	if files := slices.Concat(likely, short); len(files) > 0 {
		frame.File, frame.Dependency = files[0], IsDependency(files[0], l.options.Dependencies)
		if len(files) > 1 {
			frame.Alternatives = files[1:]
		}
	}
	return frame
}

func (l *Locator) hidden(chunk string) bool {
	return l.options.Hidden != nil && l.options.Hidden(chunk)
}
