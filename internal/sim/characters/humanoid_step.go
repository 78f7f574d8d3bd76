package characters

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/bodies"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// One step of a humanoid that walks. Its move is the sum of its own stride, which starts and
// stops at once, the move of its floor, and its drift: whatever else it has been given, which it brakes.

const (
	// Roblox does not publish how hard a humanoid brakes, in studs a second each second.
	groundBraking, airBraking = 740, 143
	// The shares of WalkSpeed are from Roblox's reference.
	climbShare, swimShare = 0.7, 0.875
	// slideSpeed is how fast it goes down a floor that is too steep, and leapSpeed away from a ladder.
	slideSpeed, leapSpeed = 16, 30
	// A floor whose surface rises faster than bounceSpeed throws it. One that moves further than maxRide in a step leaves it behind.
	bounceSpeed, maxRide = 5, 30
	// It floats up at floatSpeed, until its root is at floatDepth. From jumpDepth it can jump out.
	floatSpeed, floatDepth, jumpDepth = 4, 0.5, 1.5
)

// momentum is what moves a humanoid other than its legs.
type momentum struct {
	posture posture
	// toppled is set until it has stood up from a tumble, and rebuild until its root has a body that knows it.
	toppled, rebuild bool
	// steady is set while it walks, and nothing has happened that could change that.
	steady bool
	drift  geometry.Vec
	// launch is a velocity that it has been given since its last step, and driven what movers have done in this one.
	launch *geometry.Vec
	driven *bodies.DrivenStep
	// floorAt is where its loose floor was in its last step.
	floorAt       value.CFrame
	floorVelocity geometry.Vec
	// ladder points out of the truss that it is climbing, and is otherwise zero.
	ladder geometry.Vec
}

// step is a step while it is worked out.
type step struct {
	seconds, gravity float64
	at               value.CFrame
	direction        geometry.Vec
	// stride is its own move, and ride that of its floor.
	stride, ride geometry.Vec
	medium       string
	jumps        bool
}

func (h *humanoid) walk(held string, seconds float64) (next motion, state string, moved bool) {
	side := h.self.Side()
	all, s, body := crowdOf(side), parts.SpaceOn(side), &h.body
	start := h.root.CFrame()
	now := step{seconds: seconds, gravity: member.NumberOf(all.workspace, "Gravity"), at: start}
	stoodUp := h.toppled
	h.placeBody(s, &now)
	if held == "" {
		now.direction, now.stride = h.stride(seconds)
	}
	h.ride(all.bodies, &now)
	h.takeVelocity(&now)
	if held == "" {
		h.climbOrSwim(s, &now)
	}
	from, wasGrounded, wasOn := body.Feet, body.Grounded, body.Floor
	h.moveBody(all, s, &now)
	weighs := body.Grounded && body.Floor != nil && !body.Floor.Anchored() && all.bodies.Stand(h.root, body.Floor, body.Feet)
	if weighs || body.Floor != wasOn { // a new floor may be moving
		h.wake()
	}
	travel := body.Feet.Sub(from).Flat()
	h.brake(&now, wasGrounded)
	h.meetWall(all.bodies, &now)

	to := value.CFrame{Position: body.Feet.Raised(h.rootHeight).Vector3(), Rotation: now.at.Rotation}
	switch {
	case h.driven != nil:
		turned := !(value.CFrame{Rotation: h.driven.Rotation}).FuzzyEq(value.CFrame{Rotation: start.Rotation}, 1e-6)
		if turned && !stoodUp {
			to.Rotation, next.spin = h.driven.Rotation, h.driven.Spin
		}
	case now.direction != (geometry.Vec{}) && now.medium != "Climbing" && engine.Get[bool](h.self, "AutoRotate"):
		to = facing(to.Position, now.direction)
	}
	if h.controlled() {
		engine.Emit(side, engine.Walked{From: start.Position, To: to.Position})
	}
	moved = to != start
	if moved || !h.hasWalked {
		h.root.Carry(to, false)
		h.at = geometry.VecOf(to.Position)
	}
	h.hasWalked = true

	next.direction, next.medium = now.direction, now.medium
	next.velocity = travel.Scale(1 / seconds).Raised(body.Rise)
	next.speed = math.Round(travel.Sub(now.ride).Length()/seconds*100) / 100
	if now.medium == "Climbing" {
		next.speed = body.Rise
	}
	if body.Grounded && now.medium == "" {
		next.floor = "Plastic"
		if body.Floor != nil {
			next.floor = body.Floor.Material().Name
		}
	}
	state = h.stateAfter(held, &now)
	if state == "Landed" {
		next.velocity.Y = h.motion.velocity.Y // scripts read how hard it has landed
	}
	return next, state, moved || h.drift != (geometry.Vec{})
}

