package network

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// replicas is the state of a server's instance that clients have, or refer to.
type replicas struct {
	// twins is by slot. It may still hold those of clients that have gone.
	twins []*engine.Instance
	// referrers are clients' references that stay empty until the instance reaches them.
	referrers []reference
	// unsealed tells that an image of the instance is still to be taken, which will hold its changes.
	unsealed bool
}

type reference struct {
	holder   *engine.Instance // a twin
	property string
}

// Trace keeps the twins alive, since the instance may come back into view.
// It drops those of clients that have left, each of which would keep its whole side.
func (r *replicas) Trace(m *vm.Marker) {
	for slot, twin := range r.twins {
		if twin != nil && twin.Side().Closed() {
			r.twins[slot] = nil
		}
		m.Mark(r.twins[slot].Value())
	}
	r.referrers = slices.DeleteFunc(r.referrers, func(each reference) bool { return each.holder.Side().Closed() })
}

// origin is the state of a client's twin.
type origin struct {
	original *engine.Instance
	// present tells that the original is in view, as far as the client has heard.
	present bool
	// awaited holds the server's instance that each empty reference stands for.
	awaited map[string]*engine.Instance
}

func (c *Client) pair(original, twin *engine.Instance) {
	r := engine.StateOf[replicas](original)
	for len(r.twins) <= c.slot {
		r.twins = append(r.twins, nil)
	}
	r.twins[c.slot] = twin
	engine.StateOf[origin](twin).original = original
}

// twinOf returns the twin that the client has or once had, or nil.
func (c *Client) twinOf(original *engine.Instance) *engine.Instance {
	r := engine.FindState[replicas](original)
	if r == nil || c.slot >= len(r.twins) {
		return nil
	}
	if twin := r.twins[c.slot]; twin != nil && twin.Side() == c.Side {
		return twin
	}
	return nil
}

func (c *Client) presentTwin(original *engine.Instance) *engine.Instance {
	if twin := c.twinOf(original); twin != nil && engine.StateOf[origin](twin).present {
		return twin
	}
	return nil
}

// Twin returns an instance's counterpart on a side of the same network. It is nil
// for one that a client made, and for one that has not reached the client or has left it.
func Twin(i *engine.Instance, side *engine.Side) *engine.Instance {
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
		return c.presentTwin(i)
	}
	return nil
}

// IsTwin reports whether an instance is a client's copy of one of the server's.
func IsTwin(i *engine.Instance) bool { return engine.FindState[origin](i) != nil }

// audience is the clients that see one of the server's instances: all, one, or with the zero value none.
type audience struct {
	all   bool
	owner *engine.Instance // a Player
}

func (a audience) includes(c *Client) bool { return a.all || a.owner == c.Player }

// Sees reports whether one of the server's instances replicates to the client.
func (c *Client) Sees(i *engine.Instance) bool { return audienceOf(i).includes(c) }

// Replicates reports whether one of the server's instances is where some client would see it.
func Replicates(i *engine.Instance) bool { return audienceOf(i) != audience{} }

func audienceOf(i *engine.Instance) audience {
	if i == i.Side().Game {
		return audience{all: true}
	}
	return audienceUnder(i.Parent(), i)
}

// audienceUnder returns who would see an instance under a parent, which may be nil.
func audienceUnder(parent, i *engine.Instance) audience {
	if parent == nil {
		return audience{}
	}
	return audienceOf(parent).narrow(parent, i)
}

// narrow takes a parent's audience to its child's.
func (a audience) narrow(parent, child *engine.Instance) audience {
	switch {
	case parent.IsServerOnly() || child.IsLocal():
		return audience{}
	case a.all && child.ClassName() == "PlayerGui":
		return audience{owner: parent}
	}
	return a
}
