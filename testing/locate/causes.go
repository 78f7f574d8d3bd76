package locate

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/testing/event"
)

// RequireFailed is all that Roblox tells a script whose module raised an error.
const RequireFailed = "Requested module experienced an error while loading"

// Causes finds the real error behind RequireFailed. Roblox logs that error once,
// when the module first runs, and gives only the generic text from then on, so
// one Causes must see all of a side's errors, in order.
type Causes struct {
	locator *Locator
	failed  map[string]*failure // the latest, by the module's name
	last    *failure            // the previous error, if it may have ended a module
	count   int
}

// failure is an error whose thread began in a module.
type failure struct {
	err    event.Error
	module string // its file
	order  int
}

// Causes starts following the errors of one side of one run.
func (l *Locator) Causes() *Causes {
	return &Causes{locator: l, failed: map[string]*failure{}}
}

// Error locates an error of the console. RequireFailed is replaced by the message, location and frames of its cause.
func (c *Causes) Error(e callstack.Error) event.Error {
	located := c.withCause(e)
	c.remember(located)
	return located
}

// Caught is Error for an error that code caught, which therefore explains no later one.
func (c *Causes) Caught(e callstack.Error) event.Error {
	if !strings.HasSuffix(e.Message, RequireFailed) {
		return c.locator.Error(e)
	}
	if e.Cause != nil {
		e.Message = RequireFailed // only the cause is shown
	}
	return c.withCause(e)
}

func (c *Causes) withCause(e callstack.Error) event.Error {
	located := c.locator.Error(e)
	if !strings.Contains(located.Message, RequireFailed) {
		return located
	}
	var cause event.Error
	if e.Cause != nil {
		cause = c.locator.Error(*e.Cause)
	} else if logged := c.loggedCause(located); logged != nil {
		cause = logged.err
	} else {
		return located
	}
	located.Message = strings.Replace(located.Message, RequireFailed, cause.Message, 1)
	located.Stack = slices.Concat(cause.Stack[:min(len(cause.Stack), maxCarriedFrames)], located.Stack)
	origin := event.Frame{File: cause.File, Line: cause.Line, Alternatives: cause.Alternatives}
	origin.Dependency = IsDependency(origin.File, c.locator.options.Dependencies)
	blame(&located, slices.Concat([]event.Frame{origin}, located.Stack))
	return located
}

// remember notes an error as the failure of the module at the bottom of its
// stack: each module loads on a thread of its own.
func (c *Causes) remember(located event.Error) {
	c.last = nil
	if len(located.Stack) == 0 || strings.Contains(located.Message, RequireFailed) {
		return
	}
	bottom := located.Stack[len(located.Stack)-1]
	s := c.locator.index().inFile(bottom.File)
	if bottom.File != "" && (s == nil || s.instance.Class != "ModuleScript") {
		return
	}
	c.count++
	c.last = &failure{located, bottom.File, c.count}
	if bottom.File != "" {
		c.failed[s.instance.Name] = c.last
	}
}

// loggedCause prefers a failed module that the requiring line names, since the
// module may have failed long ago. Otherwise the cause was logged just before.
func (c *Causes) loggedCause(located event.Error) *failure {
	var named *failure
	if len(located.Stack) > 0 {
		at := located.Stack[0]
		code := c.locator.index().sourceLine(at.File, at.Line)
		for name, f := range c.failed {
			if f.module != at.File && containsWord(code, name) && (named == nil || f.order > named.order) {
				named = f
			}
		}
	}
	if named != nil {
		return named
	}
	return c.last
}

func containsWord(text, word string) bool {
	for at := range len(text) {
		end := at + len(word)
		if strings.HasPrefix(text[at:], word) && (at == 0 || !isWordByte(text[at-1])) && (end == len(text) || !isWordByte(text[end])) {
			return true
		}
	}
	return false
}