func (h *humanoid) stateAfter(held string, now *step) string {
	switch {
	case held != "":
		return held
	case now.jumps:
		return "Jumping"
	case now.medium != "":
		return now.medium
	case !h.body.Grounded:
		return "Freefall"
	case h.state == "Freefall":
		return "Landed"
	}
	return "Running"
}

// placeBody puts the body where the root is.
func (h *humanoid) placeBody(s *space.Space, now *step) {
	body := &h.body
	body.Group = engine.Get[string](h.root.Instance, "CollisionGroup")
	body.MaxSlope = member.NumberOf(h.self, "MaxSlopeAngle")
	if h.toppled {
		now.at = h.standUp(s, now.at)
	}
	body.Feet = geometry.VecOf(now.at.Position).Raised(-h.rootHeight)
	if h.placed {
		body.Level = body.Feet.Y
	}
	if !h.hasWalked {
		body.FloatsOverVoid = h.player() != nil && len(parts.Tracked(h.self.Side(), "SpawnLocation")) == 0 && s.OverVoid(body)
	}
}

// ride finds how the floor moves it. As in Roblox, an anchored floor does so by its velocity, and not by a change of its CFrame.
func (h *humanoid) ride(all *bodies.World, now *step) {
	body := &h.body
	h.floorVelocity = geometry.Vec{}
	if !body.Grounded || body.Floor == nil {
		return
	}
	velocity, spin := all.SurfaceMotion(body.Floor, body.Feet)
	h.floorVelocity = velocity
	look := geometry.VecOf(now.at.LookVector())
	turned := look.Add(spin.Cross(look).Scale(now.seconds))
	switch {
	case !body.Floor.Anchored():
		turned = look
		if at := body.Floor.CFrame(); at != h.floorAt && !h.placed {
			change := physics.PoseOf(at).Mul(physics.PoseOf(h.floorAt).Inverse())
			if move := change.Point(body.Feet).Sub(body.Feet); move.Length() < maxRide {
				now.ride, turned = move.Flat(), change.Axes.Apply(look)
				body.Feet.Y += move.Y
			}
		}
	case velocity.Dot(body.Normal) > bounceSpeed && h.launch == nil:
		thrown := velocity.Add(now.stride.Scale(1 / now.seconds))
		h.launch, h.floorVelocity = &thrown, geometry.Vec{}
	default:
		now.ride = velocity.Flat().Scale(now.seconds)
	}
	if turned.Sub(look).Flat().Length() > 1e-5 {
		now.at = facing(now.at.Position, turned)
	}
}

// takeVelocity turns a velocity that a script or a mover has given it into drift and rise.
func (h *humanoid) takeVelocity(now *step) {
	own := now.stride.Scale(1 / now.seconds).Add(h.floorVelocity.Flat())
	var rise float64
	switch {
	case h.driven != nil:
		h.drift = h.driven.Move.Flat().Scale(1 / now.seconds).Sub(own)
		rise = h.driven.Move.Y / now.seconds
	case h.launch != nil:
		h.drift = h.launch.Flat().Sub(own)
		rise = h.launch.Y
	default:
		return
	}
	const least = 1e-4
	if h.drift.Length() < least {
		h.drift = geometry.Vec{}
	}
	if h.driven != nil && h.motion.medium != "" {
		rise = h.driven.Velocity.Y + float64(now.gravity*now.seconds) // the water or the ladder bears its weight
	}
	if rise > least {
		h.body.Grounded = false
	}
	if !h.body.Grounded {
		h.body.Rise = rise
	}
	if h.launch != nil && rise > least {
		h.ladder = geometry.Vec{}
	}
}

