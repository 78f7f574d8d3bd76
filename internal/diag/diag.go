// Package diag is the one way to report that a user's input is wrong:
// where, why, and how to fix it.
package diag

import (
	"fmt"
	"strings"
)

// Diagnostic is a mistake in something that the user wrote. As an error it is fatal.
type Diagnostic struct {
	File    string // empty when the cause is not in a file
	Line    int    // counts from 1; 0 when unknown
	Message string // the cause
	Fix     string // what to do about it, when that is known
}

// Error formats the diagnostic as `file:line: message`, with the fix on a second line.
func (d *Diagnostic) Error() string {
	var text strings.Builder
	if d.File != "" {
		text.WriteString(d.File)
		if d.Line > 0 {
			fmt.Fprintf(&text, ":%d", d.Line)
		}
		text.WriteString(": ")
	}
	text.WriteString(d.Message)
	if d.Fix != "" {
		text.WriteString("\n  ")
		text.WriteString(d.Fix)
	}
	return text.String()
}
