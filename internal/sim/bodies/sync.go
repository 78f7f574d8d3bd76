package bodies

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// pose is where a part of an assembly is, and how that moves. It goes from the owner to every other side.
type pose struct {
	at value.CFrame
	motion
	resting, teleported bool
	// owner is the server's Player, or nil.
	owner *engine.Instance
	epoch int
	bumps []bump
}

// bump is two parts that pressed on each other in a step, as the side that made the step has them.
type bump [2]*engine.Instance

// send gives the other sides the body's pose, if this side owns it or is handing it over.
func (b *body) send(handOver bool) {
	w := b.world
	bumps, teleported := b.bumps, b.teleported
	b.bumps, b.teleported = nil, false
	if !w.hasPeers() || !w.isServer() && b.replica == nil {
		return
	}
	now := &pose{motion: b.currentMotion(), resting: b.resting, teleported: teleported || handOver, owner: b.owner, epoch: b.epoch, bumps: bumps}
	if w.isServer() {
		now.at = b.root.CFrame()
		broadcast(b.root.Instance, now, nil)
		return
	}
	now.at = b.replica.CFrame()
	if original := network.Counterpart(b.replica.Instance, network.ServerSide(w.side)); original != nil {
		network.ToServer(w.side, func(player *engine.Instance) {
			now.owner = player
			On(original.Side()).fromClient(original, now)
		}, original.Value())
	}
}

// broadcast sends a pose of one of the server's parts to the clients, but for that of one player, who may be nil.
func broadcast(part *engine.Instance, now *pose, except *engine.Instance) {
	network.ToViewers(part, func(client *network.Client) {
		if twin := network.Counterpart(part, client.Side); twin != nil && client.Player != except {
			On(client.Side).fromServer(twin, now, now.owner == client.Player)
		}
	})
}

func (w *World) fromClient(part *engine.Instance, now *pose) {
	b := w.bodyOf(part)
	if b == nil || b.owner != now.owner || b.epoch != now.epoch || b.renew {
		return
	}
	b.follow(space.PartOf(part), now)
	broadcast(part, now, now.owner)
	w.reported = append(w.reported, b)
}

func (w *World) fromServer(part *engine.Instance, now *pose, mine bool) {
	p := space.PartOf(part)
	b := w.of(p)
	if b == nil || b.driver != nil || b.named == p && (now.epoch < b.epoch || b.mine && now.epoch == b.epoch) {
		return
	}
	b.handOver()
	b.mine, b.epoch, b.named = mine, now.epoch, p
	b.follow(p, now)
	if mine {
		b.original = network.Counterpart(part, network.ServerSide(w.side))
		w.watch()
		if !b.resting {
			w.enqueue(b.root)
		}
	}
}

// follow takes a pose that another side has given one of the body's parts.
func (b *body) follow(p *space.Part, now *pose) {
	w := b.world
	to := now.at
	if p != b.root {
		to = to.Mul(b.assembly.OffsetOf(p).Inverse())
	}
	const noticeable = 0.005
	moved := !to.FuzzyEq(b.root.CFrame(), noticeable) || now.velocity.Length() > 1
	b.motion, b.resting = now.motion, now.resting
	swept := b.shift(to, now.teleported)
	if moved && w.watching && w.space.HasFloor() {
		w.passed = append(w.passed, swept)
	}
	for _, pair := range now.bumps {
		first, second := network.Counterpart(pair[0], w.side), network.Counterpart(pair[1], w.side)
		if first != nil && second != nil {
			w.space.Bump(space.PartOf(first), space.PartOf(second))
		}
	}
}

// putBack moves a client's part to where its server has anchored it.
func (w *World) putBack(p *space.Part, at value.CFrame) {
	if w.of(p) == nil {
		p.Put(at)
	}
}
