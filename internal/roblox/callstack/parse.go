package callstack

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const functionSuffix = `(?: - (?:(?:function|global|local|upvalue|field|method) )?(.*))?$`

// forms are how the console, debug.traceback and ScriptContext.Error write a frame.
// Each captures the chunk, the line and the function. They compile on first use, to keep start-up fast.
var forms = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^Script '(.+)', Line (\d{1,9})` + functionSuffix),
		regexp.MustCompile(`^(.+):(\d{1,9})(?: function (.*))?$`),
		regexp.MustCompile(`^(.+), line (\d{1,9})` + functionSuffix),
	}
})

// Parse reads one frame from each line of Roblox's text, and ignores other lines.
func Parse(text string) Stack {
	var stack Stack
	for line := range strings.Lines(text) {
		if frame, ok := ParseFrame(line); ok {
			stack = append(stack, frame)
		}
	}
	return stack
}

// ParseFrame reads one line, and reports whether it is a frame.
func ParseFrame(line string) (Frame, bool) {
	line = strings.TrimSpace(line)
	for _, form := range forms() {
		if match := form.FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[2])
			return Frame{Chunk: match[1], Line: number, Function: match[3]}, true
		}
	}
	return Frame{}, false
}
