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
	// Partial asks for a path to the nearest point, if there is none to the goal.
	Partial bool
}

// navigator answers where one agent can go.
type navigator struct {
	Agent
	space *Space
	// The agent can stand where the box wide is clear, and move where narrow is. It needs a floor under sole.
	// wide is half a cell smaller than the agent, so that the grid misses no gap that it fits.
	full, wide, narrow, sole BodySize
	surfaces                 map[*Part]*surface
}

func (s *Space) navigator(agent Agent) *navigator {
	build := func(radius float64) BodySize {
		return BodySize{min(radius, agent.Radius), agent.Height, min(agentStep, agent.Height/2)}
	}
	return &navigator{agent, s, build(agent.Radius), build(max(agent.Radius-cell/2, 0.8)), build(0.7), build(0.25), map[*Part]*surface{}}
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

// surface is what a part means to an agent.
type surface struct {
	modifier      *engine.Instance
	solid, region bool
	material      string
	cost          float64
}

func (v *navigator) surfaceOf(p *Part) *surface {
	found := v.surfaces[p]
	if found != nil {
		return found
	}
	found = &surface{material: p.Material().Name}
	found.cost = v.Cost(found.material)
	v.surfaces[p] = found
	if !p.OnCharacter() {
		found.modifier = p.Instance.Find(false, func(child *engine.Instance) bool { return child.ClassName() == "PathfindingModifier" })
		found.region = found.modifier != nil || p.fill != nil && !p.Collides
		found.solid = p.Blocks(DefaultGroup) && (found.modifier == nil || !engine.Get[bool](found.modifier, "PassThrough"))
	}
	return found
}

// reach returns the agent's bounds, grown in each direction.
func (v *navigator) reach(feet geometry.Vec, across, up, down float64) geometry.Bounds {
	bounds := v.full.Whole(feet)
	bounds.Min = bounds.Min.Sub(geometry.Vec{X: across, Y: down, Z: across})
	bounds.Max = bounds.Max.Add(geometry.Vec{X: across, Y: up, Z: across})
	return bounds
}

func (v *navigator) around(feet geometry.Vec, across, up, down float64) (near surroundings) {
	for _, p := range v.space.nonWalkingWithin(v.reach(feet, across, up, down), func(*Part) bool { return true }) {
		is := v.surfaceOf(p)
		if is.region {
			near.regions = append(near.regions, p)
		}
		if is.solid {
			near.solids = append(near.solids, p)
		}
	}
	return near
}

// within returns what meets some bounds, in the memory of a list that is no longer needed.
func (near surroundings) within(bounds geometry.Bounds, reused solids) surroundings {
	reused = reused[:0]
	for _, p := range near.solids {
		if bounds.Meets(&p.bounds) {
			reused = append(reused, p)
		}
	}
	return surroundings{reused, near.regions}
}

// fills is overlapping, and quick for the boxes that most walls are.
func (near surroundings) fills(bounds geometry.Bounds) bool {
	for n, p := range near.solids {
		switch b := &p.bounds; {
		case !bounds.Meets(b):
		case !p.Shape.Aligned():
			return near.solids[n:].overlapping(bounds) != nil
		case b.Min.X < bounds.Max.X && b.Max.X > bounds.Min.X && b.Min.Y < bounds.Max.Y && b.Max.Y > bounds.Min.Y && b.Min.Z < bounds.Max.Z && b.Max.Z > bounds.Min.Z:
			return true
		}
	}
	return false
}

// levelFloor returns the one flat floor that is under all of some bounds, if nothing in them can be stepped on to.
// It also reports whether there is nothing else in them.
func (v *navigator) levelFloor(near surroundings, bounds geometry.Bounds) (floor *Part, isEmpty bool) {
	height := bounds.Min.Y
	isEmpty = true
	for _, p := range near.solids {
		switch b := &p.bounds; {
		case !bounds.Meets(b):
		case b.Max.Y > height+v.sole.Step+2*skin && p.Shape.Form == geometry.Block && p.Shape.Axes[1] == geometry.Up:
			isEmpty = false
		case !p.Shape.Aligned():
			return nil, false
		case b.Max.Y == height && floor == nil && b.Min.X <= bounds.Min.X && b.Max.X >= bounds.Max.X && b.Min.Z <= bounds.Min.Z && b.Max.Z >= bounds.Max.Z:
			floor = p
		default:
			return nil, false
		}
	}
	return floor, isEmpty && floor != nil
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
	under := v.surfaceOf(floor)
	at := spot{feet, under.cost, under.material}
	for _, region := range near.regions {
		if body := v.narrow.Whole(feet).Shape(); geometry.Overlap(&body, &region.Shape, -touchGap) {
			label := v.surfaceOf(region).material
			if modifier := v.surfaceOf(region).modifier; modifier != nil {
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

// walkOn is walk, on what levelFloor found.
func (v *navigator) walkOn(floor *Part, near surroundings, feet, move geometry.Vec, room BodySize) (spot, bool) {
	end := feet.Add(move)
	if near.fills(room.torso(end)) {
		return spot{}, false
	}
	if _, blocked := near.sweep(v.narrow.torso(feet), move); blocked {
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

// headroom returns how high a jump from a spot goes, and false if there is no room for one.
func (v *navigator) headroom(near surroundings, feet geometry.Vec) (float64, bool) {
	lift := agentLift * 1.0
	if hit, low := near.sweep(v.narrow.torso(feet), geometry.Up.Scale(lift)); low {
		lift = float64(lift*hit.Time) - skin
	}
	return lift, !near.fills(v.wide.torso(feet.Raised(lift)))
}

// jumps gives each spot that a jump in one direction can land on.
func (v *navigator) jumps(near surroundings, feet, step geometry.Vec, lift float64, yield func(spot)) {
	top := feet.Raised(lift)
	for cells := 1.0; cells <= jumpReach; cells++ {
		move := step.Scale(cells)
		end := top.Add(move)
		if near.fills(v.wide.torso(end)) {
			return
		}
		if _, blocked := near.sweep(v.wide.torso(top), move); blocked {
			return
		}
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
