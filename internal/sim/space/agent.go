package space

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
)

const (
	// cell is the distance between the points that a search tries.
	cell = 2
	// floorCheckStep is the longest distance between two checks for a floor.
	floorCheckStep = 0.75

	// An agent steps, jumps and runs as a character with the default settings does.
	agentStep, agentLift, agentMaxDrop       = 2, 5, 32
	agentSpeed, agentJumpSpeed, agentGravity = 16, 50, 196.2
)

// Agent is who a path is for.
type Agent struct {
	Radius, Height float64
	CanJump        bool
	// Spacing is the most between two waypoints. With zero there is one only at each turn.
	Spacing float64
	// Costs is by material or label. What is not listed costs 1.
	Costs map[string]float64
}

// navigator answers where one agent can go.
type navigator struct {
	Agent
	space *Space
	// The agent can stand where the box wide is clear, and move where narrow is. It needs a floor under sole.
	// wide is half a cell smaller than the agent, so that the grid misses no gap that it fits.
	full, wide, narrow, sole BodySize
	modifiers                map[*Part]*engine.Instance
}

func (s *Space) navigator(agent Agent) *navigator {
	build := func(radius float64) BodySize {
		return BodySize{min(radius, agent.Radius), agent.Height, min(agentStep, agent.Height/2)}
	}
	return &navigator{agent, s, build(agent.Radius), build(max(agent.Radius-cell/2, 0.8)), build(0.7), build(0.25), map[*Part]*engine.Instance{}}
}

// spot is a place to stand.
type spot struct {
	feet  geometry.Vec
	cost  float64
	label string
}

// surroundings is what is near a spot. Regions are the parts that give a cost or a label to what is in or on them.
type surroundings struct {
	solids
	regions []*Part
}

func (v *navigator) modifier(p *Part) *engine.Instance {
	found, known := v.modifiers[p]
	if !known {
		found = p.Instance.Find(false, func(child *engine.Instance) bool { return child.ClassName() == "PathfindingModifier" })
		v.modifiers[p] = found
	}
	return found
}

func (v *navigator) around(feet geometry.Vec, across, up, down float64) surroundings {
	bounds := v.full.Whole(feet)
	bounds.Min = bounds.Min.Sub(geometry.Vec{X: across, Y: down, Z: across})
	bounds.Max = bounds.Max.Add(geometry.Vec{X: across, Y: up, Z: across})
	var near surroundings
	for _, p := range v.space.nonWalkingWithin(bounds, func(p *Part) bool { return !p.OnCharacter() }) {
		modifier := v.modifier(p)
		if modifier != nil || p.fill != nil && !p.Collides {
			near.regions = append(near.regions, p)
		}
		if p.Blocks(DefaultGroup) && (modifier == nil || !engine.Get[bool](modifier, "PassThrough")) {
			near.solids = append(near.solids, p)
		}
	}
	return near
}

// nearby is around, for a walk to the next cell.
func (v *navigator) nearby(feet geometry.Vec) surroundings {
	return v.around(feet, cell*math.Sqrt2, 4*agentStep, 4*agentStep)
}

// Cost returns what a material or a label costs.
func (a *Agent) Cost(name string) float64 {
	if cost, listed := a.Costs[name]; listed && cost >= 0 {
		return cost
	}
	return 1
}

func (v *navigator) spotOn(near surroundings, feet geometry.Vec, floor *Part) (spot, bool) {
	at := spot{feet: feet, label: floor.Material().Name}
	at.cost = v.Cost(at.label)
	for _, region := range near.regions {
		if body := v.narrow.Whole(feet).Shape(); geometry.Overlap(&body, &region.Shape, -touchGap) {
			label := region.Material().Name
			if modifier := v.modifier(region); modifier != nil {
				label = engine.Get[string](modifier, "Label")
			}
			if _, listed := v.Costs[label]; listed {
				at.cost = v.Cost(label)
			}
			at.label = label
			if math.IsInf(at.cost, 1) {
				break
			}
		}
	}
	return at, !math.IsInf(at.cost, 1)
}

