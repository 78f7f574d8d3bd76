package input

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// Roblox leaves these to the phone's system. They are close to those of iOS and Android.
const (
	longPressSeconds = 0.5
	// tapDistance is how many pixels a finger may move and still tap.
	tapDistance = 10
	// swipeSpeed is how many pixels a second a finger must be moving when it lifts.
	swipeSpeed = 500
	// restSeconds is how long a finger takes to count as still.
	restSeconds = 0.1
	// rotateAngle is how many radians two fingers turn before they rotate something.
	rotateAngle = 0.1
)

// gesture is what the fingers do, from when the first goes down until one lifts.
type gesture struct {
	fingers []*finger
	// receivers are the first finger's.
	receivers []*engine.Instance
	processed bool
	// start is the fingers' shape when the latest went down, and last and previous those of the last two frames that moved them.
	start, last, previous touchShape

	longPress, panning, pinching, rotating bool
	// over is set while the fingers that are left wait to lift.
	over bool
}

// touchShape is where the fingers were at a time.
type touchShape struct {
	time   engine.Ticks
	centre value.Vector2
	// span runs from the first finger to the second, and is zero with one.
	span value.Vector2
}

func (g *gesture) trace(m *vm.Marker) {
	vm.MarkEach(m, g.receivers)
	for _, f := range g.fingers {
		vm.MarkEach(m, slices.Concat(f.receivers, []*engine.Instance{f.source, f.input.Object, f.input.Target, f.scroller}))
	}
}

// mayBecomeLongPress reports whether one finger is down, and lifting it now would be a tap.
func (g *gesture) mayBecomeLongPress() bool {
	return len(g.fingers) == 1 && !g.longPress && !g.panning && !g.over
}

func (g *gesture) shapeAt(now engine.Ticks) touchShape {
	shape := touchShape{time: now}
	for _, f := range g.fingers {
		shape.centre = shape.centre.Add(f.at.Scale(1 / float32(len(g.fingers))))
	}
	if len(g.fingers) > 1 {
		shape.span = g.fingers[1].at.Sub(g.fingers[0].at)
	}
	return shape
}

// perSecond turns a change over the last move into a speed.
func (g *gesture) perSecond(now engine.Ticks) float32 {
	if g.last.time == g.previous.time || (now-g.last.time).Seconds() > restSeconds {
		return 0
	}
	return float32(1 / (g.last.time - g.previous.time).Seconds())
}

func (g *gesture) velocity(now engine.Ticks) value.Vector2 {
	return g.last.centre.Sub(g.previous.centre).Scale(g.perSecond(now))
}

func (g *gesture) scale(shape touchShape) float32 {
	return shape.span.Magnitude() / max(g.start.span.Magnitude(), 1)
}

func (g *gesture) rotation(shape touchShape) float32 { return g.start.span.Angle(shape.span) }

func swipeDirection(move value.Vector2) value.EnumItem {
	names := []string{"Right", "Left", "Down", "Up"}
	along := []float32{move.X, -move.X, move.Y, -move.Y}
	return member.EnumItem("SwipeDirection", names[max(slices.Index(along, slices.Max(along)), 0)])
}

// fireGesture fires an event on the GUI objects that the gesture began on, and on UserInputService.
func (d *devices) fireGesture(event string, values ...any) {
	for _, i := range d.gesture.receivers {
		member.Emit(i, event, values...)
	}
	member.Emit(d.service(), event, append(values, d.gesture.processed)...)
}

func (d *devices) touchPositions() vm.Value {
	return member.ArrayOf(d.side.World, d.gesture.fingers, func(f *finger) any { return f.at.Sub(gui.Inset) })
}

func (d *devices) addFinger(f *finger) {
	g := &d.gesture
	if len(g.fingers) == 0 {
		*g = gesture{receivers: f.receivers}
	}
	g.fingers = append(g.fingers, f)
	g.start = g.shapeAt(d.side.World.Now())
	g.last, g.previous = g.start, g.start
}

func (d *devices) checkLongPress() {
	g := &d.gesture
	if (d.side.World.Now() - g.start.time).Seconds() < longPressSeconds {
		return
	}
	g.longPress = true
	d.fireGesture("TouchLongPress", d.touchPositions(), member.EnumItem("UserInputState", "Begin"))
	input := g.fingers[0].input
	if button := input.Target; button != nil && button.IsA("GuiButton") && button.Get("Active") == true && interactable(button) {
		member.Emit(button, "SecondaryActivated", input.Object)
	}
}

func (d *devices) moveGesture() {
	g, now := &d.gesture, d.side.World.Now()
	if g.over {
		return
	}
	if g.last.time != now {
		g.previous = g.last
	}
	g.last = g.shapeAt(now)
	moved := g.last.centre.Sub(g.start.centre)
	stretched := g.last.span.Magnitude() - g.start.span.Magnitude()
	turned := g.rotation(g.last)
	was := *g
	g.panning = g.panning || moved.Magnitude() > tapDistance
	g.pinching = g.pinching || max(stretched, -stretched) > tapDistance
	g.rotating = g.rotating || len(g.fingers) > 1 && max(turned, -turned) > rotateAngle
	if g.panning && !was.panning {
		member.Emit(d.service(), "TouchDrag", swipeDirection(moved), len(g.fingers), g.processed)
	}
	d.fireContinuous(was, "Change")
}

// fireContinuous fires the events of the gestures that have begun: with a state, or with Begin for those that are new.
func (d *devices) fireContinuous(was gesture, state string) {
	g, now := &d.gesture, d.side.World.Now()
	stateOf := func(hadBegun bool) value.EnumItem {
		if !hadBegun {
			return member.EnumItem("UserInputState", "Begin")
		}
		return member.EnumItem("UserInputState", state)
	}
	if g.longPress {
		d.fireGesture("TouchLongPress", d.touchPositions(), stateOf(true))
	}
	if g.panning {
		d.fireGesture("TouchPan", d.touchPositions(), g.last.centre.Sub(g.start.centre), g.velocity(now), stateOf(was.panning))
	}
	if g.pinching {
		speed := (g.scale(g.last) - g.scale(g.previous)) * g.perSecond(now)
		d.fireGesture("TouchPinch", d.touchPositions(), g.scale(g.last), speed, stateOf(was.pinching))
	}
	if g.rotating {
		speed := (g.rotation(g.last) - g.rotation(g.previous)) * g.perSecond(now)
		d.fireGesture("TouchRotate", d.touchPositions(), g.rotation(g.last), speed, stateOf(was.rotating))
	}
}

func (d *devices) removeFinger(f *finger) {
	g := &d.gesture
	if !g.over {
		d.fireContinuous(*g, "End")
		if velocity := g.velocity(d.side.World.Now()); g.panning && velocity.Magnitude() >= swipeSpeed {
			d.fireGesture("TouchSwipe", swipeDirection(velocity), len(g.fingers))
		}
	}
	if f.input.Tap {
		d.fireGesture("TouchTap", d.touchPositions())
		if !f.input.Processed {
			member.Emit(d.service(), "TouchTapInWorld", f.at, g.processed)
		}
	}
	g.over = true
	g.fingers = member.SetListed(g.fingers, f, false)
}
