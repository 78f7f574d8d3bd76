package input

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

const defaultActionPriority = 2000

func defineContextActions(c *engine.Catalog) {
	describe := func(field string) engine.Behaviour {
		return member.Action(func(c engine.Call) {
			if bound := actionsOf(c.Self.Side()).named(c.Text(1)); bound != nil {
				bound.labels[field] = c.Text(2)
				bound.labelButton()
			}
		})
	}
	c.Define("ContextActionService", engine.Model{Members: engine.Members{
		"BindActionAtPriority": member.Action(func(c engine.Call) { bindAction(c, int(member.IDArg(c, 4)), 5) }),
		"UnbindAction": member.Action(func(c engine.Call) {
			name := c.Text(1)
			actionsOf(c.Self.Side()).unbind(func(bound *boundAction) bool { return bound.name == name })
		}),
		"UnbindAllActions": member.Action(func(c engine.Call) { actionsOf(c.Self.Side()).unbind(func(*boundAction) bool { return true }) }),
		"GetBoundActionInfo": member.Query(func(c engine.Call) any {
			if bound := actionsOf(c.Self.Side()).named(c.Text(1)); bound != nil {
				return bound.info(c.World)
			}
			return member.Dictionary(c.World)
		}),
		"GetAllBoundActionInfo": member.Query(func(c engine.Call) any {
			var pairs []any
			for _, bound := range actionsOf(c.Self.Side()).stack {
				pairs = append(pairs, bound.name, bound.info(c.World))
			}
			return member.Dictionary(c.World, pairs...)
		}),
		"GetButton": member.Query(func(c engine.Call) any { return actionsOf(c.Self.Side()).buttonOf(c.Text(1)) }),
		"SetPosition": member.Action(func(c engine.Call) {
			position := member.DataArg[value.UDim2](c, 2, "UDim2")
			if button := actionsOf(c.Self.Side()).buttonOf(c.Text(1)); button != nil {
				button.Set("Position", position)
			}
		}),
		"SetTitle":       describe("title"),
		"SetDescription": describe("description"),
		"SetImage":       describe("image"),
	}.With(member.Action(func(c engine.Call) { bindAction(c, defaultActionPriority, 4) }), "BindAction", "BindActionToInputTypes").
		With(member.Inert, "BindActivate", "UnbindActivate")})
}

// boundActions is the state of ContextActionService.
type boundActions struct {
	stack []*boundAction // the first to be called comes first
	bound int
	// buttonFrame holds the touch buttons. It is nil until the first.
	buttonFrame *engine.Instance
}

type boundAction struct {
	name            string
	callback        *engine.Callback
	inputs          []value.EnumItem
	priority, order int
	touchButton     bool
	labels          map[string]any
	// button is nil unless the device has a touch screen. slot is its place among the others.
	button *engine.Instance
	slot   int
	// begun is the input that has begun and not yet ended.
	begun *Event
}

func actionsOf(side *engine.Side) *boundActions {
	return engine.StateOf[boundActions](side.Service("ContextActionService"))
}

func (actions *boundActions) Trace(m *vm.Marker) {
	for _, bound := range actions.stack {
		bound.callback.Trace(m)
		m.Mark(bound.button.Value())
	}
	m.Mark(actions.buttonFrame.Value())
}

func (actions *boundActions) named(name string) *boundAction {
	if at := slices.IndexFunc(actions.stack, func(bound *boundAction) bool { return bound.name == name }); at >= 0 {
		return actions.stack[at]
	}
	return nil
}

func bindAction(c engine.Call, priority, firstInput int) {
	actions := actionsOf(c.Self.Side())
	added := &boundAction{name: c.Text(1), callback: c.Callback(2), touchButton: c.Arg(3).Truthy(), priority: priority, labels: map[string]any{}}
	for n := firstInput; n <= len(c.Args()); n++ {
		given, _ := c.World.Types.FromLuau(c.Arg(n))
		if input, isItem := given.(value.EnumItem); isItem {
			added.inputs = append(added.inputs, input)
		} else if !c.Arg(n).IsNil() && c.Arg(n).Kind() != vm.KindString {
			c.World.Fail("BindAction: input %d is not a KeyCode, a UserInputType or one of PlayerActions", n-firstInput+1)
		}
	}
	actions.unbind(func(bound *boundAction) bool { return bound.name == added.name })
	for _, bound := range slices.Clone(actions.stack) {
		if bound.begun != nil && bound.priority <= priority && added.isBoundTo(*bound.begun) {
			bound.cancel()
		}
	}
	if added.touchButton {
		actions.addButton(c.Self.Side(), added)
	}
	actions.bound++
	added.order = actions.bound
	actions.stack = append(actions.stack, added)
	slices.SortFunc(actions.stack, func(a, b *boundAction) int { return cmp.Or(cmp.Compare(b.priority, a.priority), b.order-a.order) })
}

func (actions *boundActions) unbind(matches func(*boundAction) bool) {
	before := slices.Clone(actions.stack)
	actions.stack = slices.DeleteFunc(actions.stack, matches)
	for _, bound := range before {
		if matches(bound) {
			bound.cancel()
			bound.removeButton()
		}
	}
}

func (bound *boundAction) cancel() {
	if bound.begun != nil {
		bound.call(devicesOf(bound.callback.Context.Side).newInput("None", "Cancel", noKey))
	}
}

// playerActionKeys is by the name of an item of Enum.PlayerActions.
var playerActionKeys = map[string][]string{
	"CharacterForward": {"W", "Up"}, "CharacterBackward": {"S", "Down"}, "CharacterLeft": {"A"}, "CharacterRight": {"D"}, "CharacterJump": {"Space", "ButtonA"},
}

func (bound *boundAction) isBoundTo(input Event) bool {
	return !bound.callback.Context.Stopped() && slices.ContainsFunc(bound.inputs, func(item value.EnumItem) bool {
		if item.Name == input.Kind && item == member.EnumItem("UserInputType", input.Kind) {
			return true
		}
		return input.Key != noKey && (item == member.EnumItem("KeyCode", input.Key) || slices.Contains(playerActionKeys[item.Name], input.Key))
	})
}

// call reports whether the action sank the input, which one that yields does.
func (bound *boundAction) call(input Event) (sunk bool) {
	w := input.Object.World()
	if input.State == "Begin" {
		bound.begun = &input
	} else if input.State != "Change" {
		bound.begun = nil
	}
	passed := false
	bound.callback.Start(func(returned []vm.Value) {
		passed = len(returned) > 0 && vm.RawEqual(returned[0], w.ToLuau(member.EnumItem("ContextActionResult", "Pass")))
	}, member.LuauValues(w, bound.name, member.EnumItem("UserInputState", input.State), input.Object)...)
	return !passed
}

func offerToActions(side *engine.Side, input Event) (sunk bool) {
	actions := actionsOf(side)
	for _, bound := range slices.Clone(actions.stack) {
		if slices.Contains(actions.stack, bound) && bound.isBoundTo(input) && bound.call(input) {
			return true
		}
	}
	return false
}

func (bound *boundAction) info(w *engine.World) vm.Value {
	return member.Dictionary(w, "stackOrder", bound.order, "priorityLevel", bound.priority, "createTouchButton", bound.touchButton,
		"inputTypes", member.List(w, bound.inputs),
		"title", bound.labels["title"], "description", bound.labels["description"], "image", bound.labels["image"])
}
