package service

import (
	"cmp"
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func init() { register(defineWalking) }

const (
	// arrivalDistance is how near its goal MoveTo ends, and moveToSeconds when it gives up.
	arrivalDistance = 1
	moveToSeconds   = 8
	// A body steps as high as its legs are long, but at least this.
	minStep = 0.5
)

func defineWalking(c *catalog) {
	goalProperty := func(name string) behaviour {
		return behaviour{Set: func(i *instance, v any) {
			if h := humanoidOf(i); i.Store(name, v) {
				if !network.Receiving(i.Side()) {
					h.tellOwner((*humanoid).giveUp)
				}
				i.Changed(name)
			}
		}}
	}
	c.Define("Humanoid", model{
		Members: members{
			"MoveTo":          action(moveTo),
			"MoveToFinished":  modelled,
			"WalkToPoint":     goalProperty("WalkToPoint"),
			"WalkToPart":      goalProperty("WalkToPart"),
			"Move":            action(func(c call) { steer(c, humanoidOf(c.Self)) }),
			"Jump":            {Set: setJump},
			"MoveDirection":   computed(func(i *instance) any { return humanoidOf(i).gait.direction.Vector3() }),
			"GetMoveVelocity": query(func(c call) any { return humanoidOf(c.Self).gait.velocity.Flat().Vector3() }),
			"FloorMaterial":   computed(func(i *instance) any { return enumItem("Material", cmp.Or(humanoidOf(i).gait.floor, "Air")) }),
		},
		LocalProperties: []string{"Jump"},
	})
	c.Define("Player", model{Members: members{"Move": action(func(c call) { steer(c, humanoidIn(characterOf(c.Self))) })}})
}

// intent is what a humanoid has been told to do.
type intent struct {
	direction geometry.Vec
	goal      *walkGoal
	// jumping waits for the ground, and leaping does not.
	jumping, leaping bool
	// placed tells that the root part was moved by other means since the last step.
	placed bool
}

type walkGoal struct {
	// point is from part, if there is one.
	point      value.Vector3
	part       *instance
	timeout    *engine.Timer
	fromServer bool
}

// gait is how a humanoid is moving, as every side shows it.
type gait struct {
	direction, velocity geometry.Vec
	speed               float64 // along the ground
	floor               string  // a material, or empty in the air
}

func (h *humanoid) setGait(now gait) {
	was := h.gait
	h.gait = now
	if was.direction.Vector3() != now.direction.Vector3() {
		h.self.Changed("MoveDirection")
	}
	if was.floor != now.floor {
		h.self.Changed("FloorMaterial")
	}
	if now.floor != "" && (was.speed != now.speed || was.floor == "") {
		emit(h.self, "Running", now.speed)
	}
}

func moveTo(c call) {
	h, point, part := humanoidOf(c.Self), dataArg[value.Vector3](c, 1, "Vector3"), c.OptInstance(2)
	if part != nil {
		point = cframeOf(classArg(c, 2, "BasePart")).PointToObjectSpace(point)
	}
	c.Self.Set("WalkToPoint", point)
	c.Self.Set("WalkToPart", part)
	begin := func(mover *humanoid) {
		mover.abandonGoal()
		goal := &walkGoal{point: point, part: network.Twin(part, mover.self.Side()), fromServer: mover != h}
		if part != nil && goal.part == nil {
			goal.point = cframeOf(part).PointToWorldSpace(point)
		}
		goal.timeout = c.World.After(engine.TicksOf(moveToSeconds), func() { mover.finishGoal(false) }, mover.self.Value(), goal.part.Value())
		mover.goal, mover.direction = goal, geometry.Vec{}
		mover.wake()
	}
	if c.Self.Side().Role == engine.Client {
		begin(h) // and times out, if the humanoid is another side's to move
	} else {
		h.tellOwner(begin, part.Value())
	}
}

func (h *humanoid) abandonGoal() {
	if h.goal != nil {
		h.goal.timeout.Cancel()
		h.goal = nil
	}
}

func (h *humanoid) finishGoal(reached bool) {
	h.abandonGoal()
	h.tellOfFinish(reached)
}

func (h *humanoid) tellOfFinish(reached bool) {
	finished := func(each *humanoid) { emit(each.self, "MoveToFinished", reached) }
	if h.owned() {
		h.share(finished)
	}
	finished(h)
}

// giveUp ends a MoveTo that something has overruled. It runs no Luau.
func (h *humanoid) giveUp() {
	if h.goal == nil {
		return
	}
	h.abandonGoal()
	h.self.World().Later(func() {
		if h.goal == nil {
			h.tellOfFinish(false)
		}
	}, h.self.Value())
}

func steer(c call, h *humanoid) {
	direction := vecArg(c, 1)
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
		h.tellOwner(func(owner *humanoid) {
			if direction != owner.direction {
				owner.giveUp()
				owner.direction = direction
				owner.wake()
			}
		})
	}
}

