package vm

import (
	"strconv"
	"strings"
)

// Frame describes a call in progress, or a function by itself.
type Frame struct {
	Function Value
	Native   bool
	Name     string // empty when anonymous
	Chunk    string // "[C]" for a native function
	Line     int    // where the call is now, or where the function is defined; -1 when native
	Params   int
	Vararg   bool
	// Script is nil unless the host gave the function's chunk one.
	Script *Script

	// These find the call again, for Locals.
	thread *Thread
	depth  int
	pc     *instruction
}

// Script is what the host knows of a chunk. Luau code sees none of it.
type Script struct {
	// File and Name are what the host's reports call the chunk.
	File, Name string
	Host       any
}

// SetScript sets the script of every function of a closure's chunk.
func (c *Closure) SetScript(script *Script) { c.function.chunk.script = script }

// Describe returns what is known of a function value.
func Describe(function Value) Frame {
	closure := function.AsClosure()
	if closure == nil {
		return Frame{
			Function: function, Native: true, Name: (*native)(function.ptr).name,
			Chunk: "[C]", Line: -1, Vararg: true,
		}
	}
	source := closure.function.source
	return Frame{
		Function: function, Name: source.Name, Chunk: closure.function.chunk.name,
		Line: int(source.Line), Params: source.Params, Vararg: source.Vararg,
		Script: closure.function.chunk.script,
	}
}

// Frame returns the call at a level: 0 is the running function, 1 its caller, and so on.
func (t *Thread) Frame(level int) (Frame, bool) {
	if level < 0 || level >= t.depth {
		return Frame{}, false
	}
	f := &t.frames[t.depth-level]
	described := Describe(t.stack[f.base-1])
	if f.pc != nil {
		described.Line = int(t.closureOf(f).function.sourceOf(f.pc).Line)
		described.thread = t
		described.depth = t.depth - level
		described.pc = f.pc
	}
	return described, true
}

// Stack returns every call in progress, innermost first.
func (t *Thread) Stack() []Frame {
	stack := make([]Frame, t.depth)
	for level := range stack {
		stack[level], _ = t.Frame(level)
	}
	return stack
}

// Where returns "chunk:line: " for the Luau call at a level, and otherwise nothing.
func (t *Thread) Where(level int) string {
	if frame, ok := t.Frame(level); ok && !frame.Native {
		return frame.position()
	}
	return ""
}

func (f Frame) position() string { return f.Chunk + ":" + strconv.Itoa(f.Line) + ": " }

// FormatTraceback writes frames as debug.traceback does.
func FormatTraceback(stack []Frame) string {
	var text []byte
	for _, frame := range stack {
		text = frame.appendLine(text)
	}
	return string(text)
}

// Traceback is debug.traceback: the calls from a level outwards, after a heading.
func (t *Thread) Traceback(heading string, level int) string {
	text := append(make([]byte, 0, 2048), heading...)
	for ; level < t.depth; level++ {
		frame, _ := t.Frame(level)
		text = frame.appendLine(text)
		t.vm.Reserve(len(text))
	}
	return string(text)
}

func (f *Frame) appendLine(text []byte) []byte {
	if f.Native {
		return text
	}
	text = strconv.AppendInt(append(append(text, f.Chunk...), ':'), int64(f.Line), 10)
	if f.Name != "" {
		text = append(append(text, " function "...), f.Name...)
	}
	return append(text, '\n')
}

// maxChunkName is how many bytes of a chunk's name appear in messages.
const maxChunkName = 255

// ChunkName returns a chunk's name as messages show it. After "=" or "@" it is
// a name, which when too long loses its end or its start; anything else is
// taken for the source text itself.
func ChunkName(name string) string {
	if rest, ok := strings.CutPrefix(name, "="); ok {
		return rest[:min(len(rest), maxChunkName)]
	}
	if rest, ok := strings.CutPrefix(name, "@"); ok {
		if len(rest) > maxChunkName {
			return "..." + rest[len(rest)-maxChunkName+len("..."):]
		}
		return rest
	}
	name, _, _ = strings.Cut(name, "\x00")
	shown := min(len(name), maxChunkName-len(`[string "..."]`))
	if end := strings.IndexAny(name[:shown], "\r\n"); end >= 0 {
		shown = end
	}
	if shown < len(name) {
		return `[string "` + name[:shown] + `..."]`
	}
	return `[string "` + name + `"]`
}
