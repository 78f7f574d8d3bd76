// Package callstack is the one form of a stack, between a target and the reports.
//
// The simulator knows the script of each frame. Studio and Open Cloud give text,
// which Parse reads once, and their frames have only a chunk name. A stack is
// plain data, so keeping one keeps no game in memory.
package callstack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// MaxFrames is how much of a runaway recursion is kept.
const MaxFrames = 64

// FrameSize is about how many bytes a Frame takes. It shares its strings with the scripts.
const FrameSize = 80

// Frame is one call in Luau code.
type Frame struct {
	Chunk    string // the name that the script ran under
	Line     int
	Function string // empty when anonymous
	Script
	// Locals has a short text for each variable, in a frame of an error in the simulator.
	Locals map[string]string
}

// Script identifies a script of the project, wherever the game has moved or copied it.
// It is empty when the target does not know.
type Script struct {
	File string
	// Name is the full name in the project, for a script with no file of its own.
	Name string
}

// Stack has the innermost call first.
type Stack []Frame

// Scripts has a frame, with no line, for each chunk name that a message mentions.
type Scripts []Frame

// Error is an error's text, with where it was raised.
type Error struct {
	Message string
	Stack   Stack
	Scripts Scripts
	// Cause is the module's own error when a require failed, if the target knows it.
	Cause *Error
}

var dataFormats = []string{".json", ".jsonc", ".toml", ".yaml", ".yml", ".rbxm", ".rbxmx", ".rbxl", ".rbxlx"}

// FileOf returns the file whose lines are a script's lines, or "". Those of a model or data file are not.
func FileOf(script *tree.Instance) string {
	if slices.Contains(dataFormats, path.Ext(script.Origin.File)) {
		return ""
	}
	return script.Origin.File
}

// FullName returns the script's name in the project if the frame has it, and otherwise the chunk name.
func (f Frame) FullName() string { return cmp.Or(f.Name, f.Chunk) }

// String writes the frame as debug.traceback does.
func (f Frame) String() string {
	if f.Function == "" {
		return fmt.Sprintf("%s:%d", f.Chunk, f.Line)
	}
	return fmt.Sprintf("%s:%d function %s", f.Chunk, f.Line, f.Function)
}

// String writes the stack as debug.traceback does.
func (s Stack) String() string {
	var text strings.Builder
	for _, frame := range s {
		text.WriteString(frame.String() + "\n")
	}
	return text.String()
}

// Key returns a text that differs for stacks through different lines, even of scripts that share a name.
func (s Stack) Key() string {
	var key []byte
	for _, frame := range s {
		key = fmt.Appendf(key, "%s:%d\n", cmp.Or(frame.File, frame.FullName()), frame.Line)
	}
	return string(key)
}

// Key returns a text that is the same when copies of one script give a message under different names.
func (s Scripts) Key(message string) string {
	for _, script := range s {
		message = strings.ReplaceAll(message, script.Chunk+":", cmp.Or(script.File, script.FullName())+":")
	}
	return message
}

// UnmarshalJSON reads a stack from plugin/runtime: frames from the simulator, or Roblox's text.
func (s *Stack) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*[]Frame)(s))
	}
	*s = Parse(text)
	return nil
}
