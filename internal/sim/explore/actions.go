package explore

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// This file has what an honest player can do.

// farStuds is the distance at which a walk is half as likely.
const farStuds = 100

func (e *Explorer) offer(p *player, offered *[kindCount][]action) {
	offered[clicking] = eachThing("click", p.buttons, func(button thing) []Step {
		return []Step{p.step("Click", PathOf(button.Instance, p.gui()), e.repeats())}
	})
	offered[typing] = eachThing("type", p.boxes, func(box thing) []Step {
		return []Step{p.step("Type", PathOf(box.Instance, p.gui()), e.text(p, box.Name()))}
	})
	offered[pressing] = e.keys(p)
	offered[chatting] = e.chats(p)
	offered[buying] = e.purchases(p)
	offered[waiting] = []action{single("wait 1", 1, Wait(1)), single("wait 5", 0.3, Wait(5)), single("wait 20", 0.05, Wait(20)), single("wait 120", 0.004, Wait(120))}
	offered[leaving] = []action{single("leave", 0.5, p.step("Leave")), {"rejoin", 1, func() []Step { return []Step{p.step("Rejoin", e.joinOptions())} }}}
	offered[sending] = eachThing("send", p.remotes, func(remote thing) []Step { return e.send(p, remote) })
	offered[failing] = e.faults(p)
	if other := e.other(p); e.Hints.AsksForFriends && other != p && !p.hasFriend {
		offered[joining] = append(offered[joining], single("befriend", 1, p.step("Befriend", other.name)))
	}

	root := p.root()
	if root == nil {
		offered[waiting][1].weight = 10
		return
	}
	offered[leaving] = append(offered[leaving], single("reset", 0.7, p.step("Reset")))
	offered[using] = append(e.visits(p, "Use", p.controls), eachThing("click", p.signs, func(button thing) []Step { return e.clickOnPart(p, button) })...)
	offered[touching] = e.visits(p, "Touch", p.touched)
	offered[pointing] = []action{{"click in the world", 1, func() []Step { return []Step{p.step("ClickAt", e.target(p))} }}}
	offered[wandering] = []action{{"wander", 1, func() []Step { return []Step{p.step("WalkTo", e.near(p, 25))} }}}
	for _, tool := range p.tools() {
		offered[wielding] = append(offered[wielding], action{"tool " + labelOf(tool, tool.Parent()), 1, func() []Step {
			return []Step{p.step("UseTool", tool.Name(), e.target(p))}
		}})
	}
	if seat := engine.Get[*engine.Instance](humanoidOf(root.Parent()), "SeatPart"); seat != nil && seat.IsA("VehicleSeat") {
		offered[wielding] = append(offered[wielding], action{"drive", 5, func() []Step {
			return []Step{p.step("Drive", pick(e.random, 1.0, 1, 1, -1), pick(e.random, 0.0, 0, 1, -1), pick(e.random, 1.0, 3))}
		}})
	}
}

// eachThing makes an action for each thing that is still there. Those with one label share its weight.
func eachThing(verb string, things []thing, steps func(thing) []Step) (actions []action) {
	alike := map[string]int{}
	for _, t := range things {
		alike[t.label]++
	}
	for _, t := range things {
		weight := 0.0
		if t.InGame() {
			weight = 1 / math.Sqrt(float64(alike[t.label]))
		}
		actions = append(actions, action{verb + " " + t.label, weight, func() []Step { return steps(t) }})
	}
	return actions
}

// repeats returns how many times to click, or nil for once.
func (e *Explorer) repeats() any {
	if e.oneIn(12) {
		return pick(e.random, 2.0, 2, 5, 20)
	}
	return nil
}

// visits walks to things. A player who tampers teleports there, which takes no time.
func (e *Explorer) visits(p *player, call string, things []thing) []action {
	actions := eachThing(call, things, func(t thing) []Step {
		path := PathOf(t.Instance, p.workspace())
		switch {
		case !e.mix.tampers:
			return []Step{p.step(call, path)}
		case call == "Touch":
			return []Step{p.step("Teleport", path)}
		}
		return []Step{p.step("Teleport", path), p.step(call, path)}
	})
	here := parts.CentreOf(p.root())
	for i, t := range things {
		part := t.Instance
		if !part.IsA("BasePart") {
			part = member.Ancestor(part, member.WhichIsA("BasePart"))
		}
		if t.IsA("ProximityPrompt") && t.Get("Enabled") == false {
			actions[i].weight = 0
		} else if part != nil && !e.mix.tampers {
			if studs := parts.CentreOf(part).Sub(here).Length(); studs > 0 {
				actions[i].weight /= 1 + min(studs/farStuds, 100)
			}
		}
	}
	return actions
}

// signStuds is how far from a SurfaceGui a player stands to click it.
const signStuds = 5

// clickOnPart goes in front of a button on a SurfaceGui, and clicks where it is drawn.
func (e *Explorer) clickOnPart(p *player, button thing) []Step {
	surface := member.Ancestor(button.Instance, member.OfClass("SurfaceGui"))
	if surface == nil {
		return []Step{Wait(1)}
	}
	part, canvas, box := layout.Adornee(surface), layout.Of(surface).Size, layout.Of(button.Instance).Rect
	normal, isSide := map[string]value.Vector3{"Front": {Z: -1}, "Back": {Z: 1}, "Left": {X: -1}, "Right": {X: 1}}[member.ItemName(surface, "Face")]
	if part == nil || !part.IsA("BasePart") || !part.IsDescendantOf(p.workspace()) || !isSide || canvas.X == 0 || canvas.Y == 0 {
		return []Step{Wait(1)}
	}
	right := (box.Min.X+box.Max.X)/(2*canvas.X) - 0.5
	down := (box.Min.Y+box.Max.Y)/(2*canvas.Y) - 0.5
	within := normal.Scale(0.5).Add(value.Vector3{X: normal.Z, Z: -normal.X}.Scale(right))
	size, frame := parts.SizeOf(part), parts.CFrameOf(part)
	point := frame.PointToWorldSpace(value.Vector3{X: within.X * size.X, Y: -down * size.Y, Z: within.Z * size.Z})
	return []Step{p.step("WalkTo", point.Add(frame.VectorToWorldSpace(normal).Scale(signStuds))), p.step("ClickAt", point)}
}

