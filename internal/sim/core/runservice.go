package core

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineRunService(c *engine.Catalog) {
	roleIs := func(roles ...engine.Role) engine.Behaviour {
		return member.Query(func(c engine.Call) any { return slices.Contains(roles, c.Self.Side().Role) })
	}
	c.Define("RunService", engine.Model{Members: engine.Members{
		"IsServer":             roleIs(engine.Server, engine.Edit),
		"IsClient":             roleIs(engine.Client, engine.Edit),
		"IsRunning":            roleIs(engine.Server, engine.Client),
		"IsEdit":               roleIs(engine.Edit),
		"IsStudio":             member.Query(func(c engine.Call) any { return !c.World.Options.Published }),
		"FrameNumber":          member.Computed(func(i *engine.Instance) any { return i.World().Frames() }),
		"RenderStepped":        renderEvent("RenderStepped"),
		"PreRender":            renderEvent("PreRender"),
		"BindToRenderStep":     member.Action(bindToRenderStep),
		"UnbindFromRenderStep": member.Action(unbindFromRenderStep),
	}.With(member.Modelled, "PreAnimation", "PreSimulation", "Stepped", "PostSimulation", "Heartbeat")})
}

func renderEvent(name string) engine.Behaviour {
	return engine.Behaviour{Listen: func(i *engine.Instance, _ bool) {
		if i.Side().Role == engine.Server {
			i.World().Fail("%s event can only be used from local scripts", name)
		}
	}}
}

// SetUpFrameEvents adds the frame tasks that fire RunService's events.
func SetUpFrameEvents(side *engine.Side) {
	service := side.Service("RunService")
	fire := func(phase engine.Phase, event string) {
		signal := service.Event(event)
		side.EachFrame(phase, engine.FrameTask{Signal: signal, Run: func(seconds float64) { signal.Fire(vm.Number(seconds)) }})
	}
	if side.Role != engine.Server {
		steps := engine.StateOf[renderSteps](service)
		steps.task = side.EachFrameOnceWoken(engine.PreRender, engine.FrameTask{Busy: steps.any, Run: steps.run})
		fire(engine.PreRender, "PreRender")
		fire(engine.PreRender, "RenderStepped")
	}
	if side.Role != engine.Edit {
		stepped := service.Event("Stepped")
		fire(engine.PreAnimation, "PreAnimation")
		fire(engine.PreSimulation, "PreSimulation")
		side.EachFrame(engine.PreSimulation, engine.FrameTask{Signal: stepped, Run: func(seconds float64) {
			stepped.Fire(vm.Number(side.GameTime()), vm.Number(seconds))
		}})
		fire(engine.PostSimulation, "PostSimulation")
	}
	fire(engine.Heartbeat, "Heartbeat")
}

type renderStep struct {
	name     string
	priority float64
	callback *engine.Callback
	unbound  bool
}

type renderSteps struct {
	// list is in order of priority. It is replaced, never changed in place, since a step may bind another.
	list []*renderStep
	task engine.Sleeper
}

func (steps *renderSteps) Trace(m *vm.Marker) {
	for _, step := range steps.list {
		step.callback.Trace(m)
	}
}

func (step *renderStep) live() bool { return !step.unbound && !step.callback.Context.Stopped() }

func (steps *renderSteps) any() bool { return slices.ContainsFunc(steps.list, (*renderStep).live) }

func (steps *renderSteps) run(seconds float64) {
	for _, step := range steps.list {
		if step.live() {
			step.callback.Context.Spawn(step.callback.Function, vm.Number(seconds))
		}
	}
}

func bindToRenderStep(c engine.Call) {
	steps := engine.StateOf[renderSteps](c.Self)
	steps.list = append(slices.Clip(steps.list), &renderStep{name: c.Text(1), priority: c.Number(2), callback: c.Callback(3)})
	slices.SortStableFunc(steps.list, func(a, b *renderStep) int { return cmp.Compare(a.priority, b.priority) })
	steps.task.Wake()
}

func unbindFromRenderStep(c engine.Call) {
	steps := engine.StateOf[renderSteps](c.Self)
	name := c.Text(1)
	steps.list = slices.DeleteFunc(slices.Clone(steps.list), func(step *renderStep) bool {
		step.unbound = step.name == name
		return !step.live()
	})
}
