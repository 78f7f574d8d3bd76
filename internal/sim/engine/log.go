package engine

import (
	"cmp"
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
)

// Level is the kind of a console line.
type Level string

// The levels.
const (
	LevelPrint Level = "print"
	LevelInfo  Level = "info"
	LevelWarn  Level = "warn"
	LevelError Level = "error"
)

// Kind marks the simulator's own lines. It is empty for what Roblox would log too.
type Kind string

// The kinds.
const (
	KindAdvice Kind = "advice"
	// KindNote reports data that a remote or a store lost.
	KindNote Kind = "note"
	// KindUnsupported reports an unsupported call: as an error, or as a warning if the game caught it.
	KindUnsupported Kind = "unsupported"
)

// Log is a console line.
type Log struct {
	Level   Level
	Side    Role
	Player  string  // on a client
	Time    float64 // virtual seconds
	Message string
	Frames  callstack.Stack
	Scripts callstack.Scripts
	Kind    Kind
	// Server is a ServerNumber, and Place the name of that server's place. Both are zero until the game has had a second server.
	Server int
	Place  string
}

// maxPrintFrames keeps a print from deep in a recursion cheap.
const maxPrintFrames = 16

// stack returns the calls of the running thread, if there is one.
func (w *World) stack() []vm.Frame {
	if t := w.VM.Running(); t != nil {
		return t.Stack()
	}
	return nil
}

// Log writes a line for the running script.
func (s *Side) Log(level Level, message string) { s.LogWith(level, message, vm.Nil) }

// LogWith is Log with the table of a structured message.
func (s *Side) LogWith(level Level, message string, context vm.Value) {
	var stack []vm.Frame
	for t := s.World.VM.Running(); t != nil && len(stack) < maxPrintFrames; {
		frame, ok := t.Frame(len(stack))
		if !ok {
			break
		}
		stack = append(stack, frame)
	}
	s.write("", level, message, stack)
	s.OnLog(level, message, context)
}

// LogAt writes a line that Roblox follows with a stack.
func (s *Side) LogAt(level Level, message string, stack []vm.Frame) {
	s.write("", level, message, stack)
	s.OnLog(level, message, vm.Nil)
	s.OnLog(LevelInfo, "Stack Begin", vm.Nil)
	for _, line := range FormatFrames(stack, "Script '%s', Line %d") {
		s.OnLog(LevelInfo, line, vm.Nil)
	}
	s.OnLog(LevelInfo, "Stack End", vm.Nil)
}

// FormatFrames writes each Luau frame, for scripts to read, with a format that takes its chunk and line.
func FormatFrames(stack []vm.Frame, format string) []string {
	var lines []string
	for _, frame := range stack {
		if frame.Native {
			continue
		}
		line := fmt.Sprintf(format, frame.Chunk, frame.Line)
		if frame.Name != "" {
			line += " - function " + frame.Name
		}
		lines = append(lines, line)
	}
	return lines
}

func (s *Side) write(kind Kind, level Level, message string, stack []vm.Frame) {
	w := s.World
	defer w.ownWork()()
	Emit(s, Logged{level, kind, message, stack})
	if w.Options.Log == nil {
		return
	}
	line := s.Line(level, cutLine(message), stack)
	line.Kind = kind
	if admitted, notice := w.output.admit(line); admitted {
		w.Options.Log(line)
	} else if notice != "" {
		line.Kind, line.Level, line.Message = KindAdvice, LevelWarn, notice
		w.Options.Log(line)
	}
}

// Line returns a console line of this side, at this time.
func (s *Side) Line(level Level, message string, stack []vm.Frame) Log {
	line := Log{Level: level, Side: s.Role, Player: s.Player, Time: s.World.now.Seconds(), Message: message, Frames: Frames(stack)}
	if s.World.SeveralServers {
		line.Server = s.ServerNumber
		line.Place = s.Place.Name
	}
	s.World.addLocals(&line, stack)
	if level == LevelError || level == LevelWarn {
		line.Message = s.World.Explain(message)
		line.Scripts = s.scriptsIn(message, stack)
	}
	return line
}

// Advise writes a warning of the simulator's own, which scripts cannot see.
func (s *Side) Advise(message string, stack []vm.Frame) {
	s.write(KindAdvice, LevelWarn, message, stack)
}

// report logs an error that nothing caught.
func (c *Context) report(message string, stack []vm.Frame) {
	c.Side.LogAt(LevelError, message, stack)
	c.Side.OnError(message, stack, c.Script)
}

// messageOf returns what the console shows for an error value.
func (c *Context) messageOf(failure *vm.Failure) string {
	message, ok := failure.Value.ToText()
	if !ok {
		message = "Error occurred, no output from Lua."
		// Reports show an error table's message field instead of Roblox's text.
		c.Side.World.explainAs(message, cmp.Or(ErrorMessage(failure.Value), message))
		if meta := c.Side.World.VM.Metatable(failure.Value); meta != nil && !meta.GetField("__tostring").IsNil() {
			_ = c.Protect(func(t *vm.Thread) { message = t.ToString(failure.Value) }) // if it raises, the first message is kept
		}
	}
	return message
}

// Protect runs Go code that may raise, when there is no thread to raise in.
func (c *Context) Protect(run func(*vm.Thread)) *vm.Failure {
	return c.Side.World.VM.Protect(func(t *vm.Thread) {
		t.Host, t.Globals = c, c.globals
		run(t)
	})
}
