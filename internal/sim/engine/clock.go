package engine

import (
	"math"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Ticks is virtual time. It is whole, so that sixty frames are exactly a second.
type Ticks int64

const (
	// Frame is the length of an ordinary frame.
	Frame  Ticks = 1_000_000
	second       = 60 * Frame
	// never is past any time that a world can reach, with room to add to it.
	never Ticks = math.MaxInt64 / 4
	// readCost is how far each read moves the precise clocks: one microsecond.
	readCost = second / 1_000_000
	// epoch is the Unix time at which every world starts: 2026-01-01, 00:00 UTC.
	epoch = 1_767_225_600
)

// TicksOf converts a duration in seconds. A negative one, or NaN, is zero.
func TicksOf(seconds float64) Ticks {
	if !(seconds > 0) {
		return 0
	}
	return Ticks(math.Round(min(seconds*float64(second), float64(never))))
}

// Seconds converts the time to seconds.
func (t Ticks) Seconds() float64 { return float64(t) / float64(second) }

type clock struct {
	now Ticks
	// drift is what reading has added to the precise clocks. Libraries compare
	// two reads in one frame, and some spin until a time has passed.
	drift  Ticks
	frames int64
	// began is zero unless the world runs on real time.
	began time.Time
}

// Now returns the time of the current frame.
func (c *clock) Now() Ticks { return c.now }

// Skip moves the clocks on with no frame. What falls due meanwhile runs in the next one.
func (c *clock) Skip(length Ticks) { c.now = min(c.now+length, never/2) }

// Frames returns how many frames have begun.
func (c *clock) Frames() int64 { return c.frames }

// ReadClock returns the seconds since the world began, a little more at each call.
func (c *clock) ReadClock() float64 {
	if !c.began.IsZero() {
		return time.Since(c.began).Seconds()
	}
	c.drift += readCost
	return (c.now + c.drift).Seconds()
}

// ReadUnix is ReadClock counted from 1970.
func (c *clock) ReadUnix() float64 {
	if !c.began.IsZero() {
		return float64(time.Now().UnixMicro()) / 1e6
	}
	return epoch + c.ReadClock()
}

// Date returns the virtual date, and moves no clock.
func (c *clock) Date() time.Time {
	if !c.began.IsZero() {
		return time.Now().UTC()
	}
	elapsed := c.now + c.drift
	return time.Unix(epoch+int64(elapsed/second), int64(elapsed%second)*int64(time.Second)/int64(second)).UTC()
}

// GameTime returns the seconds since the server started or the client joined. In Edit no game runs, so it is zero.
func (s *Side) GameTime() float64 {
	if s.Role == Edit {
		return 0
	}
	return (s.World.now - s.began).Seconds()
}

// gameTime is the global time, which a client takes from its server when the server has authority.
func gameTime(t *vm.Thread) vm.Result {
	side := ContextOf(t).Side
	if side.Role == Client && Get[value.EnumItem](side.Server.Service("Workspace"), "AuthorityMode").Name == "Server" {
		side = side.Server
	}
	return t.Return(vm.Number(side.GameTime()))
}

// processStart is when Roblox itself started for this side. A world on real time is one Studio, which runs all its sides.
func (s *Side) processStart() Ticks {
	if s.World.Options.RealTime {
		return 0
	}
	return s.began
}

func elapsedTime(t *vm.Thread) vm.Result {
	side := ContextOf(t).Side
	return t.Return(vm.Number(side.World.ReadClock() - side.processStart().Seconds()))
}
