package simstudio

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// repeatFrames is how many frames after its own log a line reaches the others.
const repeatFrames = 3

type logFunc = func(level engine.Level, message string, context vm.Value)

// sharedLog repeats each line of a DataModel in the logs of the others in its process:
// edit, and a solo test's server and client.
type sharedLog struct {
	sides   []*engine.Side
	own     map[*engine.Side]logFunc // takes a line, and repeats it nowhere
	waiting []repeat
}

type repeat struct {
	due     int64 // a frame
	to      *engine.Side
	level   engine.Level
	message string
}

// shareLog is a step in the setting up of every side, so it precedes the side's first line.
func shareLog(side *engine.Side) {
	s := studioOf(side.Game)
	if s.options.SeparateLogs || s.test != nil && s.test.multiplayer {
		return
	}
	log := &s.logs
	own := side.OnLog
	log.sides = append(log.sides, side)
	engine.Put(&log.own, side, own)
	side.OnLog = func(level engine.Level, message string, context vm.Value) {
		own(level, message, context)
		for _, other := range log.sides {
			if other != side {
				log.waiting = append(log.waiting, repeat{side.World.Frames() + repeatFrames, other, level, message})
			}
		}
	}
}

// deliver repeats the lines that are due by a frame.
func (l *sharedLog) deliver(frame int64) {
	for len(l.waiting) > 0 && l.waiting[0].due <= frame {
		line := l.waiting[0]
		l.waiting = l.waiting[1:]
		if !line.to.Closed() {
			l.own[line.to](line.level, line.message, vm.Nil)
		}
	}
}

// endTest gives edit the test's last lines, and forgets the test's sides.
func (l *sharedLog) endTest(frame int64) {
	l.deliver(frame + repeatFrames)
	for len(l.sides) > 1 {
		delete(l.own, l.sides[1])
		l.sides = append(l.sides[:1], l.sides[2:]...)
	}
}
