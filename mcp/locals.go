package mcp

import "github.com/rbxls/rbxls/testing/event"

// maxLocalsBytes is what the locals of one frame may take. It holds a few long values, or many short ones.
const maxLocalsBytes = 500

// someLocals returns the first of these locals that fit.
func someLocals(frame event.Frame, names []string) map[string]string {
	locals := map[string]string{}
	bytes := 0
	for _, name := range names {
		bytes += len(name) + len(frame.Locals[name])
		if bytes > maxLocalsBytes {
			break
		}
		locals[name] = frame.Locals[name]
	}
	return locals
}

// briefStack keeps the innermost frames. The one on the failing line keeps its locals, and the others those that their lines use.
func briefStack(stack []event.Frame, file string, line int) (brief []event.Frame) {
	isFirst := true
	for _, frame := range stack[:min(len(stack), maxFrames)] {
		names := frame.Uses
		if isFirst && frame.File == file && frame.Line == line {
			names = frame.LocalNames()
			isFirst = false
		}
		frame.Locals = someLocals(frame, names)
		frame.Uses = nil
		brief = append(brief, frame)
	}
	return brief
}
