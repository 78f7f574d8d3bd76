package locate

import (
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	stackBegin = "Stack Begin"
	stackEnd   = "Stack End"
)

var (
	// The Output window writes its time in the user's own digits.
	outputTime   = pattern(`^\s*\p{Nd}{1,2}[:.]\p{Nd}{2}[:.]\p{Nd}{2}[.,٫]\p{Nd}{3}(?:\s+-\s)?\s{0,2}`)
	outputOrigin = pattern(`\s+-\s+(Edit|Studio|Server|Client|Standalone)(?:\s+-\s+(.+):(\d{1,9}))?\s*$`)
	logFileLine  = pattern(`^\d{4}-\d\d-\d\dT[\d:.]+Z,([\d.]+),[[:xdigit:]]+,\d+(?:,\w+)? \[\w+::(\w+)\] ?(?:(Error|Warning|Info): )?`)

	outputSides  = map[string]event.Side{"Server": event.Server, "Client": event.Client}
	scriptLevels = map[string]event.Level{
		"Output": event.LevelPrint, "CreatorOutput": event.LevelPrint, "CreatorWarning": event.LevelWarn, "CreatorError": event.LevelError,
	}
	labelLevels = map[string]event.Level{"Error": event.LevelError, "Warning": event.LevelWarn, "Info": event.LevelInfo}
)

// Transcript locates text copied from Studio's Output window or read from one
// of its log files. The window gives no levels, so there an entry counts as an
// error when a stack follows it or it begins with `chunk:line:`.
func (l *Locator) Transcript(text string) (located []event.Log) {
	causes := l.Causes()
	for rest := l.scriptEntries(text); len(rest) > 0; {
		entry := rest[0]
		rest = rest[1:]
		raised := callstack.Error{Message: entry.Message}
		var found event.Error
		switch entry.Level {
		case event.LevelError:
			raised.Stack, rest = cutStack(rest)
			found = causes.Error(raised)
		case event.LevelWarn:
			raised.Stack, rest = cutStack(rest)
			found = l.Error(raised)
		default:
			found.Message = l.Rewrite(raised)
		}
		entry.Message = found.Message
		entry.Stack = found.Stack
		if found.File != "" {
			entry.File, entry.Line = found.File, found.Line
		}
		located = append(located, entry)
	}
	return located
}

// cutStack takes a stack off the front of the entries, where each of its lines is an entry of its own.
func cutStack(entries []event.Log) (stack callstack.Stack, rest []event.Log) {
	if len(entries) == 0 || entries[0].Message != stackBegin {
		return nil, entries
	}
	for rest = entries[1:]; len(rest) > 0; rest = rest[1:] {
		if rest[0].Message == stackEnd {
			return stack, rest[1:]
		}
		frame, isFrame := callstack.ParseFrame(rest[0].Message)
		if !isFrame || !strings.HasPrefix(rest[0].Message, "Script '") {
			break
		}
		stack = append(stack, frame)
	}
	return stack, rest
}

// scriptEntries returns the entries that scripts logged, each with its level.
func (l *Locator) scriptEntries(text string) (kept []event.Log) {
	entries := l.splitEntries(text)
	for i, entry := range entries {
		if entry.Level == event.LevelPrint {
			_, raised := l.cutPrefixes(entry.Message)
			switch {
			case strings.HasPrefix(entry.Message, "Infinite yield possible on "):
				entry.Level = event.LevelWarn
			case raised != nil || i+1 < len(entries) && entries[i+1].Message == stackBegin:
				entry.Level = event.LevelError
			}
		}
		if entry.Level != "" {
			kept = append(kept, entry)
		}
	}
	return kept
}

// splitEntries strips what the window or the log file wrote around each message.
// Entries from the engine's own channels get no level.
func (l *Locator) splitEntries(text string) []event.Log {
	var entries []event.Log
	var lines [][]string // of each entry
	stamped := false     // whether a line with no stamp continues the entry before it
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		entry := event.Log{Level: event.LevelPrint, Side: event.Edit, Message: line}
		if match := logFileLine().FindStringSubmatch(line); match != nil {
			entry.Time, _ = strconv.ParseFloat(match[1], 64)
			entry.Message = line[len(match[0]):]
			entry.Level = scriptLevels[match[2]]
			if entry.Level != "" && match[3] != "" {
				entry.Level = labelLevels[match[3]]
			}
			stamped = true
		} else if stamp := outputTime().FindString(line); stamp != "" {
			entry.Message = line[len(stamp):]
			stamped = true
		} else if stamped {
			lines[len(lines)-1] = append(lines[len(lines)-1], line)
			continue
		} else if strings.TrimSpace(line) == "" {
			continue
		} else {
			entry.Message = strings.TrimSpace(line)
		}
		entries = append(entries, entry)
		lines = append(lines, []string{entry.Message})
	}
	for i := range entries {
		entries[i].Message = strings.Join(lines[i], "\n")
		l.cutOrigin(&entries[i])
	}
	return entries
}

// cutOrigin moves the window's `  -  Server - Name:line` into the entry's fields.
func (l *Locator) cutOrigin(entry *event.Log) {
	match := outputOrigin().FindStringSubmatch(entry.Message)
	if match == nil {
		return
	}
	entry.Message = strings.TrimSuffix(entry.Message, match[0])
	if side, ok := outputSides[match[1]]; ok {
		entry.Side = side
	}
	if scripts := l.index().byName[match[2]]; len(scripts) == 1 && scripts[0].file != "" {
		entry.File = scripts[0].file
		entry.Line, _ = strconv.Atoi(match[3])
	}
}
