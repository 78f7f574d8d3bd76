package member

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Clamped is a float32 property that keeps what it is given within a range.
func Clamped(name string, least, most float32) engine.Behaviour {
	return engine.Behaviour{Set: func(i *engine.Instance, v any) { i.Set(name, min(max(v.(float32), least), most)) }}
}

// Unmeasured is a read-only property that the simulator has no value for. Reading it gives a fixed one, and the run's summary names it.
func Unmeasured(fullName string, fixed any) engine.Behaviour {
	return AsInert(Computed(func(i *engine.Instance) any {
		i.World().NoteInert(fullName)
		return fixed
	}), fmt.Sprint("always ", fixed))
}

// BrickColorOf is a BrickColor property that shows and sets a Color3 one.
func BrickColorOf(color string) engine.Behaviour {
	return engine.Behaviour{
		Get: func(i *engine.Instance) any { return value.NearestBrickColor(engine.Get[value.Color3](i, color)) },
		Set: func(i *engine.Instance, v any) { i.Assign(color, v.(value.BrickColor).Color3()) },
	}
}
