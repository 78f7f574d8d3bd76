package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// A reply fills an agent's context, so each part of one has a bound.
const (
	maxListBytes = 24 << 10 // of JSON
	maxMessage   = 2000     // in bytes
	maxFrames    = 8
)

// fitting returns how many of the first items fit in a list of so many bytes. One always does.
func fitting[T any](items []T, bytes int) int {
	for count, item := range items {
		encoded, _ := json.Marshal(item) // all of them are plain data
		bytes -= len(encoded) + 1
		if bytes < 0 {
			return max(count, 1)
		}
	}
	return len(items)
}

// keep returns the first items that fit, and adds the number of the others to omitted.
func keep[T any](items []T, bytes int, omitted *int) []T {
	count := fitting(items, bytes)
	*omitted += len(items) - count
	return listed(items[:count])
}

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return fmt.Sprintf("%s... (%d more bytes)", strings.ToValidUTF8(text[:bytes], ""), len(text)-bytes)
}

type logEvent struct {
	Event string `json:"event"`
	event.Log
}

func briefLog(line event.Log) logEvent {
	line.Message = clip(line.Message, maxMessage)
	line.Stack = briefStack(line.Stack, line.File, line.Line)
	return logEvent{line.Kind(), line}
}

type caseEvent struct {
	Event string `json:"event"`
	event.Case
}

func briefCase(result event.Case) caseEvent {
	if result.Error != nil {
		fault := *result.Error
		fault.Message = clip(fault.Message, maxMessage)
		fault.Stack = listed(briefStack(fault.Stack, fault.File, fault.Line))
		fault.Expected, fault.Actual = clip(fault.Expected, maxMessage), clip(fault.Actual, maxMessage)
		result.Error = &fault
	}
	return caseEvent{result.Kind(), result}
}

// errorText is an error as a terminal shows it.
func errorText(fault event.Error) string {
	text := clip(fault.Message, maxMessage)
	if fault.File != "" {
		text = fmt.Sprintf("%s:%d: %s", fault.File, fault.Line, text)
	}
	if server := fault.ServerName(); server != "" {
		text += "\n  on " + server
	}
	locals := fault.Frame().UsedLocals()
	if fault.File == target.CodeChunk { // it is in no file, so nothing has read which its line uses
		locals = fault.Frame().AllLocals()
	}
	for _, local := range keep(locals, maxLocalsBytes, new(int)) {
		text += "\n  " + local
	}
	if len(fault.Stack) > 1 {
		for _, frame := range fault.Stack[:min(len(fault.Stack), maxFrames)] {
			text += strings.TrimRight(fmt.Sprintf("\n  at %s:%d %s", cmp.Or(frame.File, frame.Script), frame.Line, frame.Function), " ")
		}
	}
	return text
}
