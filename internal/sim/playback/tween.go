package playback

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineTweens(c *engine.Catalog) {
	c.Define("TweenService", engine.Model{Members: engine.Members{
		"Create": member.Query(createTween),
		"GetValue": member.Query(func(c engine.Call) any {
			return float32(ease(c.Number(1), member.ItemArg(c, 2, "EasingStyle", ""), member.ItemArg(c, 3, "EasingDirection", "")))
		}),
		"SmoothDamp": member.Limited(member.Tuple(smoothDamp), "not for a CFrame"),
	}})
	control := func(run func(*tween)) engine.Behaviour {
		return member.Action(func(c engine.Call) {
			if t := engine.FindState[tween](c.Self); t != nil {
				run(t)
			}
		})
	}
	c.Define("TweenBase", engine.Model{Members: engine.Members{
		"PlaybackState": member.Computed(func(i *engine.Instance) any {
			if t := engine.FindState[tween](i); t != nil {
				return member.EnumItem("PlaybackState", t.state)
			}
			return member.EnumItem("PlaybackState", "Begin")
		}),
		"Play":      control((*tween).play),
		"Pause":     control((*tween).pause),
		"Cancel":    control(func(t *tween) { t.end("Cancelled") }),
		"Completed": member.Modelled,
	}})
	c.Define("Tween", engine.Model{Members: member.WithStored(engine.Members{}, "Instance", "TweenInfo")})
}

// SetUpTweens adds the frame task that moves tweens.
func SetUpTweens(side *engine.Side) {
	running := tweensOf(side)
	running.task = side.EachFrameOnceWoken(engine.PreAnimation, engine.FrameTask{
		Busy: func() bool { return len(running.list) > 0 },
		Run:  func(seconds float64) { running.step(side, engine.TicksOf(seconds)) },
	})
}

// tween is the state of a Tween.
type tween struct {
	self, target *engine.Instance
	info         datatype.TweenInfo
	goals        []tweenGoal
	state        string // an item of Enum.PlaybackState
	elapsed      engine.Ticks
	listed       bool
	// callback is that of GuiObject:TweenPosition and its like.
	callback *engine.Callback
}

type tweenGoal struct {
	property *api.Member
	from, to any // from is read when the motion starts
}

func (t *tween) Trace(m *vm.Marker) {
	if t.callback != nil {
		t.callback.Trace(m)
	}
}

// runningTweens is the state of TweenService.
type runningTweens struct {
	list []*tween // oldest first; those that have stopped leave at the next frame
	task engine.Sleeper
	// tweenOf holds the tween that last claimed each property.
	tweenOf map[tweenedProperty]*tween
}

type tweenedProperty struct {
	target *engine.Instance
	name   string
}

func tweensOf(side *engine.Side) *runningTweens {
	return engine.StateOf[runningTweens](side.Service("TweenService"))
}

func (running *runningTweens) Trace(m *vm.Marker) {
	for _, t := range running.list {
		m.Mark(t.self.Value())
	}
}

func (running *runningTweens) step(side *engine.Side, length engine.Ticks) {
	// A setter that raises ends its own tween, and the others go on.
	for next, count := 0, len(running.list); next < count && !side.World.Halted(); {
		first := next
		failed := (*tween)(nil)
		side.Guard(func(*vm.Thread) {
			for next < count {
				failed = running.list[next]
				next++
				failed.advance(length)
			}
			failed = nil
		})
		if failed != nil {
			failed.end("Cancelled")
		} else if next == first {
			break
		}
	}
	running.list = slices.DeleteFunc(running.list, func(t *tween) bool {
		t.listed = t.moving()
		return !t.listed
	})
}

func createTween(c engine.Call) any {
	target := c.Instance(1)
	info := member.DataArg[datatype.TweenInfo](c, 2, "TweenInfo")
	properties := member.TableArg(c, 3, "Dictionary")
	var goals []tweenGoal
	for key, v := range properties.All {
		name, _ := key.ToText()
		property := target.Class().Member(name)
		if property == nil || property.Kind != api.Property || property.NotScriptable {
			c.World.Fail("TweenService:Create no property named '%s' for object '%s'", name, target.Name())
		}
		to, ok := c.World.Types.Coerce(v, property.Type)
		switch {
		case property.ReadOnly || property.Write > c.Context().Security || property.Type.Kind == api.Object || ok && interpolate(to, to, 0) == nil:
			c.World.Fail("TweenService:Create property named '%s' on object '%s' is not a data type that can be tweened", name, target.Name())
		case !ok || property.Type.Kind == api.Bool && v.Kind() != vm.KindBoolean:
			c.World.Fail("TweenService:Create property named '%s' cannot be tweened due to type mismatch (property is a '%s', but given type is '%s')",
				name, property.Type.Name, c.World.VM.TypeName(v))
		}
		target.Read(name) // it raises here, at the script's line, if the property is unsupported
		goals = append(goals, tweenGoal{property: property, to: to})
	}
	return newTween(target, info, goals).self
}

