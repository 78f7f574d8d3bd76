package network

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// replication is the state of a server's instance that clients have, or refer to.
type replication struct {
	// replicas is by slot. It may still hold those of clients that have gone.
	replicas []*engine.Instance
	// firstReplicas is where replicas begins, which saves allocations.
	firstReplicas [2]*engine.Instance
	// referrers are clients' references that stay empty until the instance reaches them.
	referrers []reference
	// awaitsImage is set when an image of the instance is still to be taken, which will hold its changes.
	awaitsImage bool
}

type reference struct {
	holder   *engine.Instance // a replica
	property string
}

// Trace keeps the replicas alive, since the instance may come back into view.
// It drops those of clients that have left, each of which would keep its whole side.
func (r *replication) Trace(m *vm.Marker) {
	for slot, replica := range r.replicas {
		if replica != nil && replica.Side().Closed() {
			r.replicas[slot] = nil
		}
		m.Mark(r.replicas[slot].Value())
	}
	r.referrers = slices.DeleteFunc(r.referrers, func(each reference) bool { return each.holder.Side().Closed() })
}

// origin is the state of a client's replica.
type origin struct {
	original *engine.Instance
	// present is set when the original is in view, as far as the client knows.
	present bool
	// awaited holds the server's instance that each empty reference is waiting for.
	awaited map[string]*engine.Instance
}

func (c *Client) pair(original, replica *engine.Instance) {
	r := engine.StateOf[replication](original)
	if r.replicas == nil {
		r.replicas = r.firstReplicas[:0]
	}
	for len(r.replicas) <= c.slot {
		r.replicas = append(r.replicas, nil)
	}
	r.replicas[c.slot] = replica
	engine.StateOf[origin](replica).original = original
}

// replicaOf returns the replica that the client has or once had, or nil.
func (c *Client) replicaOf(original *engine.Instance) *engine.Instance {
	r := engine.FindState[replication](original)
	if r == nil || c.slot >= len(r.replicas) {
		return nil
	}
	if replica := r.replicas[c.slot]; replica != nil && replica.Side() == c.Side {
		return replica
	}
	return nil
}

func (c *Client) presentReplica(original *engine.Instance) *engine.Instance {
	if replica := c.replicaOf(original); replica != nil && engine.StateOf[origin](replica).present {
		return replica
	}
	return nil
}

// Counterpart returns an instance's counterpart on a side of the same network. It is nil
// for one that a client made, and for one that has not reached the client or has left it.
func Counterpart(i *engine.Instance, side *engine.Side) *engine.Instance {
	if i == nil || i.Side() == side {
		return i
	}
	if side == nil {
		return nil
	}
	if link := engine.FindState[origin](i); link != nil {
		i = link.original
		if !link.present {
			return nil
		}
	}
	if i.Side() == side {
		return i
	}
	if c := ClientAt(side); c != nil {
		return c.presentReplica(i)
	}
	return nil
}

// IsReplica reports whether an instance is a client's copy of one of the server's.
func IsReplica(i *engine.Instance) bool { return engine.FindState[origin](i) != nil }

// visibility is the clients that see one of the server's instances: all, one, or with the zero value none.
type visibility struct {
	all   bool
	owner *engine.Instance // a Player
}

func (a visibility) includes(c *Client) bool { return a.all || a.owner == c.Player }

// Sees reports whether one of the server's instances replicates to the client.
func (c *Client) Sees(i *engine.Instance) bool { return visibilityOf(i).includes(c) }

// Replicates reports whether one of the server's instances is where some client would see it.
func Replicates(i *engine.Instance) bool { return visibilityOf(i) != visibility{} }

func visibilityOf(i *engine.Instance) visibility {
	if i == i.Side().Game {
		return visibility{all: true}
	}
	return visibilityUnder(i.Parent(), i)
}

// visibilityUnder returns who would see an instance under a parent, which may be nil.
func visibilityUnder(parent, i *engine.Instance) visibility {
	if parent == nil {
		return visibility{}
	}
	return visibilityOf(parent).narrow(parent, i)
}

// narrow takes a parent's visibility to its child's.
func (a visibility) narrow(parent, child *engine.Instance) visibility {
	switch {
	case parent.IsServerOnly() || child.IsLocal():
		return visibility{}
	case a.all && child.ClassName() == "PlayerGui":
		return visibility{owner: parent}
	}
	return a
}
