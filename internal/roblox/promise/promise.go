// Package promise reads the warning with which evaera's Promise library, which
// roblox-ts also ships, reports a rejection that nothing caught.
package promise

import (
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
)

// Heading starts the warning. Versions before 3.0 write "promise" in lower case.
const Heading = "Unhandled Promise rejection:"

// chained comes before the original error, when that was raised in another promise.
const chained = "which encountered an error:\n"

var (
	errorKind = regexp.MustCompile(`^-- Promise\.Error\(.*\) --\n`)
	// tracebackTitle ends the errors of :timeout() and :now().
	tracebackTitle = regexp.MustCompile(`\n.* called at:$`)
	// library matches the chunks of the library, and of roblox-ts's async functions.
	library = regexp.MustCompile(`(?i)(^|\.)(promise(\.lib)?|RuntimeLib)$`)
)

// IsUnhandled reports whether a warning is the library's.
func IsUnhandled(warning string) bool {
	const start = Heading + "\n\n"
	return len(warning) >= len(start) && strings.EqualFold(warning[:len(start)], start)
}

// Reason returns the error inside such a warning, and its stack without the library's frames.
// warnedAt is the warning's own stack, if known, which names the library wherever it is.
func Reason(warning string, warnedAt callstack.Stack) (message string, stack callstack.Stack) {
	text := errorKind.ReplaceAllString(warning[len(Heading)+2:], "")
	if at := strings.LastIndex(text, chained); at >= 0 {
		text = strings.TrimLeft(text[at+len(chained):], "\n")
	}
	lines := strings.Split(text, "\n")
	end := 1
	for end < len(lines) && frameOf(lines[end]) == nil {
		end++
	}

	// Several tracebacks follow. The first is where it was raised, and later ones where promises were made.
	for _, line := range lines[end:] {
		frame := frameOf(line)
		if frame == nil && stack != nil {
			break
		}
		if frame != nil && !library.MatchString(frame.Chunk) && (len(warnedAt) == 0 || frame.Chunk != warnedAt[0].Chunk) {
			stack = append(stack, *frame)
		}
	}
	message = strings.TrimSpace(strings.Join(lines[:end], "\n"))
	return tracebackTitle.ReplaceAllString(message, ""), stack
}

// frameOf returns nil for a line that debug.traceback did not write.
func frameOf(line string) *callstack.Frame {
	if frame, ok := callstack.ParseFrame(line); ok && frame.String() == line {
		return &frame
	}
	return nil
}
