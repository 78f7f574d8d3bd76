package worldapi

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/playback"
)

func init() {
	register(extension{calls: map[string]func(call) vm.Result{"SetAnimation": do(setAnimation)}})
}

func setAnimation(c call) {
	id, isID := c.Arg(1).ToText()
	c.need(isID && id != "", "an animation's id", c.Arg(1))
	options := c.options(c.Arg(2), "Length", "Markers", "Keyframes", "Looped")
	length, isNumber := options["Length"].AsNumber()
	c.need(isNumber && length >= 0 && !math.IsInf(length, 0), "the Length in seconds", options["Length"])
	clip := playback.Clip{Length: length, Looped: c.flag(options, "Looped")}
	for _, option := range []string{"Keyframes", "Markers"} {
		if events, given := options[option]; given {
			clip.Events = append(clip.Events, c.animationEvents(events, option, length)...)
		}
	}
	playback.SetClip(c.world, id, clip)
}

// animationEvents reads { Hit = 0.4, Step = { 0.2, 0.7 } }, or a list of { Name, Time, Value }.
func (c call) animationEvents(given vm.Value, option string, length float64) (events []playback.Event) {
	add := func(name string, at, value vm.Value) {
		seconds, isNumber := at.AsNumber()
		c.need(isNumber && seconds >= 0 && seconds <= length, fmt.Sprintf("the time of %s to be from 0 to the Length, %g", name, length), at)
		event := playback.Event{Time: seconds, Name: name, IsKeyframe: option == "Keyframes"}
		if !value.IsNil() {
			event.Value = c.text(value, "the Value of "+name)
		}
		events = append(events, event)
	}
	c.need(given.AsTable() != nil, option+" to be a table such as { Hit = 0.4 }", given)
	for key, item := range given.AsTable().All {
		switch name, isNamed := key.AsString(); {
		case !isNamed:
			fields := c.options(item, "Name", "Time", "Value")
			add(c.text(fields["Name"], "a Name"), fields["Time"], fields["Value"])
		case item.AsTable() == nil:
			add(name, item, vm.Nil)
		default:
			for _, at := range item.AsTable().All {
				add(name, at, vm.Nil)
			}
		}
	}
	slices.SortStableFunc(events, func(a, b playback.Event) int { return cmp.Compare(a.Name, b.Name) })
	return events
}
