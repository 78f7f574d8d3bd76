package core

import (
	"container/list"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineDebris(c *engine.Catalog) {
	c.Define("Debris", engine.Model{Members: engine.Members{
		"AddItem":  member.Action(addDebris),
		"MaxItems": {Get: member.Constant(maxDebris).Get, Set: func(*engine.Instance, any) {}},
	}})
}

const (
	maxDebris             = 1000
	defaultDebrisLifetime = 10 // seconds
)

// debris is the state of the service: for each item, oldest first, the function that destroys it.
type debris struct{ list.List }

func addDebris(c engine.Call) {
	item := c.OptInstance(1)
	lifetime := c.OptNumber(2, defaultDebrisLifetime)
	waiting := engine.StateOf[debris](c.Self)
	if item == nil {
		return
	}
	var entry *list.Element
	var timer *engine.Timer
	destroy := func() {
		waiting.Remove(entry)
		timer.Cancel()
		if !item.Locked() {
			item.Destroy()
		}
	}
	entry = waiting.PushBack(destroy)
	timer = c.World.After(engine.TicksOf(lifetime), destroy, item.Value())
	if waiting.Len() > maxDebris {
		waiting.Front().Value.(func())()
	}
}
