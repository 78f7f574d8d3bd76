package locate

import (
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	stackBegin = "Stack Begin"
	stackEnd   = "Stack End"
)

// Console locates one side's console, where each line of a stack is an entry
// of its own after the error or warning that it belongs to.
type Console struct {
	causes  *Causes
	emit    func(event.Log)
	held    *event.Log // waiting to see whether a stack follows
	stack   callstack.Stack
	inStack bool
}

// Console returns a Console that hands each finished entry to emit.
func (l *Locator) Console(emit func(event.Log)) *Console {
	return &Console{causes: l.Causes(), emit: emit}
}

// Add takes the next entry. An error or a warning is held until its stack has
// ended, another entry comes, or Flush is called.
func (c *Console) Add(entry event.Log) {
	frame, isFrame := callstack.ParseFrame(entry.Message)
	switch {
	case c.held != nil && !c.inStack && entry.Message == stackBegin:
		c.inStack = true
	case c.inStack && entry.Message == stackEnd:
		c.Flush()
	case c.inStack && isFrame && strings.HasPrefix(entry.Message, "Script '"):
		c.stack = append(c.stack, frame)
	default:
		c.Flush()
		if entry.Level == event.LevelError || entry.Level == event.LevelWarn {
			c.held = &entry
			return
		}
		entry.Message = c.causes.locator.Rewrite(callstack.Error{Message: entry.Message})
		c.emit(entry)
	}
}

// Flush emits the entry that is being held, if any.
func (c *Console) Flush() {
	if c.held == nil {
		return
	}
	entry := *c.held
	locate := c.causes.locator.Error
	if entry.Level == event.LevelError {
		locate = c.causes.Error
	}
	located := locate(callstack.Error{Message: entry.Message, Stack: c.stack})
	entry.Message = located.Message
	entry.Stack = located.Stack
	if located.File != "" {
		entry.File, entry.Line = located.File, located.Line
	}
	c.held = nil
	c.stack = nil
	c.inStack = false
	c.emit(entry)
}
