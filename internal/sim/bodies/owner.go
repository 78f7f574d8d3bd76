package bodies

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// The server decides who owns each mechanism: the assemblies that constraints join.
//
// Automatic ownership goes to the nearest player, but is put into effect only while that matters. A body at
// rest waits with the server, and a side takes it at once when a script or another body there acts on it.

const (
	// A player gets what comes within claimDistance, and keeps it as far as keepDistance, unless another is nearer by the difference.
	claimDistance, keepDistance = 30, 36
	// keepSeconds is how long a body stays with its side after a script or another body has acted on it.
	keepSeconds = 0.5
)

// ownership says who moves a body.
type ownership struct {
	// owner is the player whose client moves it now, on the server. On a client, mine says so.
	owner *engine.Instance
	mine  bool
	// named is the part that a client last heard of this under, and original is the server's. Its joints may lag behind the server's.
	named    *space.Part
	original *engine.Instance
	// epoch grows with each hand-over, so that poses from before it are ignored.
	epoch int
	// manual is set by SetNetworkOwner, with the player that it chose.
	manual bool
	chosen *engine.Instance
	// firm is set if distance has no say.
	firm      bool
	keepUntil engine.Ticks
	// renew is set when the owner's idea of the body is out of date.
	renew, teleported bool
	mechanism         *mechanism
}

// owners is what a World knows of ownership.
type owners struct {
	epochs, linkRevision int
	// reported holds the bodies that have moved since the server last thought about their owners.
	reported []*body
	// candidates is where the players are, as of the frame candidatesAt.
	candidates   []candidate
	candidatesAt int64
}

type candidate struct {
	player *engine.Instance
	at     Vec
}

type mechanism struct {
	bodies []*body
	// riders are the roots of the characters in them.
	riders     []*space.Part
	revision   int
	assignedAt int64
}

// now numbers the frames from 1.
func (w *World) now() int64 { return w.side.World.Frames() + 1 }

func (w *World) isServer() bool { return w.side.Role == engine.Server }

func (w *World) hasPeers() bool {
	server := network.ServerOf(w.side)
	return server != nil && len(server.Clients()) > 0
}

func (b *body) inherit(old *body) {
	if old != nil {
		b.ownership, b.resting = old.ownership, old.resting && b.motion == motion{}
		b.renew = b.renew || old.root != b.root || old.partCount != b.partCount
	}
	if b.named != nil && stateOf(b.named).body != b {
		b.mine, b.epoch, b.named = false, 0, nil
	}
	if b.driver != nil {
		b.owner, b.mine = nil, false
	}
	if b.replica == nil && (old == nil || old.root != b.root) {
		b.world.epochs++
		b.epoch = b.world.epochs
		b.keepOwner()
	}
}

// Link makes the assemblies of two parts one mechanism, until Unlink has been called as often.
func (w *World) Link(a, b *engine.Instance) {
	w.relink(a, b, func(links []*space.Part, other *space.Part) []*space.Part { return append(links, other) })
}

// Unlink undoes one Link.
func (w *World) Unlink(a, b *engine.Instance) {
	w.relink(a, b, func(links []*space.Part, other *space.Part) []*space.Part {
		if at := slices.Index(links, other); at >= 0 {
			return slices.Delete(links, at, at+1)
		}
		return links
	})
}

func (w *World) relink(a, b *engine.Instance, edit func([]*space.Part, *space.Part) []*space.Part) {
	first, second := space.PartOf(a), space.PartOf(b)
	stateOf(first).links = edit(stateOf(first).links, second)
	stateOf(second).links = edit(stateOf(second).links, first)
	w.linkRevision++
	w.enqueue(first, second)
}

func (w *World) mechanismOf(b *body) *mechanism {
	if b.mechanism != nil && b.mechanism.revision == w.linkRevision {
		return b.mechanism
	}
	m := &mechanism{bodies: []*body{b}, revision: w.linkRevision}
	b.mechanism = m
	for n := 0; n < len(m.bodies); n++ {
		for _, p := range m.bodies[n].assembly.Parts {
			if p.Driver != nil {
				m.riders = append(m.riders, p)
			}
			for _, linked := range stateOf(p).links {
				if next := w.of(linked); next != nil && next.mechanism != m {
					next.mechanism = m
					m.bodies = append(m.bodies, next)
				}
			}
		}
	}
	return m
}

