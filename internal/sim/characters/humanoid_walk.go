package characters

import (
	"cmp"
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
)

const (
	// arrivalDistance is how near its goal MoveTo ends, and moveToSeconds when it times out.
	arrivalDistance = 1
	moveToSeconds   = 8
	// A body steps as high as its legs are long, but at least this.
	minStep                     = 0.5
	maxSlopeAngle, maxJumpPower = 89, 1000
)

func defineWalking(c *engine.Catalog) {
	goalProperty := func(name string) engine.Behaviour {
		return engine.Behaviour{Set: func(i *engine.Instance, v any) {
			if h := humanoidOf(i); i.Store(name, v) {
				if !network.Receiving(i.Side()) {
					h.onOwner((*humanoid).interruptMoveTo)
				}
				i.Changed(name)
			}
		}}
	}
	c.Define("Humanoid", engine.Model{
		Members: engine.Members{
			"MoveTo":         member.Action(moveTo),
			"MoveToFinished": member.Modelled,
			"WalkToPoint":    goalProperty("WalkToPoint"),
			"WalkToPart":     goalProperty("WalkToPart"),
			"Move":           member.Action(func(c engine.Call) { steer(c, humanoidOf(c.Self)) }),
			"Jump":           {Set: setJump},
			"MaxSlopeAngle":  member.Clamped("MaxSlopeAngle", 0, maxSlopeAngle),
			"JumpPower":      member.Clamped("JumpPower", 0, maxJumpPower),
			"MoveDirection":  member.Computed(func(i *engine.Instance) any { return humanoidOf(i).motion.direction.Vector3() }),
			"GetMoveVelocity": member.Query(func(c engine.Call) any {
				now := humanoidOf(c.Self).motion
				return now.direction.Unit().Scale(now.speed).Vector3()
			}),
			"FloorMaterial": member.Computed(func(i *engine.Instance) any {
				return member.EnumItem("Material", cmp.Or(humanoidOf(i).motion.floor, "Air"))
			}),
		},
		LocalProperties: []string{"Jump"},
	})
	c.Define("Player", engine.Model{Members: engine.Members{"Move": member.Action(func(c engine.Call) { steer(c, humanoidIn(players.CharacterOf(c.Self))) })}})
}

// intent is what a humanoid has been asked to do.
type intent struct {
	direction geometry.Vec
	goal      *walkGoal
	// jumping waits for the ground, and forcedJump does not.
	jumping, forcedJump bool
	// placed means that the root part was moved by other means since the last step.
	placed bool
}

type walkGoal struct {
	// point is from part, if there is one.
	point      value.Vector3
	part       *engine.Instance
	timeout    *engine.Timer
	fromServer bool
}

// motion is how a humanoid is moving, as every side shows it.
type motion struct {
	direction, velocity, spin geometry.Vec
	// speed is along the floor, through the water, or up the ladder.
	speed  float64
	medium string // "Climbing", "Swimming" or empty
	floor  string // a material, or empty in the air
}

func (h *humanoid) setMotion(now motion) {
	was := h.motion
	h.motion = now
	if was.direction.Vector3() != now.direction.Vector3() {
		h.self.Changed("MoveDirection")
	}
	if was.floor != now.floor {
		h.self.Changed("FloorMaterial")
	}
	if now.medium != "" && (was.speed != now.speed || was.medium != now.medium) {
		member.Emit(h.self, now.medium, now.speed)
	} else if now.floor != "" && (was.speed != now.speed || was.floor == "") {
		member.Emit(h.self, "Running", now.speed)
	}
}

func moveTo(c engine.Call) {
	h := humanoidOf(c.Self)
	point := member.DataArg[value.Vector3](c, 1, "Vector3")
	part := c.OptInstance(2)
	if part != nil {
		point = parts.CFrameOf(member.ClassArg(c, 2, "BasePart")).PointToObjectSpace(point)
	}
	c.Self.Set("WalkToPoint", point)
	c.Self.Set("WalkToPart", part)
	begin := func(mover *humanoid) {
		mover.clearGoal()
		goal := &walkGoal{point: point, part: network.Counterpart(part, mover.self.Side()), fromServer: mover != h}
		if part != nil && goal.part == nil {
			goal.point = parts.CFrameOf(part).PointToWorldSpace(point)
		}
		goal.timeout = c.World.After(engine.TicksOf(moveToSeconds), func() { mover.finishGoal(false) }, mover.self.Value(), goal.part.Value())
		mover.goal = goal
		mover.direction = geometry.Vec{}
		mover.wake()
	}
	if c.Self.Side().Role == engine.Client {
		begin(h) // and times out, if the humanoid is another side's to move
	} else {
		h.onOwner(begin, part.Value())
	}
}

