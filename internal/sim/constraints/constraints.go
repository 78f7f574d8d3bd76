// Package constraints has the classes that join or move assemblies: Roblox's
// mechanical and mover constraints, and the older body movers.
//
// Each is a joint in the physics world of whichever side moves its assembly.
// Its properties are read again in each step while that assembly is awake, and
// otherwise only after a change, so a constraint at rest costs nothing.
package constraints

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/bodies"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Define adds this package's classes to a catalog. Package parts calls Moved.
func Define(c *engine.Catalog) {
	c.DefineEach([]string{"Constraint", "BodyMover"}, engine.Model{Stored: stored})
	c.Define("Constraint", engine.Model{Members: engine.Members{
		"Active": member.Computed(func(i *engine.Instance) any { return acts(i, endsOf(i)) }),
	}})
	c.Define("Attachment", engine.Model{
		Members: engine.Members{"GetConstraints": member.Limited(member.Query(constraintsOf), "finds those in the attachment's own tree")},
		Moved:   endChanged,
		Stored:  func(i *engine.Instance, _ string) { endChanged(i) },
	})
	c.Define("BasePart", engine.Model{Stored: partStored})
	defineMechanical(c)
	defineAlignOrientation(c)
	defineBodyMovers(c)
}

// kind is what a class does.
type kind struct {
	// second says how it uses its second end: Attachment1, or a rocket's Target.
	second func(*engine.Instance) role
	// set gives the joints their rules, and their goals if those are not the second end.
	set func(*constraint)
	// reached, if set, reports whether ReachedTarget is due.
	reached func(*constraint) bool
	// passes is true if the two parts do not collide with each other.
	passes bool
}

// role is what a second end is to a constraint.
type role uint8

const (
	unused role = iota
	// goal is only looked at.
	goal
	// partner takes the opposite force.
	partner
)

func always(r role) func(*engine.Instance) role { return func(*engine.Instance) role { return r } }

// kindOf returns nil for a class that is not simulated.
func kindOf(i *engine.Instance) *kind {
	for _, kinds := range [...]map[string]*kind{mechanical, movers, bodyMovers} {
		if k := kinds[i.ClassName()]; k != nil {
			return k
		}
	}
	return nil
}

// constraint is the state of a Constraint or a BodyMover.
type constraint struct {
	self *engine.Instance
	kind *kind
	ends
	acts bool
	// joint is what it does. turn is a second one, for a rocket.
	joint, turn physics.Joint
	// listed is true while it is in solver.due.
	listed bool
	// arrived is true from when ReachedTarget fires until it may again.
	arrived bool
}

// users is the state of a part or an attachment that constraints name, oldest first.
type users struct{ list []*constraint }

func usersOf(i *engine.Instance) []*constraint {
	if state := engine.FindState[users](i); state != nil {
		return state.list
	}
	return nil
}

// Moved must be called for a Constraint or a BodyMover that has a new ancestor, or that a side is built with.
func Moved(i *engine.Instance) {
	if i.IsA("RigidConstraint") {
		space.JointChanged(i)
		return
	}
	if i.Side().Role == engine.Edit || engine.FindState[constraint](i) == nil && !inWorkspace(i) {
		return
	}
	c := engine.StateOf[constraint](i)
	c.self, c.kind = i, kindOf(i)
	c.refresh()
	if !network.IsReplica(i) {
		c.claim()
	}
}

// claim is for a client whose script has made or changed the constraint.
func (c *constraint) claim() {
	if side := c.self.Side(); c.acts && side.Live && side.Role == engine.Client && !network.Receiving(side) {
		bodies.On(side).Claim(c.parts[0])
	}
}

func stored(i *engine.Instance, property string) {
	c := engine.FindState[constraint](i)
	if c != nil && property == "Position" {
		c.arrived = false
	}
	Moved(i)
	if c != nil && network.IsReplica(i) {
		c.claim()
	}
}

func endChanged(attachment *engine.Instance) {
	for _, c := range usersOf(attachment) {
		c.refresh()
	}
}

// partStored follows a part that the joints of its constraints do not move themselves.
func partStored(part *engine.Instance, property string) {
	if property != "CFrame" && property != "Anchored" {
		return
	}
	for _, c := range usersOf(part) {
		if !c.acts {
			continue
		}
		c.checkArrival()
		if property == "Anchored" || c.joint.Attached() && c.bodyAt(part) == nil {
			c.wake()
		}
	}
}

func (c *constraint) bodyAt(part *engine.Instance) *physics.Body {
	if part == c.parts[0] {
		return c.joint.A.Body
	}
	return c.joint.B.Body
}

// refresh takes in a change to the constraint, or to where its ends are.
func (c *constraint) refresh() {
	found := endsOf(c.self)
	if acts := acts(c.self, found); found != c.ends || acts != c.acts {
		c.register(false)
		c.ends, c.acts = found, acts
		c.register(true)
	}
	if c.acts {
		c.wake()
		c.checkArrival()
	}
}

