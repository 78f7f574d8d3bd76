package streaming

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

type sphere struct {
	centre geometry.Vec
	radius float64
}

func (a sphere) bounds() geometry.Bounds {
	return geometry.Bounds{Min: a.centre, Max: a.centre}.Grown(a.radius)
}

func (a sphere) holds(b sphere) bool { return a.centre.Sub(b.centre).Length()+b.radius <= a.radius }

// focus is the state of a server's Player: where its parts stream in.
type focus struct {
	// main is around ReplicationFocus or the character. It stays where it was while the player has neither.
	main sphere
	// extra is the parts given to AddReplicationFocus, and requests the areas of recent calls of RequestStreamAroundAsync.
	extra    []*engine.Instance
	requests []sphere

	// areas is what has been streamed in, and is nil until the client loads. Nothing streams out of kept.
	areas, kept []sphere
	// visited is all that has ever been streamed in, roughly. It is empty if what is left behind streams out.
	visited []sphere
}

func (f *focus) Trace(m *vm.Marker) { vm.MarkEach(m, f.extra) }

// step is how far a focus moves before more streams in.
func (s *streamer) step() float64 { return max(2*cellSize, s.targetRadius/32) }

func (s *streamer) focusOf(client *network.Client) *focus {
	f := engine.StateOf[focus](client.Player)
	if f.areas == nil && s.enabled {
		f.main = s.nearEverySpawn()
		s.follow(f, client.Player)
		s.sendLoadedAreas(client, f.kept)
	}
	return f
}

// nearEverySpawn is what a player needs wherever they will spawn. Its radius is negative if the spawns are far apart.
func (s *streamer) nearEverySpawn() sphere {
	var spawns []geometry.Vec
	for _, spawn := range parts.Tracked(s.side, "SpawnLocation") {
		if spawn.Get("Enabled") == true {
			spawns = append(spawns, parts.CentreOf(spawn))
		}
	}
	var all geometry.Bounds
	for n, at := range spawns {
		if n == 0 {
			all = geometry.Bounds{Min: at, Max: at}
		}
		all = all.Union(geometry.Bounds{Min: at, Max: at})
	}
	return sphere{all.Centre(), s.targetRadius - all.Size().Scale(0.5).Length()}
}

// mainPart returns nil if the player has no focus now.
func mainPart(player *engine.Instance) *engine.Instance {
	if part := engine.Get[*engine.Instance](player, "ReplicationFocus"); part != nil {
		return part
	}
	character := players.CharacterOf(player)
	if character == nil {
		return nil
	}
	return cmp.Or(engine.Get[*engine.Instance](character, "PrimaryPart"), character.Child("HumanoidRootPart"))
}

// around returns the area of a part, which may be nil, unless that is not in Workspace.
func (s *streamer) around(part *engine.Instance) (sphere, bool) {
	if part == nil || !part.IsA("BasePart") || !parts.InWorkspace(part) || !parts.CentreOf(part).Finite() {
		return sphere{}, false
	}
	return sphere{parts.CentreOf(part), s.targetRadius}, true
}

// follow brings a player's areas up to date, and reports whether they have changed.
func (s *streamer) follow(f *focus, player *engine.Instance) (moved bool) {
	if area, found := s.around(mainPart(player)); found {
		f.main = area
	}
	areas := append([]sphere{f.main}, f.requests...)
	for _, part := range f.extra {
		if area, found := s.around(part); found {
			areas = append(areas, area)
		}
	}
	if slices.EqualFunc(areas, f.areas, func(a, b sphere) bool { return a.radius == b.radius && a.centre.Sub(b.centre).Length() < s.step() }) {
		return false
	}
	f.areas = areas
	f.kept = nil
	for _, area := range areas {
		// The margin keeps what is at the edge from going in and out at each step.
		wider := sphere{area.centre, area.radius + float64(2*s.step())}
		f.kept = append(f.kept, wider)
		if !s.opportunistic && !slices.ContainsFunc(f.visited, func(old sphere) bool { return old.holds(area) }) {
			f.visited = append(f.visited, wider)
		}
	}
	f.kept = append(f.kept, f.visited...)
	return true
}