// climbOrSwim sets its rise from its legs: a jump, or its way up a ladder or through water.
func (h *humanoid) climbOrSwim(s *space.Space, now *step) {
	body := &h.body
	speed := max(member.NumberOf(h.self, "WalkSpeed"), 0)
	canJump, jumping := body.Grounded, h.jumping
	centre := body.Feet.Raised(h.rootHeight)
	if level, wet := s.WaterLevel(geometry.Around(centre, geometry.Vec{}).Grown(0.01)); wet && !h.disabled["Swimming"] && h.state != "Jumping" {
		depth := level - centre.Y
		canJump = depth < jumpDepth
		// It hops on to a bank that it swims into.
		jumping = jumping || canJump && body.Wall.Part != nil && body.Wall.Part.Bounds().Max.Y < level+jumpDepth
		target := min(math.Round((depth-floatDepth)*100)/10, floatSpeed)
		if jumping {
			target = swimShare * speed
		}
		if !canJump || body.Rise <= speed {
			limit := groundBraking / 2 * now.seconds
			body.Rise += min(max(target-body.Rise, -limit), limit)
			now.medium, body.Grounded = "Swimming", false
		}
	} else if h.ladder != (geometry.Vec{}) {
		const grip = 0.05
		towards := -now.direction.Dot(h.ladder)
		canJump = true
		now.stride = h.ladder.Scale(-max(grip, towards*speed*now.seconds))
		body.Rise = towards * climbShare * speed
		now.medium, body.Grounded = "Climbing", false
	}
	if jump := h.jumpSpeed(now.gravity); (h.forcedJump || jumping && canJump) && jump > 0 && !h.disabled["Jumping"] {
		if now.medium == "Climbing" {
			now.stride, h.drift = geometry.Vec{}, h.ladder.Scale(leapSpeed)
		}
		now.jumps, now.medium, body.Rise, body.Grounded = true, "", jump, false
	}
}

func (h *humanoid) moveBody(all *crowd, s *space.Space, now *step) {
	body := &h.body
	from, rise, gravity := body.Feet, body.Rise, now.gravity
	own := now.stride.Add(h.drift.Scale(now.seconds))
	if body.Grounded && body.Floor != nil && body.TooSteep(body.Normal) {
		own = own.Add(body.Normal.Flat().Unit().Scale(slideSpeed * now.seconds))
	}
	move, bumped := own, false
	body.Light = nil
	if !h.squeezing() {
		body.Light = all.light
		move, bumped = all.avoid(h, own, now.seconds)
	}
	driven := h.driven != nil && !now.jumps && now.medium == ""
	if driven || now.medium != "" {
		gravity = 0
	}
	s.Walk(body, move.Add(now.ride), gravity, now.seconds)
	if !body.Feet.Finite() {
		body.Feet, body.Rise, h.drift = from, 0, geometry.Vec{}
	}
	if driven {
		h.drift = h.drift.Add(h.driven.Velocity.Sub(h.driven.Move.Scale(1 / now.seconds)).Flat())
		if !body.Grounded && body.Rise == rise {
			body.Rise = h.driven.Velocity.Y
		}
	}
	pushing := body.Wall.Part != nil && !body.Wall.Part.Anchored()
	h.noteProgress(bumped || pushing && body.Feet.Sub(from).Sub(now.ride).Dot(own) < own.Dot(own)/5, now.seconds)
	if floor := body.Floor; floor != nil && !floor.Anchored() {
		h.floorAt = floor.CFrame()
	}
}

func (h *humanoid) brake(now *step, wasGrounded bool) {
	if now.jumps || wasGrounded && !h.body.Grounded {
		h.drift = h.drift.Add(h.floorVelocity.Flat())
	}
	if h.drift == (geometry.Vec{}) {
		return
	}
	if wall := h.body.Wall; wall.Part != nil {
		normal := wall.Normal.Flat().Unit()
		h.drift = h.drift.Sub(normal.Scale(min(h.drift.Dot(normal), 0)))
	}
	braking := float64(airBraking)
	if h.body.Grounded || now.medium != "" {
		braking = groundBraking
	}
	h.drift = h.drift.Unit().Scale(max(h.drift.Length()-float64(braking*now.seconds), 0))
}

// meetWall takes hold of a truss that it walks into, and pushes a loose part.
func (h *humanoid) meetWall(all *bodies.World, now *step) {
	wall, climbing := h.body.Wall, now.medium == "Climbing"
	h.ladder = geometry.Vec{}
	if wall.Part != nil {
		into := wall.Normal.Flat().Unit().Scale(-1)
		switch speed := now.stride.Dot(into) / now.seconds; {
		case wall.Part.Instance.IsA("TrussPart") && !h.disabled["Climbing"] && !now.jumps:
			if now.direction.Dot(into) > 0.5 || climbing && !h.body.Grounded {
				h.ladder = into.Scale(-1)
			}
		case speed > 0 && !wall.Part.Anchored():
			all.Push(wall.Part, wall.Part.Shape.Closest(h.body.Feet.Raised(h.rootHeight)), into, speed, now.seconds)
		}
	}
	if climbing && h.ladder == (geometry.Vec{}) {
		h.body.Rise = 0
		h.wake()
	}
}