func (h *humanoid) clearGoal() {
	if h.goal != nil {
		h.goal.timeout.Cancel()
		h.goal = nil
	}
}

func (h *humanoid) finishGoal(reached bool) {
	h.clearGoal()
	h.fireMoveToFinished(reached)
}

func (h *humanoid) fireMoveToFinished(reached bool) {
	finished := func(each *humanoid) { member.Emit(each.self, "MoveToFinished", reached) }
	if h.owned() {
		h.onOtherSides(finished)
	}
	finished(h)
}

// interruptMoveTo ends a MoveTo that something has overruled. It runs no Luau.
func (h *humanoid) interruptMoveTo() {
	if h.goal == nil {
		return
	}
	h.clearGoal()
	h.self.World().Later(func() {
		if h.goal == nil {
			h.fireMoveToFinished(false)
		}
	}, h.self.Value())
}

func steer(c engine.Call, h *humanoid) {
	direction := parts.VecArg(c, 1)
	if c.Arg(2).Truthy() {
		direction = fromCamera(c.Self.Side(), direction)
	}
	direction = direction.Flat()
	if !direction.Finite() {
		direction = geometry.Vec{}
	} else if direction.Length() > 1 {
		direction = direction.Unit()
	}
	if h != nil {
		h.onOwner(func(owner *humanoid) {
			if direction != owner.direction {
				owner.interruptMoveTo()
				owner.direction = direction
				owner.wake()
			}
		})
	}
}

// fromCamera takes -Z to be the way that the camera faces along the ground.
func fromCamera(side *engine.Side, direction geometry.Vec) geometry.Vec {
	camera := engine.Get[*engine.Instance](side.Service("Workspace"), "CurrentCamera")
	if camera == nil {
		return direction
	}
	right := geometry.VecOf(parts.CFrameOf(camera).RightVector()).Flat().Unit()
	return right.Scale(direction.X).Add(right.Cross(geometry.Up).Scale(direction.Z))
}

func setJump(i *engine.Instance, v any) {
	h := humanoidOf(i)
	h.onOwner(func(owner *humanoid) {
		owner.jumping = v.(bool)
		owner.wake()
	})
	if v.(bool) && i.Side().Role == engine.Client && h.controlled() {
		engine.StateOf[ownJump](i.Side().Game).watch(h)
	}
	i.Set("Jump", v)
}

// measure sizes the body to the rig, if that has changed.
func (h *humanoid) measure() {
	h.findRoot()
	if h.root == nil || h.measured == h.root.Assembly() {
		return
	}
	h.measured, h.steady = h.root.Assembly(), false
	model := h.self.Parent()
	size := geometry.VecOf(parts.SizeOf(h.root.Instance))
	legs := member.NumberOf(h.self, "HipHeight")
	if leg := partNamed(model, "Left Leg"); leg != nil && member.ItemName(h.self, "RigType") == "R6" {
		legs += float64(parts.SizeOf(leg).Y)
	}
	if !(legs > 0 && legs < parts.MaxPartSize) {
		legs = 0
	}
	height := legs + size.Y
	if head := partNamed(model, "Head"); head != nil && space.PartOf(head).Assembly() == h.measured {
		height += float64(parts.SizeOf(head).Y)
	}
	var feet []*space.Part
	for _, name := range [...]string{"LeftFoot", "RightFoot", "Left Leg", "Right Leg"} {
		if foot := partNamed(model, name); foot != nil {
			feet = append(feet, space.PartOf(foot))
		}
	}
	h.rootHeight = legs + float64(size.Y/2)
	h.body.BodySize = space.BodySize{Radius: (size.X + size.Z) / 4, Height: height, Step: min(max(legs, minStep), height/2)}
	h.body.Root, h.depth = h.root, size.Z
	h.body.SetTouchBoxes(h.root, h.rootHeight, feet)
}

