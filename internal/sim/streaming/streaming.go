// Package streaming chooses which parts and models of Workspace each client has, in a
// place with StreamingEnabled. Package network sends them.
//
// It works only when something has moved: a part is looked at again when it has gone a few
// studs, and so is the area around a player's focus. A place at rest costs nothing.
package streaming

import (
	"iter"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// settings are Workspace's, which no script can change.
type settings struct {
	enabled                 bool
	minRadius, targetRadius float64
	// opportunistic streams out what a player has left behind. Otherwise only low memory would, and that never comes.
	opportunistic bool
	// improved makes a model wait for one of its parts.
	improved bool
	// integrity is the name of an item of Enum.StreamingIntegrityMode.
	integrity string
}

func settingsOf(side *engine.Side) settings {
	workspace := side.Service("Workspace")
	minRadius := member.NumberOf(workspace, "StreamingMinRadius")
	return settings{
		enabled:       workspace.Get("StreamingEnabled") == true,
		minRadius:     minRadius,
		targetRadius:  max(minRadius, member.NumberOf(workspace, "StreamingTargetRadius")),
		opportunistic: member.ItemName(workspace, "StreamOutBehavior") == "Opportunistic",
		improved:      member.ItemName(workspace, "ModelStreamingBehavior") == "Improved",
		integrity:     member.ItemName(workspace, "StreamingIntegrityMode"),
	}
}

// streamer is the state of a server. Its side is nil if the server does not stream.
type streamer struct {
	settings
	side *engine.Side
	// task is awake while a focus may have moved, or anything has changed.
	task engine.Sleeper
	// changed is the instances to look at again, with all that is in them.
	changed   []*engine.Instance
	isChanged map[*engine.Instance]bool
	// holders is the parts and models to look at again by themselves.
	holders []*engine.Instance

	characterDelay engine.Ticks
	// delayed is the characters whose parts are still kept back.
	delayed []*engine.Instance
}

// SetUp makes a server stream, if its place asks for that.
func SetUp(side *engine.Side) {
	if side.Role == engine.Server && settingsOf(side).enabled {
		start(side)
	}
}

// TurnOff makes a server that has no clients yet send them everything, whatever its place says.
func TurnOff(server *engine.Side) {
	engine.SideState[streamer](server).enabled = false
	network.SetStreamer(server, nil)
}

// DelayCharacters makes a new character's parts reach clients some time after its model, with or without StreamingEnabled.
func DelayCharacters(server *engine.Side, delay engine.Ticks) { start(server).characterDelay = delay }

func start(server *engine.Side) *streamer {
	s := engine.SideState[streamer](server)
	if s.side == nil {
		s.side = server
		s.settings = settingsOf(server)
		s.task = server.EachFrameOnceWoken(engine.PreRender, engine.FrameTask{Busy: func() bool { return true }, Run: s.update})
		network.SetStreamer(server, s)
	}
	return s
}

// streamerOf returns nil unless a side is a server with StreamingEnabled.
func streamerOf(side *engine.Side) *streamer {
	if s := engine.SideState[streamer](side); s.enabled {
		return s
	}
	return nil
}

func (s *streamer) markChanged(i *engine.Instance) {
	if !s.isChanged[i] && parts.InWorkspace(i) {
		engine.Put(&s.isChanged, i, true)
		s.changed = append(s.changed, i)
		s.task.Wake()
	}
}

// Changed implements network.Streamer.
func (s *streamer) Changed(change engine.Change) {
	i := change.Instance
	if change.Kind == engine.ParentChange {
		s.delayIfCharacter(i)
		s.markChanged(i)
		if network.Streams(i) || len(i.Children()) > 0 {
			s.markHolders(change.Old.(*engine.Instance))
			s.markHolders(i.Parent())
		}
		return
	}
	if change.Kind != engine.PropertyChange || !s.enabled {
		return
	}
	switch change.Name {
	case "CFrame":
		if i.IsA("BasePart") {
			s.PartMoved(i)
		}
	case "Size", "ModelStreamingMode":
		if network.Streams(i) {
			s.markChanged(i)
		}
	case "Character", "PrimaryPart", "ReplicationFocus":
		s.task.Wake()
	}
}

// markHolders is for a parent, which may be nil, whose children have changed. Those may be why a client has it, or a model above it.
func (s *streamer) markHolders(parent *engine.Instance) {
	for holder := parent; holder != nil; holder = holder.Parent() {
		if network.Streams(holder) && s.waitsForParts(holder) {
			s.holders = append(s.holders, holder)
			s.task.Wake()
		}
	}
}

// cellSize is the studs in a cell of a grid. A part that stays in one cell has not moved enough to matter.
const cellSize = 2

// lastCell is the state of a part that has moved.
type lastCell struct {
	cell  value.Vector3
	known bool
}

// PartMoved implements network.Streamer.
func (s *streamer) PartMoved(part *engine.Instance) {
	if !s.enabled {
		return
	}
	now := lastCell{engine.Get[value.CFrame](part, "CFrame").Position.Scale(1.0 / cellSize).Floor(), true}
	if last := engine.StateOf[lastCell](part); *last != now {
		*last = now
		s.markChanged(part)
	}
}

// Wanted implements network.Streamer.
func (s *streamer) Wanted(client *network.Client) func(*engine.Instance) bool {
	isJoining := engine.StateOf[focus](client.Player).areas == nil
	v := s.newView(client, s.focusOf(client).areas)
	if isJoining {
		v.listNearParts()
	}
	return v.wants
}

func (s *streamer) delayIfCharacter(i *engine.Instance) {
	if s.characterDelay == 0 || !parts.InWorkspace(i) || !slices.ContainsFunc(s.clients(), func(c *network.Client) bool { return players.CharacterOf(c.Player) == i }) {
		return
	}
	s.delayed = member.SetListed(s.delayed, i, true)
	s.side.World.After(s.characterDelay, func() {
		s.delayed = member.SetListed(s.delayed, i, false)
		s.markChanged(i)
	})
}

func (s *streamer) clients() []*network.Client { return network.ServerOf(s.side).Clients() }

func (s *streamer) update(float64) {
	s.task.Sleep()
	changed := s.takeChanged()
	for _, client := range s.clients() {
		if client.Loaded() {
			s.updateClient(client, changed)
		}
	}
}

// takeChanged returns the parts and models that have changed, with the rest of each moving assembly.
func (s *streamer) takeChanged() (changed []*engine.Instance) {
	roots := s.changed
	s.changed = nil
	clear(s.isChanged)
	listed := map[*engine.Instance]bool{}
	add := func(i *engine.Instance) {
		if !listed[i] && network.Streams(i) && parts.InWorkspace(i) {
			listed[i] = true
			changed = append(changed, i)
		}
	}
	for _, root := range roots {
		for _, i := range append([]*engine.Instance{root}, root.Descendants()...) {
			if listed[i] {
				continue
			}
			add(i)
			for _, joined := range movingAssembly(i) {
				add(joined.Instance)
			}
		}
	}
	for _, holder := range s.holders {
		add(holder)
	}
	s.holders = nil
	return changed
}

// movingAssembly returns the parts that stream together with one, or nil if it streams alone.
func movingAssembly(i *engine.Instance) []*space.Part {
	if !i.IsA("BasePart") || i.Get("Anchored") == true || len(space.PartOf(i).Joints()) == 0 {
		return nil
	}
	if assembly := space.PartOf(i).Assembly(); !assembly.Anchored {
		return assembly.Parts
	}
	return nil
}

func (s *streamer) updateClient(client *network.Client, changed []*engine.Instance) {
	f := s.focusOf(client)
	keptBefore := f.kept
	moved := s.enabled && s.follow(f, client.Player)
	near, kept := s.newView(client, f.areas), s.newView(client, f.kept)
	settle := func(i *engine.Instance) {
		if client.Has(i) {
			kept.streamOutIfFar(i)
		} else {
			near.streamInIfNear(i)
		}
	}
	for _, i := range changed {
		settle(i)
	}
	if !moved {
		return
	}
	for part := range s.partsWithin(f.areas, func(part *engine.Instance) bool { return !client.Has(part) && near.reaches(part) }) {
		settle(part)
	}
	if s.opportunistic {
		for part := range s.partsWithin(keptBefore, func(part *engine.Instance) bool { return client.Has(part) && !kept.reaches(part) }) {
			settle(part)
		}
	}
	s.sendLoadedAreas(client, f.kept)
}

// partsWithin yields the parts in the boxes around some areas that pass a test, each with the rest of its moving assembly.
func (s *streamer) partsWithin(areas []sphere, passes func(*engine.Instance) bool) iter.Seq[*engine.Instance] {
	return func(yield func(*engine.Instance) bool) {
		seen := map[*space.Part]bool{}
		for _, area := range areas {
			for _, part := range parts.SpaceOn(s.side).Within(area.bounds(), func(p *space.Part) bool { return !p.IsTerrain() && passes(p.Instance) }) {
				if seen[part] {
					continue
				}
				for _, each := range append([]*space.Part{part}, movingAssembly(part.Instance)...) {
					seen[each] = true
					if !yield(each.Instance) {
						return
					}
				}
			}
		}
	}
}