// rightfulOwner returns the player who should own a mechanism, or nil for the server, and whether distance has no say.
func (w *World) rightfulOwner(m *mechanism) (player *engine.Instance, firm bool) {
	for _, b := range m.bodies {
		if b.driver != nil {
			return b.driver.Owner(), true
		}
	}
	return w.statedOwner(m)
}

// statedOwner is what scripts are told. It differs from rightfulOwner for a character, which never changes sides.
func (w *World) statedOwner(m *mechanism) (player *engine.Instance, firm bool) {
	for _, b := range m.bodies {
		if b.manual && (b.chosen == nil || network.ClientOf(b.chosen) != nil) {
			return b.chosen, true
		}
	}
	for _, root := range m.riders {
		driver, ok := root.Driver.(Driver)
		if !ok || driver.Owner() == nil {
			continue
		}
		if seat := root.Seat(); player == nil || seat != nil && seat.Instance.IsA("VehicleSeat") {
			player = driver.Owner()
		}
	}
	if player != nil {
		return player, true
	}
	return w.nearestPlayer(m.bodies[0]), false
}

func (w *World) nearestPlayer(b *body) (nearest *engine.Instance) {
	at := geometry.VecOf(b.root.CFrame().Position)
	least := float64(claimDistance)
	for _, c := range w.livingPlayers() {
		distance := c.at.Sub(at).Length()
		if c.player == b.owner {
			distance -= keepDistance - claimDistance
		}
		if distance < least {
			nearest, least = c.player, distance
		}
	}
	return nearest
}

func (w *World) livingPlayers() []candidate {
	if w.candidatesAt == w.now() {
		return w.candidates
	}
	w.candidatesAt, w.candidates = w.now(), nil
	for _, client := range network.ServerOf(w.side).Clients() {
		character := players.CharacterOf(client.Player)
		humanoid := space.HumanoidIn(character)
		if humanoid == nil || engine.Get[float32](humanoid, "Health") <= 0 {
			continue
		}
		if root := character.Child("HumanoidRootPart"); root != nil && root.IsA("BasePart") {
			w.candidates = append(w.candidates, candidate{client.Player, geometry.VecOf(engine.Get[value.CFrame](root, "CFrame").Position)})
		}
	}
	return w.candidates
}

// assign gives a body's mechanism to the side that should move it now.
func (w *World) assign(b *body) {
	if !w.isServer() || !w.hasPeers() && b.owner == nil {
		return
	}
	m := w.mechanismOf(b)
	m.assignedAt = w.now()
	player, firm := w.rightfulOwner(m)
	switch now := w.side.World.Now(); {
	case firm:
	case !slices.ContainsFunc(m.bodies, func(each *body) bool { return !each.resting }):
		player = nil
	case slices.ContainsFunc(m.bodies, func(each *body) bool { return now < each.keepUntil }):
		player = m.bodies[0].owner
	}
	w.giveMechanism(m, player, firm)
}

// giveMechanism leaves it with the server if the player's client lacks any of it.
func (w *World) giveMechanism(m *mechanism, player *engine.Instance, firm bool) {
	client := network.ClientOf(player)
	lacks := func(b *body) bool {
		twin := network.Counterpart(b.root.Instance, client.Side)
		return twin == nil || space.RootOf(twin) == nil
	}
	if client == nil || !w.space.HasFloor() || slices.ContainsFunc(m.bodies, lacks) {
		player = nil
	}
	for _, b := range m.bodies {
		b.firm = firm
		if b.driver == nil && (b.owner != player || b.renew && player != nil) {
			b.give(player)
		}
		b.renew = false
	}
}

func (b *body) give(player *engine.Instance) {
	w := b.world
	if b.inWorld {
		b.resting = !b.rigid.Awake()
	}
	b.handOver()
	w.epochs++
	b.owner, b.epoch = player, w.epochs
	b.send(true)
	if player == nil && !b.resting {
		w.enqueue(b.root)
	}
}

func (w *World) reassign() {
	for _, b := range w.reported {
		if b.assembly != nil && (b.owner != nil || w.hasPeers()) && w.mechanismOf(b).assignedAt != w.now() {
			w.assign(b)
		}
	}
	clear(w.reported)
	w.reported = w.reported[:0]
}

// onServer returns the server's body for a client's, or nil.
func (w *World) onServer(b *body) *body {
	server := network.ServerSide(w.side)
	if part := network.Counterpart(b.replica.Instance, server); part != nil {
		return On(server).bodyOf(part)
	}
	return nil
}

func (b *body) keepOwner() {
	if b.replica != nil {
		b = b.world.onServer(b)
	}
	if b != nil {
		b.keepUntil = b.world.side.World.Now() + engine.TicksOf(keepSeconds)
	}
}