// walk goes at most to the next cell, and must end with room for a body of a given size.
func (v *navigator) walk(near surroundings, feet, move geometry.Vec, room BodySize) (spot, bool) {
	if len(near.solids) == 1 && near.solids[0].Shape.Aligned() { // open ground
		top := near.solids[0].bounds
		end := geometry.Around(feet.Add(move), geometry.Vec{})
		if top.Max.Y == feet.Y && top.Holds(&end) {
			return v.spotOn(near, feet.Add(move), near.solids[0])
		}
	}
	paces := max(math.Ceil(move.Length()/floorCheckStep), 1)
	end := feet.Add(move)
	var floor *Part
	for range int(paces) {
		if _, blocked := near.sweep(v.narrow.torso(feet), move.Scale(1/paces)); blocked {
			return spot{}, false
		}
		feet = feet.Add(move.Scale(1 / paces))
		height, hit, found := near.floor(v.sole, feet, v.sole.Step)
		if !found {
			return spot{}, false
		}
		feet.Y, floor = height, hit.Part
	}
	end.Y = feet.Y
	if near.overlapping(room.torso(end)) != nil {
		return spot{}, false
	}
	return v.spotOn(near, end, floor)
}

// line walks straight towards a point, over nothing that costs more than a limit.
func (v *navigator) line(from, to geometry.Vec, room BodySize, maxCost float64) (at spot, ok bool) {
	way := to.Sub(from).Flat()
	cells := max(math.Ceil(way.Length()/cell), 1)
	at.feet = from
	for range int(cells) {
		at, ok = v.walk(v.nearby(at.feet), at.feet, way.Scale(1/cells), room)
		if !ok || at.cost > maxCost {
			return at, false
		}
	}
	return at, true
}

// reaches is line for a point on the floor that the walk must end at.
func (v *navigator) reaches(from, to geometry.Vec, room BodySize, maxCost float64) bool {
	at, ok := v.line(from, to, room, maxCost)
	return ok && math.Abs(at.feet.Y-to.Y) <= v.sole.Step/2
}

// jumpReach is the most cells that a jump crosses.
const jumpReach = 4

// jumps gives each spot that a jump in one direction can land on.
func (v *navigator) jumps(near surroundings, feet, step geometry.Vec, yield func(spot)) {
	lift := agentLift * 1.0
	if hit, low := near.sweep(v.narrow.torso(feet), geometry.Up.Scale(lift)); low {
		lift = float64(lift*hit.Time) - skin
	}
	top := feet.Raised(lift)
	if near.overlapping(v.wide.torso(top)) != nil {
		return
	}
	for cells := 1.0; cells <= jumpReach; cells++ {
		move := step.Scale(cells)
		if _, blocked := near.sweep(v.wide.torso(top), move); blocked {
			return
		}
		end := top.Add(move)
		height, hit, found := near.floor(v.sole, end, lift+agentMaxDrop)
		end.Y = height
		if !found || move.Length() > jumpLength(height-feet.Y) {
			continue
		}
		// It comes down with all its width.
		if landing, _, _ := near.floor(v.wide, top.Add(move), lift+agentMaxDrop); landing-height > v.wide.Step {
			continue
		}
		if at, ok := v.spotOn(near, end, hit.Part); ok {
			yield(at)
		}
	}
}

// jumpLength returns how far a jump carries to a floor that is higher by rise. Legs make up a stud of it.
func jumpLength(rise float64) float64 {
	return agentSpeed * (agentJumpSpeed + math.Sqrt(max(agentJumpSpeed*agentJumpSpeed-float64(2*agentGravity*(rise-1)), 0))) / agentGravity
}

// maxHover is how far above the floor the ends of a path may be.
const maxHover = 64

// ground returns the spot under a point, or on what the point is just inside.
func (v *navigator) ground(point geometry.Vec) (spot, bool) {
	near := v.around(point, 0, 0, maxHover)
	feet := point.Raised(-v.sole.Step)
	probe := v.sole
	probe.Height = probe.Step + 3*skin
	if in := near.overlapping(probe.torso(feet)); in != nil {
		if lift := liftOver(probe.torso(feet).Shape(), &in.Shape); lift <= v.sole.Step {
			feet.Y += lift + skin
		}
	}
	height, hit, found := near.floor(probe, feet, maxHover)
	if !found {
		return spot{}, false
	}
	feet.Y = height
	return v.spotOn(near, feet, hit.Part)
}
