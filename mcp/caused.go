package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/testing/event"
)

// The bytes that each list of a caused may take. With them a click's reply stays under maxClickBytes.
const (
	maxCausedErrors  = 600
	maxCausedChanges = 500
	maxCausedOther   = 250
)

// caused is in the reply to every action. It is left out when nothing happened.
type caused struct {
	Errors     []problem `json:"errors,omitempty"`
	Warnings   []problem `json:"warnings,omitempty"`
	Remotes    []string  `json:"remotes,omitempty"`
	DataStores []string  `json:"dataStores,omitempty"`
	Changes    []string  `json:"changes,omitempty"`
	Omitted    int       `json:"omitted,omitempty"`
}

// problem is a line of the console, which has the rest of it.
type problem struct {
	Message string            `json:"message"`
	Side    event.Side        `json:"side"`
	Server  int               `json:"server,omitempty"`
	File    string            `json:"file,omitempty"`
	Line    int               `json:"line,omitempty"`
	Count   int               `json:"count,omitempty"`
	Locals  map[string]string `json:"locals,omitempty"`
}

func causedBy(effects playtest.Effects) (c caused) {
	problems := func(lines []event.Log, bytes int) (brief []problem) {
		for _, line := range lines {
			frame := event.FrameAt(line.Stack, line.File, line.Line)
			brief = append(brief, problem{clip(line.Message, bytes/2), line.Side, line.Server, line.File, line.Line, line.Count, someLocals(frame, frame.Uses)})
		}
		return keepSome(brief, bytes, &c.Omitted)
	}
	texts := func(lines []string, bytes int) (brief []string) {
		for _, line := range lines {
			brief = append(brief, clip(line, maxCausedOther-50))
		}
		return keepSome(brief, bytes, &c.Omitted)
	}
	c.Errors = problems(effects.Errors, maxCausedErrors)
	c.Warnings = problems(effects.Warnings, maxCausedOther)
	c.Remotes = texts(effects.Remotes, maxCausedOther)
	c.DataStores = texts(effects.Stores, maxCausedOther)
	c.Changes = texts(effects.Changes, maxCausedChanges)
	return c
}

// keepSome is keep, for a list that is nil when it is empty.
func keepSome[T any](items []T, bytes int, omitted *int) []T {
	if len(items) == 0 {
		return nil
	}
	return keep(items, bytes, omitted)
}

// explain adds the game's own errors and warnings to an action's error, since they may be why. It accepts nil.
func (c caused) explain(err error) error {
	var lines []string
	for _, each := range slices.Concat(c.Errors, c.Warnings) {
		lines = append(lines, errorText(event.Error{Message: each.Message, File: each.File, Line: each.Line}))
	}
	if err == nil || len(lines) == 0 {
		return err
	}
	return fmt.Errorf("%w\nMeanwhile the game logged:\n%s", err, strings.Join(lines, "\n"))
}