// fromCamera takes -Z to be the way that the camera faces along the ground.
func fromCamera(side *engine.Side, direction geometry.Vec) geometry.Vec {
	camera := engine.Get[*instance](side.Service("Workspace"), "CurrentCamera")
	if camera == nil {
		return direction
	}
	right := geometry.VecOf(cframeOf(camera).RightVector()).Flat().Unit()
	return right.Scale(direction.X).Add(right.Cross(geometry.Up).Scale(direction.Z))
}

func setJump(i *instance, v any) {
	h := humanoidOf(i)
	h.tellOwner(func(owner *humanoid) {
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
	h.measured = h.root.Assembly()
	model, size, legs := h.self.Parent(), geometry.VecOf(sizeOf(h.root.Instance)), numberOf(h.self, "HipHeight")
	if leg := partNamed(model, "Left Leg"); leg != nil && itemName(h.self, "RigType") == "R6" {
		legs += float64(sizeOf(leg).Y)
	}
	if !(legs > 0 && legs < maxPartSize) {
		legs = 0
	}
	height := legs + size.Y
	if head := partNamed(model, "Head"); head != nil && space.PartOf(head).Assembly() == h.measured {
		height += float64(sizeOf(head).Y)
	}
	var feet []*space.Part
	for _, name := range [...]string{"LeftFoot", "RightFoot", "Left Leg", "Right Leg"} {
		if foot := partNamed(model, name); foot != nil {
			feet = append(feet, space.PartOf(foot))
		}
	}
	h.rootHeight = legs + float64(size.Y/2)
	h.body.Build = space.Build{Radius: (size.X + size.Z) / 4, Height: height, Step: min(max(legs, minStep), height/2)}
	h.body.Feel(h.root, h.rootHeight, feet)
}

// toGoal returns the way along the ground to where MoveTo leads.
func (h *humanoid) toGoal() geometry.Vec {
	point := h.goal.point
	if h.goal.part != nil {
		point = cframeOf(h.goal.part).PointToWorldSpace(point)
	}
	return geometry.VecOf(point).Sub(centreOf(h.root.Instance)).Flat()
}

// heldState returns the state that keeps a humanoid from walking, or "".
func (h *humanoid) heldState() string {
	switch {
	case engine.Get[bool](h.self, "Sit"):
		return "Seated"
	case engine.Get[bool](h.self, "PlatformStand"):
		return "PlatformStanding"
	case h.state == "Physics":
		return h.state
	}
	return ""
}

// move is the owner's step.
func (h *humanoid) move(seconds float64) {
	steered := h.controlled() && hasDefaultControls(h.player())
	if steered {
		h.obeyKeys()
	}
	if h.jumping && engine.Get[bool](h.self, "Sit") && !h.disabled["Jumping"] {
		h.jumping = false
		h.self.Set("Sit", false)
		return
	}
	held, next := h.heldState(), gait{floor: h.gait.floor}
	state := cmp.Or(held, "Running")
	moved := false
	if h.measured.Root == h.root && !h.measured.Anchored && centreOf(h.root.Instance).Finite() {
		next, state, moved = h.walk(held, seconds)
	}
	was, placed := h.gait, h.placed
	h.jumping, h.leaping, h.placed = false, false, false
	if steered {
		h.direction = geometry.Vec{}
	}
	arrived := h.goal != nil && h.body.Grounded && h.toGoal().Length() <= arrivalDistance
	if moved || next != was || state != h.state || h.goal != nil || next.direction != (geometry.Vec{}) {
		h.wake()
	}
	if moved || placed || next != was {
		h.gait = next
		h.report(false)
		h.gait = was
	}

	goal := h.goal
	h.enter(state)
	h.setGait(next)
	if arrived && h.goal == goal {
		h.finishGoal(true)
	}
}

// hasDefaultControls reports whether Roblox's control script would overrule Move in each frame.
func hasDefaultControls(player *instance) bool {
	return !replacesDefault(player.Side(), "PlayerModule") && !replacesDefault(player.Side(), "ControlScript") &&
		!engine.StateOf[controls](player).disabled && itemName(player, "DevComputerMovementMode") != "Scriptable"
}

func (h *humanoid) walk(held string, seconds float64) (next gait, state string, moved bool) {
	side, body, at := h.self.Side(), &h.body, h.root.CFrame()
	gravity, from := numberOf(simulationOf(side).workspace, "Gravity"), geometry.VecOf(at.Position).Raised(-h.rootHeight)
	body.Feet, body.Group, body.MaxSlope = from, engine.Get[string](h.root.Instance, "CollisionGroup"), numberOf(h.self, "MaxSlopeAngle")
	if h.placed {
		body.Level = from.Y
	}
	if !h.hasWalked {
		h.hasWalked = true
		body.Adrift = h.player() != nil && len(roster(side, "SpawnLocation")) == 0 && spaceOn(side).Bottomless(body)
	}
	var stride geometry.Vec
	jumps := false
	if held == "" {
		next.direction, stride = h.stride(seconds)
		if speed := h.jumpSpeed(gravity); speed > 0 && !h.disabled["Jumping"] && (h.leaping || h.jumping && body.Grounded) {
			jumps, body.Rise, body.Grounded = true, speed, false
		}
	}
	spaceOn(side).Walk(body, stride, gravity, seconds)
	if !body.Feet.Finite() {
		body.Feet, body.Rise = from, 0
	}

	to := value.CFrame{Position: body.Feet.Raised(h.rootHeight).Vector3(), Rotation: at.Rotation}
	if next.direction != (geometry.Vec{}) && engine.Get[bool](h.self, "AutoRotate") {
		to = facing(to.Position, next.direction)
	}
	if h.controlled() {
		engine.StateOf[trail](side.Game).add(geometry.VecOf(at.Position), geometry.VecOf(to.Position))
	}
	moved = to != at
	if moved {
		h.root.Carry(to, false)
	}
	next.velocity = body.Feet.Sub(from).Flat().Scale(1 / seconds)
	next.speed, next.velocity.Y = math.Round(next.velocity.Length()*100)/100, body.Rise
	if body.Grounded {
		next.floor = "Plastic"
		if body.Floor != nil {
			next.floor = body.Floor.Material().Name
		}
	}
	switch {
	case held != "":
		state = held
	case jumps:
		state = "Jumping"
	case !body.Grounded:
		state = "Freefall"
	case h.state == "Freefall":
		state = "Landed"
	default:
		state = "Running"
	}
	return next, state, moved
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
	direction, length := h.direction, max(numberOf(h.self, "WalkSpeed"), 0)*seconds
	if h.goal != nil {
		way := h.toGoal()
		if !(way.Length() > arrivalDistance) {
			return geometry.Vec{}, geometry.Vec{}
		}
		direction, length = way.Unit(), min(length, way.Length())
	}
	move = direction.Scale(length)
	if !move.Finite() {
		return geometry.Vec{}, geometry.Vec{}
	}
	return direction, move
}

func (h *humanoid) jumpSpeed(gravity float64) float64 {
	if engine.Get[bool](h.self, "UseJumpPower") {
		return numberOf(h.self, "JumpPower")
	}
	return math.Sqrt(2 * gravity * numberOf(h.self, "JumpHeight"))
}
