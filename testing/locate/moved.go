package locate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
)

// Studio and Open Cloud give only the name that a script had when it ran, so one
// that the game moved or copied has to be recognised from what is left of its name.

// defaultNames could be those of any script in the place.
var defaultNames = []string{"Script", "LocalScript", "ModuleScript"}

// moved returns the only script with the name that a chunk ends in, if it has
// code at the line and mentions the function.
func (l *Locator) moved(call callstack.Frame) []*script {
	chunk := call.Chunk
	if l.hidden(chunk) || len(chunk) > chunkLimit {
		return nil
	}
	x := l.index()
	if x.whole != nil {
		x = x.whole()
	}
	name := chunk[strings.LastIndexByte(chunk, '.')+1:]
	scripts := x.byName[name]
	if len(scripts) != 1 || slices.Contains(defaultNames, name) {
		return nil
	}
	code := strings.TrimSpace(x.sourceLine(scripts[0].file, call.Line))
	if code == "" || strings.HasPrefix(code, "--") || !strings.Contains(scripts[0].instance.Source(), call.Function) {
		return nil
	}
	return scripts
}

// A name with no dot, or with a space, is more likely to be a word of the message.
var errorPrefix = pattern(`^([^\s:]+\.[^\s:]+):(\d{1,9}): `)

// movedPrefix reads a leading `chunk:line:` that names a moved script. With none, the mention has no file.
func (l *Locator) movedPrefix(message string) mention {
	match := errorPrefix().FindStringSubmatch(message)
	if match == nil {
		return mention{}
	}
	line, _ := strconv.Atoi(match[2])
	call := callstack.Frame{Chunk: match[1], Line: line}
	return mention{l.frameIn(l.moved(call), call), len(match[0]) - len(": ")}
}