// takeForScript gives this side a body that one of its scripts acts on, if automatic ownership allows.
func (w *World) takeForScript(b *body) {
	switch {
	case b.replica != nil && !b.mine:
		w.claim(b)
	case b.owner != nil && !b.firm:
		w.giveMechanism(w.mechanismOf(b), nil, false)
	}
	if b.movesHere() {
		b.keepOwner()
	}
}

// takeOver is for a body of another side that one of this side's is about to meet. It reports whether this side has it now.
func (w *World) takeOver(b *body) bool {
	if b.replica == nil {
		if !b.firm {
			w.giveMechanism(w.mechanismOf(b), nil, false)
		}
		return b.movesHere() && b.resting // one that is moving joins the next step
	}
	theirs := w.onServer(b)
	if theirs == nil || !theirs.resting || !b.resting {
		return false
	}
	server := theirs.world
	player, firm := server.rightfulOwner(server.mechanismOf(theirs))
	return (!firm || player == network.ClientAt(w.side).Player) && w.take(b, theirs, firm)
}

// Claim is for a client that acts on a part, and takes its assembly if the player is its rightful owner.
func (w *World) Claim(i *engine.Instance) {
	if b := w.bodyOf(i); b != nil && b.driver == nil && b.replica != nil {
		w.takeForScript(b)
	}
}

func (w *World) claim(b *body) bool {
	theirs := w.onServer(b)
	if theirs == nil || theirs.driver != nil {
		return false
	}
	server := theirs.world
	player, firm := server.rightfulOwner(server.mechanismOf(theirs))
	return player == network.ClientAt(w.side).Player && w.take(b, theirs, firm)
}

// take hands a mechanism to this client with no delay, as if that had been done some time ago.
func (w *World) take(b, theirs *body, firm bool) bool {
	player := network.ClientAt(w.side).Player
	m := theirs.world.mechanismOf(theirs)
	theirs.world.giveMechanism(m, player, firm)
	for _, each := range m.bodies {
		if twin := network.Counterpart(each.root.Instance, w.side); twin != nil && each.owner == player {
			if own := w.bodyOf(twin); own != nil && own.driver == nil {
				if own.named == nil { // no pose has arrived yet
					own.motion, own.resting = each.motion, each.resting
				}
				own.mine, own.epoch = true, each.epoch
				own.named, own.original = space.PartOf(twin), each.root.Instance
				each.keepOwner()
				w.watch()
				if !own.resting {
					w.enqueue(own.root)
				}
			}
		}
	}
	return b.mine
}

// giveBack is for a part that has left a client's Workspace. If the client was moving it, the server must think again.
func (w *World) giveBack(p *space.Part) {
	old := stateOf(p).body
	if old != nil && old.mine && old.named == p {
		On(old.original.Side()).enqueue(space.PartOf(old.original))
	}
}

// PlayerLeaving gives the server what a player owned. Their character must have gone.
func (w *World) PlayerLeaving(player *engine.Instance) {
	w.candidatesAt = 0
	if !w.watching {
		return
	}
	for _, p := range w.space.LooseWithin(geometry.Everywhere) {
		b := w.of(p)
		if b.chosen == player {
			b.manual, b.chosen = false, nil
		}
		if b.owner == player {
			b.firm, b.resting = false, false
			b.give(nil)
		}
	}
}

// Owner returns the player who owns a loose part on the server, or nil, and whether that is automatic.
func (w *World) Owner(i *engine.Instance) (player *engine.Instance, automatic bool) {
	b := w.bodyOf(i)
	if b == nil {
		return nil, true
	}
	m := w.mechanismOf(b)
	if w.hasPeers() {
		w.candidatesAt = 0
		player, _ = w.statedOwner(m)
	}
	return player, !slices.ContainsFunc(m.bodies, func(each *body) bool { return each.manual })
}

// SetOwner gives a loose part's mechanism to a player, or with nil to the server, or else makes that automatic.
// It reports false if the mechanism has a character in it, which stays with the side that it has.
func (w *World) SetOwner(i, player *engine.Instance, automatic bool) bool {
	b := w.bodyOf(i)
	m := w.mechanismOf(b)
	obeyed := true
	for _, each := range m.bodies {
		each.manual, each.chosen = !automatic, player
		obeyed = obeyed && (automatic || each.driver == nil || each.driver.Owner() == player)
	}
	w.assign(b)
	return obeyed
}