// toGoal returns the way along the ground to where MoveTo leads.
func (h *humanoid) toGoal() geometry.Vec {
	point := h.goal.point
	if h.goal.part != nil {
		point = parts.CFrameOf(h.goal.part).PointToWorldSpace(point)
	}
	return geometry.VecOf(point).Sub(parts.CentreOf(h.root.Instance)).Flat()
}

// heldState returns the state that keeps a humanoid from walking, or "".
func (h *humanoid) heldState() string {
	switch {
	case engine.Get[bool](h.self, "Sit"):
		return "Seated"
	case engine.Get[bool](h.self, "PlatformStand"):
		return "PlatformStanding"
	case postures[h.state] != walking:
		return h.state
	}
	return ""
}

// move is the owner's step.
func (h *humanoid) move(seconds float64) {
	steered := h.readControls()
	h.driveSeat()
	if h.jumping && engine.Get[bool](h.self, "Sit") && !h.disabled["Jumping"] {
		h.jumping = false
		h.self.Set("Sit", false)
		return
	}
	held := h.heldState()
	next := motion{floor: h.motion.floor}
	state := cmp.Or(held, "Running")
	moved := false
	switch {
	case h.measured.Root != h.root || h.measured.Anchored:
		h.drift, h.ladder, h.body.Rise = geometry.Vec{}, geometry.Vec{}, 0
	case h.posture != walking:
		next = h.motion
	case parts.CentreOf(h.root.Instance).Finite():
		next, state, moved = h.walk(held, seconds)
	}
	h.launch, h.driven = nil, nil
	was, placed := h.motion, h.placed
	h.jumping, h.forcedJump, h.placed = false, false, false
	if steered {
		h.direction = geometry.Vec{}
	}
	reached := h.goal != nil && (h.body.Grounded || next.medium != "") && h.toGoal().Length() <= arrivalDistance
	if moved || next != was || state != h.state || h.goal != nil || next.direction != (geometry.Vec{}) {
		h.wake()
	}
	if moved || placed || next != was {
		h.motion = next
		h.sendStep(false)
		h.motion = was
	}

	goal := h.goal
	h.enter(state)
	h.setMotion(next)
	if reached && h.goal == goal {
		h.finishGoal(true)
	}
}

// readControls applies the player's input, and reports whether the default controls steer the humanoid.
func (h *humanoid) readControls() bool {
	steered := h.controlled() && hasDefaultControls(h.player())
	if steered {
		h.applyKeys()
	}
	return steered
}

// hasDefaultControls reports whether Roblox's control script would overrule Move in each frame.
func hasDefaultControls(player *engine.Instance) bool {
	return !replacesDefault(player.Side(), "PlayerModule") && !replacesDefault(player.Side(), "ControlScript") &&
		!engine.StateOf[controls](player).disabled && member.ItemName(player, "DevComputerMovementMode") != "Scriptable"
}

// facing returns an upright frame that looks along the ground.
func facing(position value.Vector3, direction geometry.Vec) value.CFrame {
	back := direction.Flat().Unit().Scale(-1)
	if back == (geometry.Vec{}) {
		return value.CFrameAt(position)
	}
	return value.CFrame{Position: position, Rotation: value.MatrixFromColumns(geometry.Up.Cross(back).Vector3(), geometry.Up.Vector3(), back.Vector3())}
}

// stride returns which way the humanoid means to go, and how far it would get.
func (h *humanoid) stride(seconds float64) (direction, move geometry.Vec) {
	direction = h.direction
	length := max(member.NumberOf(h.self, "WalkSpeed"), 0) * seconds
	if h.motion.medium == "Swimming" {
		length *= swimShare
	}
	if h.goal != nil {
		way := h.toGoal()
		if !(way.Length() > arrivalDistance) {
			return geometry.Vec{}, geometry.Vec{}
		}
		direction = way.Unit()
		length = min(length, way.Length())
	}
	move = direction.Scale(length)
	if !move.Finite() {
		return geometry.Vec{}, geometry.Vec{}
	}
	return direction, move
}

func (h *humanoid) jumpSpeed(gravity float64) float64 {
	if engine.Get[bool](h.self, "UseJumpPower") {
		return member.NumberOf(h.self, "JumpPower")
	}
	return math.Sqrt(2 * gravity * member.NumberOf(h.self, "JumpHeight"))
}
