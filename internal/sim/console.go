package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/promise"
	"github.com/rbxls/rbxls/internal/sim/allow"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// maxCaughtPerFrame bounds the record of a loop that catches an unsupported call.
const maxCaughtPerFrame = 100

// Console is the console of a playtest or a scenario. It marks each error that an
// unsupported call raised, and adds a warning for each such call that the game caught.
type Console struct {
	// Errors counts the errors so far, unhandled Promise rejections among them.
	Errors int
	// Quiet leaves out all but errors and warnings.
	Quiet bool

	world *engine.World
	write func(engine.Log)
	// unsupported holds this frame's calls that no error has reported.
	unsupported []engine.Log
	// runtime starts the chunk names of rbxls's own code, which tries members without the game having asked.
	runtime string
}

// NewWorldWithConsole is NewWorld, with a Console in front of options.Log.
func NewWorldWithConsole(options engine.Options) (*engine.World, *Console) {
	c := &Console{write: options.Log}
	options.Log = c.log
	c.world = NewWorld(options)
	c.world.OnUnsupported = c.noteUnsupported
	return c.world, c
}

func (c *Console) log(line engine.Log) {
	switch {
	case line.Level == engine.LevelError:
		c.Errors++
		for at, call := range slices.Backward(c.unsupported) {
			if strings.Contains(line.Message, call.Message) {
				c.unsupported = slices.Delete(c.unsupported, at, at+1)
				line.Kind = engine.KindUnsupported
				break
			}
		}
	case line.Level == engine.LevelWarn:
		if promise.IsUnhandled(line.Message) {
			c.Errors++
		}
	case c.Quiet:
		return
	}
	c.write(line)
}

func (c *Console) noteUnsupported(call engine.Log) {
	isOurs := c.runtime != "" && len(call.Frames) > 0 && strings.HasPrefix(call.Frames[0].Chunk, c.runtime)
	if !isOurs && len(c.unsupported) < maxCaughtPerFrame {
		call.Kind = engine.KindUnsupported
		c.unsupported = append(c.unsupported, call)
	}
}

// EndFrame warns of the unsupported calls that have raised no error, since the game caught them.
func (c *Console) EndFrame() {
	for _, call := range c.unsupported {
		c.write(call)
	}
	c.unsupported = nil
}

// EndlessWaits returns a line for each WaitForChild that still waits and is not allowed. One that
// has had Roblox's warning is an error. One that has only just begun may well end, and is left out.
func (c *Console) EndlessWaits() (lines []engine.Log) {
	w := c.world
	tooYoung := min(engine.TicksOf(1), w.Now()/2)
	for _, wait := range w.OpenWaits() {
		if w.Now()-wait.Since < tooYoung || w.Options.Allow.Has(allow.Wait(wait.Name)) {
			continue
		}
		level := engine.LevelWarn
		if wait.Warned {
			level = engine.LevelError
		}
		message := EndlessWait(wait.Parent.FullName(), wait.Name) + "\n" + c.likelyFix(wait) + "\n" + HowToAllowWait(wait.Name)
		line := wait.Parent.Side().Line(level, message, wait.Stack)
		line.Kind = engine.KindAdvice
		lines = append(lines, line)
	}
	return lines
}

// EndlessWait is the message for a WaitForChild that was still waiting when the game ended.
func EndlessWait(parent, child string) string {
	return fmt.Sprintf("WaitForChild never ended: %s has no child named %q.", parent, child)
}

// HowToAllowWait is the advice that goes with EndlessWait.
func HowToAllowWait(child string) string {
	return fmt.Sprintf("If it is meant to come later, add %q to allow in rbxls.toml.", allow.Wait(child))
}

func (c *Console) likelyFix(wait engine.OpenWait) string {
	const snapshot = "If it exists only in your place in Studio, run `rbxls snapshot`, and simulated runs will have it."
	for _, child := range wait.Parent.Children() {
		if strings.EqualFold(child.Name(), wait.Name) {
			return fmt.Sprintf("Did you mean %q? %s", child.Name(), snapshot)
		}
	}
	if wait.Parent.IsServerOnly() && wait.Parent.Side().Role == engine.Client {
		return "Clients see nothing in there. Move it to ReplicatedStorage."
	}
	if c.Errors > 0 {
		return "An error above may have stopped the script that makes it. " + snapshot
	}
	return snapshot
}
