package core

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineShutdown(c *engine.Catalog) {
	c.Define("DataModel", engine.Model{Members: engine.Members{
		"BindToClose": member.Limited(member.Action(bindToClose), "a run of specs never shuts down"),
		"JobId":       member.Computed(func(i *engine.Instance) any { return i.Side().JobID() }),
	}})
}

// closeCallbacks is the state of a DataModel.
type closeCallbacks []*engine.Callback

func (callbacks *closeCallbacks) Trace(m *vm.Marker) {
	for _, callback := range *callbacks {
		callback.Trace(m)
	}
}

// closingBegan is a state that a DataModel has from the start of its shutdown.
type closingBegan struct{}

// IsClosing reports whether a server's shutdown has begun.
func IsClosing(server *engine.Side) bool { return engine.FindState[closingBegan](server.Game) != nil }

func bindToClose(c engine.Call) {
	member.OnlyOnServer(c, "BindToClose can only be called on the server.")
	if IsClosing(c.Self.Side()) {
		c.World.Fail("BindToClose failed because the model is already being closed.")
	}
	callbacks := engine.StateOf[closeCallbacks](c.Self)
	*callbacks = append(*callbacks, c.Callback(1))
}

// Closing is the callbacks of BindToClose, running side by side.
type Closing struct {
	world *engine.World
	jobs  []*engine.Job
}

// BeginClosing starts what scripts gave to BindToClose.
func BeginClosing(server *engine.Side) *Closing {
	closing := &Closing{world: server.World}
	engine.StateOf[closingBegan](server.Game)
	callbacks := engine.StateOf[closeCallbacks](server.Game)
	reason := server.World.ToLuau(member.EnumItem("CloseReason", "DeveloperShutdown"))
	for _, callback := range *callbacks {
		closing.jobs = append(closing.jobs, callback.Start(func([]vm.Value) {}, reason))
	}
	server.World.Drain()
	return closing
}

// Unfinished returns where each callback that has not returned is waiting.
func (closing *Closing) Unfinished() (stacks [][]vm.Frame) {
	for _, job := range closing.jobs {
		if thread := job.Thread(); thread != nil && thread.Status() != vm.Dead && !engine.ContextOf(thread).Stopped() {
			stacks = append(stacks, closing.world.WaitingAt(thread))
		}
	}
	return stacks
}
