package parts

import (
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// maxAgentSize bounds the work of one search.
const maxAgentSize = 256

func definePathfinding(c *engine.Catalog) {
	c.Define("PathfindingService", engine.Model{Members: engine.Members{
		"CreatePath": member.Limited(member.Query(func(c engine.Call) any { return newPath(c.Self.Side(), agentArg(c)) }), "no climbing"),
		"FindPathAsync": member.AsyncQuery(func(c engine.Call) any {
			path := newPath(c.Self.Side(), defaultAgent)
			computePath(path, VecArg(c, 1), VecArg(c, 2))
			return path
		}),
	}})
	c.Define("Path", engine.Model{Members: engine.Members{
		"Status": member.StoredOr("Status", member.EnumItem("PathStatus", "NoPath")),
		"ComputeAsync": member.AsyncMethod(func(c engine.Call) member.Reply {
			computePath(c.Self, VecArg(c, 1), VecArg(c, 2))
			return func() []any { return nil }
		}),
		"GetWaypoints": member.Query(func(c engine.Call) any {
			return member.ArrayOf(c.World, engine.StateOf[pathState](c.Self).waypoints, func(w space.Waypoint) any {
				return datatype.PathWaypoint{Position: w.Position.Vector3(), Action: member.EnumItem("PathWaypointAction", w.Action), Label: w.Label}
			})
		}),
		"GetPointCoordinates": member.Query(func(c engine.Call) any {
			return member.ArrayOf(c.World, engine.StateOf[pathState](c.Self).waypoints, func(w space.Waypoint) any { return w.Position.Vector3() })
		}),
		"CheckOcclusionAsync": member.AsyncQuery(checkOcclusion),
	}.With(engine.Behaviour{Listen: watchPath}, "Blocked", "Unblocked")})
}

var defaultAgent = space.Agent{Radius: 2, Height: 5, CanJump: true, Spacing: 4}

// pathState is the state of a Path.
type pathState struct {
	agent     space.Agent
	waypoints []space.Waypoint
	// blocked is the waypoint that Blocked last fired for, counted from 1, or 0.
	blocked int
	watched bool
}

func (r *pathState) Trace(m *vm.Marker) { m.Count(len(r.waypoints) * waypointSize) }

const waypointSize = 64

func newPath(side *engine.Side, agent space.Agent) *engine.Instance {
	path := side.New("Path")
	engine.StateOf[pathState](path).agent = agent
	return path
}

func agentArg(c engine.Call) space.Agent {
	agent := defaultAgent
	if c.Arg(1).IsNil() {
		return agent
	}
	options := member.TableArg(c, 1, "Dictionary")
	length := func(name string, into *float64, least, most float64) {
		if v := options.GetField(name); !v.IsNil() {
			given, ok := v.ToNumber()
			if !ok || math.IsNaN(given) {
				c.World.Fail("%s must be a number", name)
			}
			*into = min(max(given, least), most)
		}
	}
	length("AgentRadius", &agent.Radius, 0.1, maxAgentSize)
	length("AgentHeight", &agent.Height, 0.1, maxAgentSize)
	length("WaypointSpacing", &agent.Spacing, 0, math.MaxFloat64)
	if v := options.GetField("AgentCanJump"); !v.IsNil() {
		agent.CanJump = v.Truthy()
	}
	if options.GetField("AgentCanClimb").Truthy() {
		c.World.NoteInert("AgentCanClimb")
	}
	if settings := options.GetField("PathSettings").AsTable(); settings != nil {
		agent.Partial = settings.GetField("SupportPartialPath").Truthy()
	}
	if costs := options.GetField("Costs").AsTable(); costs != nil {
		agent.Costs = map[string]float64{}
		for key, v := range costs.All {
			name, isText := key.AsString()
			if cost, isNumber := v.ToNumber(); isText && isNumber {
				agent.Costs[name] = cost
			}
		}
	}
	return agent
}

func computePath(path *engine.Instance, from, to geometry.Vec) {
	var links []space.Link
	for _, link := range Tracked(path.Side(), "PathfindingLink") {
		first := engine.Get[*engine.Instance](link, "Attachment0")
		last := engine.Get[*engine.Instance](link, "Attachment1")
		if first == nil || last == nil {
			continue
		}
		way := space.Link{From: AttachmentPosition(first), To: AttachmentPosition(last), Label: engine.Get[string](link, "Label")}
		links = append(links, way)
		if engine.Get[bool](link, "IsBidirectional") {
			links = append(links, space.Link{From: way.To, To: way.From, Label: way.Label})
		}
	}
	r := engine.StateOf[pathState](path)
	waypoints, status := SpaceOn(path.Side()).FindPath(r.agent, from, to, links)
	r.waypoints = waypoints
	r.blocked = 0
	path.World().VM.Charge(len(r.waypoints) * waypointSize)
	path.Set("Status", member.EnumItem("PathStatus", status))
}

func checkOcclusion(c engine.Call) any {
	r := engine.StateOf[pathState](c.Self)
	start := member.IntOr(c, 1, -1)
	if start < 0 || start > len(r.waypoints) {
		c.World.Fail("start must be from 0 to the number of waypoints")
	}
	if at := SpaceOn(c.Self.Side()).FirstBlocked(r.agent, r.waypoints, max(start-1, 0)); at >= 0 {
		return at + 1
	}
	return -1
}

// pathWatch is the state of a PathfindingService: the paths that scripts listen to.
type pathWatch struct {
	paths    []*engine.Instance
	revision int
	due      engine.Ticks
	started  bool
}

// pathCheckSeconds spaces the checks while something keeps moving.
const pathCheckSeconds = 0.25

// maxWatchedPaths drops the oldest, since scripts leave a listener on each path that they have finished with.
const maxWatchedPaths = 128

func (watch *pathWatch) Trace(m *vm.Marker) { vm.MarkEach(m, watch.paths) }

func watchPath(path *engine.Instance, _ bool) {
	side := path.Side()
	r := engine.StateOf[pathState](path)
	watch := engine.StateOf[pathWatch](side.Service("PathfindingService"))
	s := SpaceOn(side)
	if !r.watched {
		r.watched = true
		watch.paths = append(watch.paths, path)
	}
	if len(watch.paths) > maxWatchedPaths {
		engine.StateOf[pathState](watch.paths[0]).watched = false
		watch.paths = watch.paths[1:]
	}
	if !watch.started {
		watch.started = true
		side.EachFrame(engine.Simulation, engine.FrameTask{
			Busy: func() bool { return len(watch.paths) > 0 && watch.revision != s.Revision() },
			Run:  func(float64) { watch.check(side.World, s) },
		})
	}
}

func (watch *pathWatch) check(w *engine.World, s *space.Space) {
	if w.Now() < watch.due {
		return
	}
	watch.revision = s.Revision()
	watch.due = w.Now() + engine.TicksOf(pathCheckSeconds)
	watch.paths = slices.DeleteFunc(watch.paths, func(path *engine.Instance) bool {
		r := engine.StateOf[pathState](path)
		r.watched = path.Event("Blocked").HasListeners() || path.Event("Unblocked").HasListeners()
		return !r.watched
	})
	for _, path := range slices.Clone(watch.paths) {
		r := engine.StateOf[pathState](path)
		was := r.blocked
		r.blocked = s.FirstBlocked(r.agent, r.waypoints, 0) + 1
		if r.blocked == was {
			continue
		}
		if r.blocked == 0 {
			member.Emit(path, "Unblocked", was)
		} else {
			member.Emit(path, "Blocked", r.blocked)
		}
	}
}
