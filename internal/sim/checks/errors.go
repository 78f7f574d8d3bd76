package checks

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/promise"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

type errorState struct {
	// unsupported has the message of each unsupported call so far.
	unsupported map[string]bool
	// lastError is for a RemoteFunction's error, which is raised again in its caller.
	lastError map[engine.Role]string
	// scriptFailed is set once a script has ended in an error that was not put down to tampering.
	scriptFailed bool
}

const requireFailed = "Requested module experienced an error while loading"

var (
	// raisedAt matches the position that Luau puts in front of a message.
	raisedAt = regexp.MustCompile(`^([^\n]+?):(\d+):`)
	// rateLimit matches what Roblox says to too many requests.
	rateLimit = regexp.MustCompile(`(?i)throttled|too many|queue (exhausted|was full)|rate limit|exceeded limit`)
	digits    = regexp.MustCompile(`\d+`)
)

func (c *Checker) logged(side *engine.Side, logged engine.Logged, from origin) {
	isRejection := logged.Level == engine.LevelWarn && promise.IsUnhandled(logged.Message)
	if logged.Kind != "" || logged.Level != engine.LevelError && !isRejection {
		return
	}
	text, line := logged.Message, side.Line(engine.LevelError, logged.Message, logged.Stack)
	if isRejection {
		text, line.Frames = promise.Reason(text, line.Frames)
		line.Message = text
		logged.Stack = nil // it is the library's
	}
	where, isInScript := errorLocation(text, line, logged.Stack)
	repeats := c.repeatsEarlierError(side, text)
	engine.Put(&c.lastError, side.Role, text)
	c.scriptFailed = c.scriptFailed || !from.tampered && !c.finishing

	switch {
	case repeats, c.isUnsupported(text):
	case from.tampered && (!isInScript || isExpectedOfTampering(side, logged, from)):
	case from.tampered:
		c.add(HandlerCrash, Warning, where, line)
	case isInScript || isRejection || engine.IsBareError(logged.Stack):
		c.add(ScriptError, Error, where, line)
	default:
		c.add(ScriptError, Warning, where, line)
	}
}

// errorLocation prefers the position in the text, since code may catch an error and raise it again elsewhere.
func errorLocation(text string, line engine.Log, stack []vm.Frame) (where string, isInScript bool) {
	if match := raisedAt.FindStringSubmatch(text); match != nil {
		for _, frame := range line.Scripts {
			if frame.Chunk == match[1] {
				number, _ := strconv.Atoi(match[2]) // the pattern matches only digits
				return location{cmp.Or(frame.Script.File, frame.Script.Name, frame.Chunk), number}.String(), true
			}
		}
	}
	if at := locationOf(stack); at != (location{}) {
		return at.String(), true
	}
	return digits.ReplaceAllString(text, "N"), false
}

func (c *Checker) isUnsupported(text string) bool {
	for message := range c.unsupported {
		if strings.Contains(text, message) {
			return true
		}
	}
	return false
}

// repeatsEarlierError reports whether an error only passes on one that has been judged.
func (c *Checker) repeatsEarlierError(side *engine.Side, text string) bool {
	other := engine.Server
	if side.Role == engine.Server {
		other = engine.Client
	}
	return text == c.lastError[other] || len(c.lastError) > 0 && strings.HasSuffix(text, requireFailed)
}

// isExpectedOfTampering reports whether an error is the game's refusal, Roblox's rate limit, or harm to the tampering player alone.
func isExpectedOfTampering(side *engine.Side, logged engine.Logged, from origin) bool {
	isRefusal := len(logged.Stack) > 0 && logged.Stack[0].Native && (logged.Stack[0].Name == "error" || logged.Stack[0].Name == "assert")
	return isRefusal || rateLimit.MatchString(logged.Message) || side.Role == engine.Client && visitOf(side) == from.visit
}

// aborted keys a spin by its function, since the line at which it is stopped is chance.
func (c *Checker) aborted(side *engine.Side, failure *vm.Failure) {
	var where location
	for _, frame := range failure.Stack {
		if frame.Script != nil {
			where = locationAt(vm.Describe(frame.Function))
		}
	}
	if where != (location{}) {
		c.add(Spin, Error, where.String(), side.Line(engine.LevelError, failure.Error(), failure.Stack))
	}
}