func newTween(target *engine.Instance, info datatype.TweenInfo, goals []tweenGoal) *tween {
	self := member.NewRecord(target.Side(), "Tween", "Instance", target, "TweenInfo", info)
	t := engine.StateOf[tween](self)
	*t = tween{self: self, target: target, info: info, goals: goals, state: "Begin"}
	return t
}

func (t *tween) moving() bool { return t != nil && (t.state == "Playing" || t.state == "Delayed") }

func (t *tween) claim(goal tweenGoal) tweenedProperty {
	return tweenedProperty{t.target, cmp.Or(goal.property.AliasOf, goal.property.Name)}
}

func (t *tween) setState(state string) {
	if state == t.state {
		return
	}
	t.state = state
	if !t.moving() {
		tweenOf := tweensOf(t.self.Side()).tweenOf
		for _, goal := range t.goals {
			if tweenOf[t.claim(goal)] == t {
				delete(tweenOf, t.claim(goal))
			}
		}
	}
	t.self.Changed("PlaybackState")
}

func (t *tween) play() {
	if t.moving() {
		return
	}
	running := tweensOf(t.self.Side())
	var rivals []*tween
	for n, goal := range t.goals {
		rivals = append(rivals, running.tweenOf[t.claim(goal)])
		engine.Put(&running.tweenOf, t.claim(goal), t)
		if t.state != "Paused" {
			t.goals[n].from = nil
		}
	}
	if t.state != "Paused" {
		t.elapsed = 0
	}
	if !t.listed {
		t.listed = true
		running.list = append(running.list, t)
		running.task.Wake()
	}
	if t.elapsed < roundedTicks(t.info.DelayTime) {
		t.setState("Delayed")
	} else {
		t.setState("Playing")
	}
	for _, rival := range rivals {
		if rival != t && rival.moving() {
			rival.end("Cancelled")
		}
	}
}

func (t *tween) pause() {
	if t.state == "Playing" {
		t.setState("Paused")
	}
}

func (t *tween) end(state string) {
	if !t.moving() && t.state != "Paused" {
		return
	}
	t.setState(state)
	member.Emit(t.self, "Completed", member.EnumItem("PlaybackState", state))
	if t.callback != nil {
		status := map[string]string{"Completed": "Completed", "Cancelled": "Canceled"}[state]
		t.callback.Context.Spawn(t.callback.Function, t.self.World().ToLuau(member.EnumItem("TweenStatus", status)))
	}
}

// roundedTicks drops a float32's noise, so that a tenth of a second is exactly six frames.
func roundedTicks(seconds float32) engine.Ticks {
	const grain = engine.Frame / 1000
	return (engine.TicksOf(float64(seconds)) + grain/2) / grain * grain
}

// advance plays a frame. Each round is the delay, the way there and, if it reverses, the way back.
func (t *tween) advance(length engine.Ticks) {
	if !t.moving() {
		return
	}
	t.elapsed += length
	delay := roundedTicks(t.info.DelayTime)
	way := max(roundedTicks(t.info.Time), 1)
	round := delay + way
	last := 1.0
	if t.info.Reverses {
		round += way
		last = 0
	}
	// A round's last instant is its own, not the next one's first.
	into := (max(t.elapsed, 1)-1)%round + 1 - delay
	switch {
	case t.info.RepeatCount >= 0 && t.elapsed/round > engine.Ticks(t.info.RepeatCount):
		t.moveTo(last)
		t.end("Completed")
	case into <= 0:
		if t.state == "Playing" {
			t.moveTo(last)
			t.setState("Delayed")
		}
	default:
		t.setState("Playing")
		t.moveTo(ease(float64(min(into, 2*way-into))/float64(way), t.info.EasingStyle.Name, t.info.EasingDirection.Name))
	}
}

func (t *tween) moveTo(alpha float64) {
	for n := range t.goals {
		goal := &t.goals[n]
		if !t.moving() {
			return
		}
		if goal.from == nil {
			current, _ := t.target.Read(goal.property.Name)
			if from, ok := t.self.World().Types.Coerce(current, goal.property.Type); ok {
				goal.from = from
			}
		}
		if alpha == 1 || goal.from == nil {
			t.target.Assign(goal.property.Name, goal.to)
		} else {
			t.target.Assign(goal.property.Name, interpolate(goal.from, goal.to, alpha))
		}
	}
}
