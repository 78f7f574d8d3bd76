package physics

import "github.com/rbxls/rbxls/internal/sim/geometry"

// The speeds and the acceleration below which a body may sleep are Roblox's.
const (
	sleepSpeed        = 0.33
	sleepRimSpeed     = 0.42
	sleepAcceleration = 0.24
	sleepDelay        = 0.5
)

// Awake reports whether steps move the body.
func (b *Body) Awake() bool { return b.awake }

// Wake wakes the body, and those that it fell asleep with.
func (b *Body) Wake() {
	b.wakeAlone()
	sleepers := b.sleepers
	for _, other := range sleepers {
		other.sleepers = nil
		other.wakeAlone()
	}
}

func (b *Body) wakeAlone() {
	b.stillFor = 0
	if b.world == nil || b.awake {
		return
	}
	b.awake = true
	b.world.awakeCount++
	if !b.listed {
		b.listed = true
		b.world.awake = append(b.world.awake, b)
	}
}

// Sleep stops the body until something wakes it.
func (b *Body) Sleep() {
	b.velocity, b.spin = Vec{}, Vec{}
	if b.awake {
		b.awake = false
		b.world.awakeCount--
		b.world.reindex(b, 0)
	}
}

// WakeWithin wakes the bodies in some bounds, or beside them.
func (w *World) WakeWithin(bounds geometry.Bounds) {
	w.index.Near(bounds, func(b *Body) {
		if b.swept.Meets(&bounds) {
			b.Wake()
		}
	})
}

// AwakeCount returns how many bodies are awake.
func (w *World) AwakeCount() int { return w.awakeCount }

// settle counts a step towards sleep, and reports whether the body is ready for it.
func (b *Body) settle(seconds float64) bool {
	b.drift = b.drift.Add(b.moved)
	slow := b.velocity.Length() < sleepSpeed && b.spin.Length()*b.radius < sleepRimSpeed
	if !slow || b.drift.Length() > sleepAcceleration*sleepDelay*sleepDelay/2 {
		b.stillFor, b.drift = 0, Vec{}
		return false
	}
	b.stillFor += seconds
	return b.stillFor >= sleepDelay
}
