package locate

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/testing/event"
)

// stack locates each frame that is not hidden.
func (l *Locator) stack(stack callstack.Stack) []event.Frame {
	var frames []event.Frame
	for _, frame := range stack {
		if frame.Script == (callstack.Script{}) {
			frame.Script = l.known[frame.Chunk]
		}
		if !l.hidden(frame.FullName()) {
			frames = append(frames, l.frame(frame))
		}
	}
	return frames
}

// frame locates one frame. When no file holds its code, it keeps the script's name.
func (l *Locator) frame(call callstack.Frame) event.Frame {
	scripts := l.scriptsOf(call)
	if scripts == nil {
		scripts = l.moved(call)
	}
	frame := l.frameIn(scripts, call)
	frame.Function = call.Function
	frame.Locals = call.Locals
	frame.Uses = l.usedLocals(call)
	return frame
}

// scriptsOf returns the frame's own script if the target gave it, and otherwise all that fit its chunk name.
func (l *Locator) scriptsOf(call callstack.Frame) []*script {
	if call.Script != (callstack.Script{}) {
		return []*script{{file: call.File}}
	}
	return l.index().resolve(call.Chunk)
}

// frameIn offers every script's file, those long enough to have the line first.
func (l *Locator) frameIn(scripts []*script, call callstack.Frame) event.Frame {
	var likely, short []string
	for _, s := range scripts {
		switch {
		case s.file == "" || slices.Contains(likely, s.file) || slices.Contains(short, s.file):
		case len(scripts) > 1 && call.Line > strings.Count(s.instance.Source(), "\n")+1:
			short = append(short, s.file)
		default:
			likely = append(likely, s.file)
		}
	}
	files := slices.Concat(likely, short)
	if len(files) == 0 {
		return event.Frame{Script: call.FullName(), Line: call.Line}
	}
	frame := event.Frame{File: files[0], Line: call.Line, Dependency: IsDependency(files[0], l.options.Dependencies)}
	if len(files) > 1 {
		frame.Alternatives = files[1:]
	}
	return frame
}

func (l *Locator) hidden(chunk string) bool {
	return l.options.Hidden != nil && l.options.Hidden(chunk)
}

// splitTraceback separates a message from the frames at its end. Prose can look like
// a frame ("closes at 12:30"), so the stack begins at one that names a script.
func (l *Locator) splitTraceback(text string) (string, callstack.Stack) {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	start := len(lines)
	for i, line := range slices.Backward(lines) {
		frame, isFrame := callstack.ParseFrame(line)
		line = strings.TrimSpace(line)
		if !isFrame && line != stackBegin && line != stackEnd {
			break
		}
		frame.Script = l.known[frame.Chunk]
		if !isFrame || l.hidden(frame.Chunk) || l.scriptsOf(frame) != nil {
			start = i
		}
	}
	if start == len(lines) {
		return text, nil
	}
	return strings.TrimSuffix(strings.Join(lines[:start], "\n"), "\r"), callstack.Parse(strings.Join(lines[start:], "\n"))
}