// near returns a point in whole numbers, within some studs of the character or of a position that the server has sent.
func (e *Explorer) near(p *player, studs int) value.Vector3 {
	var at value.Vector3
	if root := p.root(); root != nil {
		at = parts.CFrameOf(root).Position
	}
	if heard := e.heard[points]; len(heard) > 0 && e.oneIn(2) {
		at = pick(e.random, heard...).(value.Vector3)
		at.Y += 2
		studs = pick(e.random, 0, studs)
	}
	moved := func(from float32, by int) float32 {
		return float32(math.Round(float64(from)) + float64(e.random.IntN(2*by+1)-by))
	}
	return value.Vector3{X: moved(at.X, studs), Y: moved(at.Y-2, 1), Z: moved(at.Z, studs)}
}

// target returns the path of something to aim at, or a point.
func (e *Explorer) target(p *player) any {
	among := slices.Concat(p.targets, p.touched)
	if living := slices.DeleteFunc(slices.Clone(p.targets), func(t thing) bool { return t.IsA("BasePart") }); len(living) > 0 && e.oneIn(2) {
		among = living
	}
	if len(among) > 0 && !e.oneIn(3) {
		if chosen := pick(e.random, among...); chosen.IsDescendantOf(p.workspace()) {
			return PathOf(chosen.Instance, p.workspace())
		}
	}
	return e.near(p, 15)
}

func (e *Explorer) keys(p *player) (actions []action) {
	keys := append([]string{"Space", "W"}, e.Hints.Keys...)
	for _, binding := range p.bindings {
		keys = append(keys, binding.label)
	}
	kind := device.Of(p.client.Side).Kind
	for _, key := range keys {
		isOnGamepad := strings.HasPrefix(key, "Button") || strings.HasPrefix(key, "DPad") || strings.HasPrefix(key, "Thumbstick")
		if isOnGamepad && kind == device.Console || !isOnGamepad && kind.HasKeyboard() {
			actions = append(actions, action{"press " + key, 1, func() []Step {
				return []Step{p.step("Press", key, pick[any](e.random, nil, nil, nil, nil, 1.0))}
			}})
		}
	}
	return actions
}

// typed are texts that anyone can type. tonumber takes "nan" and "inf".
var typed = []string{"", "hello", "1", "5", "100", "0", "-1", "-1000", "0.5", "999999999", "nan", "inf", "50% [x", "héllo 😀", " ", strings.Repeat("a", 200)}

// text returns something to type where a name says what is asked for.
func (e *Explorer) text(p *player, name string) string {
	switch known := e.known(name, strings.TrimSuffix(name, "Box"), strings.TrimSuffix(name, "Input")); {
	case len(known) > 0 && e.oneIn(3):
		return fmt.Sprint(pick(e.random, known...))
	case len(e.Hints.Words) > 0 && e.oneIn(4):
		return pick(e.random, e.Hints.Words...)
	case e.oneIn(5):
		return e.other(p).name
	}
	return pick(e.random, typed...)
}

func (e *Explorer) chats(p *player) []action {
	actions := []action{{"chat", 0.02, func() []Step { return []Step{p.step("Chat", pick(e.random, typed[1:]...))} }}}
	for _, command := range e.Hints.Commands {
		actions = append(actions, action{"chat " + command, 0.3, func() []Step {
			message := command
			for range e.random.IntN(3) {
				message += " " + e.text(p, "")
			}
			return []Step{p.step("Chat", message[:min(len(message), 200)])}
		}})
	}
	return actions
}

func (e *Explorer) purchases(p *player) (actions []action) {
	if _, isOpen := web.CloudOf(e.world).OpenPrompt(engine.Get[int64](p.client.Player, "UserId")); isOpen {
		return []action{single("accept", 100, p.step("AnswerPrompt", true)), single("decline", 10, p.step("AnswerPrompt", false))}
	}
	for _, id := range e.Hints.Products {
		actions = append(actions, single(fmt.Sprint("buy ", id), 0.5, p.step("Buy", id)))
	}
	for _, id := range e.Hints.Passes {
		actions = append(actions, single(fmt.Sprint("pass ", id), 0.1, p.step("BuyPass", id), p.step("Rejoin")))
	}
	return actions
}

func (e *Explorer) joins(present int) (actions []action) {
	for _, p := range e.players {
		if p.client != nil || present > 0 && e.mix.isAlone {
			continue
		}
		actions = append(actions, action{"join " + p.name, 5, func() []Step {
			return append(e.faultsBeforeJoining(), p.step("Join", e.joinOptions()))
		}})
		if !p.hasJoined {
			break
		}
	}
	return actions
}

func (e *Explorer) joinOptions() any {
	if !e.mix.variesDevices || e.oneIn(4) {
		return nil
	}
	return options("Device", pick(e.random, "Phone", "Tablet", "Console"))
}
