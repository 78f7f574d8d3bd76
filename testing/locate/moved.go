package locate

import (
	"slices"
	"strconv"
	"strings"
)

// The simulator reports each script under its name in the project. Studio and
// Open Cloud give only the name that it had when it ran, so a script that the
// game moved or copied has to be recognised from what is left.

// defaultNames could be those of any script in the place.
var defaultNames = []string{"Script", "LocalScript", "ModuleScript"}

// moved returns the only script with the name that a chunk ends in, if it has
// code at the line and mentions the function.
func (l *Locator) moved(chunk string, line int, function string) []*script {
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
	code := strings.TrimSpace(x.sourceLine(scripts[0].file, line))
	if code == "" || strings.HasPrefix(code, "--") || !strings.Contains(scripts[0].instance.Source(), function) {
		return nil
	}
	return scripts
}

// A name with no dot, or with a space, is more likely to be a word of the message.
var errorPrefix = pattern(`^([^\s:]+\.[^\s:]+):(\d{1,9}): `)

// movedPrefix reads a leading `chunk:line:` that names a moved script.
func (l *Locator) movedPrefix(message string) (mention, bool) {
	match := errorPrefix().FindStringSubmatch(message)
	if match == nil {
		return mention{}, false
	}
	line, _ := strconv.Atoi(match[2])
	frame := l.frameIn(l.moved(match[1], line, ""), line)
	return mention{frame, len(match[0]) - len(": ")}, frame.File != ""
}