// register makes the constraint known to its ends, or forgotten.
func (c *constraint) register(present bool) {
	for _, end := range [...]*engine.Instance{c.attachments[0], c.attachments[1], c.parts[0], c.parts[1]} {
		if end != nil {
			state := engine.StateOf[users](end)
			state.list = member.SetListed(state.list, c, present)
		}
	}
	if !c.acts {
		return
	}
	w := bodies.On(c.self.Side())
	if !present {
		c.detach(w)
	}
	if c.role != partner || c.kind == nil {
		return
	}
	if !present {
		w.Unlink(c.parts[0], c.parts[1])
		space.Exempt(c.self, nil, nil)
		return
	}
	w.Link(c.parts[0], c.parts[1])
	if c.kind.passes {
		space.Exempt(c.self, c.parts[0], c.parts[1])
	}
}

func (c *constraint) detach(w *bodies.World) {
	w.Physics.Detach(&c.joint)
	w.Physics.Detach(&c.turn)
}

// wake makes the next step read the constraint, and move its parts.
func (c *constraint) wake() {
	s := solverOf(c.self.Side())
	s.list(c)
	s.world.Wake(c.parts[0])
	if c.role == partner {
		s.world.Wake(c.parts[1])
	}
}

// solver is the state of a side that has had a constraint act.
type solver struct {
	world *bodies.World
	// due is the constraints that the next step reads.
	due   []*constraint
	noted []string
}

func solverOf(side *engine.Side) *solver {
	s := engine.SideState[solver](side)
	if s.world == nil {
		s.world = bodies.On(side)
		s.world.AddHook(bodies.Hook{Changed: s.assemblyChanged, Before: s.beforeStep, After: s.afterStep})
		s.world.Physics.Detached = s.listJoint
	}
	return s
}

func (s *solver) list(c *constraint) {
	if !c.listed && c.acts {
		c.listed = true
		s.due = append(s.due, c)
	}
}

func (s *solver) listJoint(j *physics.Joint) { s.list(j.Data.(*constraint)) }

func (s *solver) assemblyChanged(parts []*space.Part) {
	for _, p := range parts {
		for _, c := range usersOf(p.Instance) {
			s.list(c)
		}
	}
}

func (s *solver) beforeStep(float64) {
	// The list can grow meanwhile, since asking for a body can bring it into the world.
	for n := 0; n < len(s.due); n++ {
		switch c := s.due[n]; {
		case !c.acts:
		case c.kind == nil:
			s.noteNotSimulated(c.self)
		default:
			c.update(s.world)
		}
	}
}

func (s *solver) noteNotSimulated(i *engine.Instance) {
	if class := i.ClassName(); !network.IsReplica(i) && !slices.Contains(s.noted, class) {
		s.noted = append(s.noted, class)
		member.NoteInertOn(i.Side(), class)
	}
}

func (s *solver) afterStep(float64) {
	s.due = slices.DeleteFunc(s.due, func(c *constraint) bool {
		c.keepRopeLength()
		c.listed = c.acts && c.followsCharacter()
		return !c.listed
	})
	for _, body := range s.world.Physics.Moved() {
		for _, j := range body.Joints() {
			s.listJoint(j)
		}
	}
}

// followsCharacter reports whether an end is on one. A walk stores no CFrame until it is read, so it must be looked at.
func (c *constraint) followsCharacter() bool {
	return c.kind != nil && !c.withinAssembly() && slices.ContainsFunc(c.parts[:], func(part *engine.Instance) bool {
		return part != nil && c.bodyAt(part) == nil && space.PartOf(part).OnCharacter()
	})
}

// withinAssembly reports whether it joins parts that already move as one, as those of a ragdoll do until it falls.
func (c *constraint) withinAssembly() bool {
	return c.role == partner && space.PartOf(c.parts[0]).Assembly() == space.PartOf(c.parts[1]).Assembly()
}

// update makes the joints what the properties say, between the bodies that this side moves.
func (c *constraint) update(w *bodies.World) {
	if c.withinAssembly() {
		c.detach(w)
		return
	}
	a, b := c.end(w, 0, true), physics.End{Pose: physics.Identity}
	if c.role != unused {
		b = c.end(w, 1, c.role == partner)
	}
	if a.Body != c.joint.A.Body || b.Body != c.joint.B.Body {
		c.detach(w)
	}
	c.joint.A, c.joint.B, c.joint.Data = a, b, c
	if a.Body == nil && b.Body == nil {
		return
	}
	c.turn.Rule = nil
	c.kind.set(c)
	w.Physics.Attach(&c.joint)
	if c.turn.Rule != nil {
		w.Physics.Attach(&c.turn)
	} else {
		w.Physics.Detach(&c.turn)
	}
	if c.followsCharacter() {
		c.wake()
	}
}

func (c *constraint) checkArrival() {
	if c.kind == nil || c.kind.reached == nil || c.arrived || !c.self.Event("ReachedTarget").HasListeners() {
		return
	}
	c.self.World().Later(func() {
		if c.acts && !c.arrived && c.kind.reached(c) {
			c.arrived = true
			c.self.Fire("ReachedTarget")
		}
	}, c.self.Value())
}
