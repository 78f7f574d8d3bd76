package characters

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// skyHeight is where a character drops from when the place has no spawn.
const skyHeight = 100

func spawnMoved(spawn *engine.Instance) {
	parts.Track(spawn)
	if !network.IsReplica(spawn) {
		parts.WatchTouches(spawn)
	}
}

func canSpawnAt(spawn, player *engine.Instance) bool {
	onTeam := !engine.Get[bool](player, "Neutral") && spawn.Get("TeamColor") == player.Get("TeamColor")
	return parts.InWorkspace(spawn) && engine.Get[bool](spawn, "Enabled") && (engine.Get[bool](spawn, "Neutral") || onTeam)
}

// spawnFor returns nil if there is none that the player may use.
func spawnFor(player *engine.Instance) *engine.Instance {
	spawns := parts.Tracked(player.Side(), "SpawnLocation")
	if arrival := engine.FindState[players.ArrivalSpawn](player); arrival != nil && arrival.Name != "" {
		at := slices.IndexFunc(spawns, func(spawn *engine.Instance) bool { return spawn.Name() == arrival.Name && parts.InWorkspace(spawn) })
		arrival.Name = ""
		if at >= 0 {
			return spawns[at]
		}
	}
	if chosen := engine.Get[*engine.Instance](player, "RespawnLocation"); chosen != nil && canSpawnAt(chosen, player) {
		return chosen
	}
	open := slices.DeleteFunc(slices.Clone(spawns), func(spawn *engine.Instance) bool { return !canSpawnAt(spawn, player) })
	switch len(open) {
	case 0:
		return nil
	case 1:
		return open[0]
	}
	return open[player.Side().Random("spawn").IntN(len(open))]
}

// moveToSpawn stands a character on its spawn, or else on whatever is at the origin.
func moveToSpawn(player, character *engine.Instance) {
	h := humanoidIn(character)
	if h == nil || !parts.InWorkspace(character) {
		return
	}
	h.measure()
	if h.root == nil {
		return
	}
	s := parts.SpaceOn(player.Side())
	spawn := spawnFor(player)
	blocks := func(p *space.Part) bool {
		return p.Blocks(engine.Get[string](h.root.Instance, "CollisionGroup")) && !p.Instance.IsDescendantOf(character)
	}
	var feet, ahead geometry.Vec
	if spawn != nil {
		shape := space.ShapeOf(spawn)
		feet = shape.Centre
		ahead = geometry.VecOf(parts.CFrameOf(spawn).LookVector())
		feet.Y = shape.Bounds().Max.Y
	} else if hit, found := s.Ray(geometry.Up.Scale(skyHeight), geometry.Up.Scale(-2*skyHeight), blocks); found {
		feet.Y = skyHeight - float64(2*skyHeight*hit.Time)
	}
	feet.Y += s.Clearance(h.body.Whole(feet), blocks)
	to := facing(feet.Raised(h.rootHeight).Vector3(), ahead)
	parts.PivotTo(character, to.Mul(h.root.CFrame().ToObjectSpace(parts.PivotOf(character))))

	if spawn != nil && engine.Get[int32](spawn, "Duration") > 0 {
		field := player.Side().New("ForceField")
		player.World().After(engine.TicksOf(float64(engine.Get[int32](spawn, "Duration"))), field.Discard, field.Value())
		field.SetParent(character)
	}
}

func spawnTouched(spawn *engine.Instance, h *humanoid) {
	player := h.player()
	if player != nil && !network.IsReplica(spawn) && engine.Get[bool](spawn, "AllowTeamChangeOnTouch") && engine.Get[bool](spawn, "Enabled") {
		player.Receive("TeamColor", spawn.Get("TeamColor"))
		player.Receive("Neutral", spawn.Get("Neutral"))
	}
}
