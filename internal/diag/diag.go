// Package diag is the one way to tell a user that their input is wrong:
// where, why, and how to fix it.
package diag

import (
	"fmt"
	"strings"
)

// Diagnostic is a fault in something that the user wrote. As an error it is fatal.
type Diagnostic struct {
	File    string // empty when no file is at fault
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
