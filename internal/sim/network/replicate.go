package network

import (
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// node is one instance of a subtree that comes into view or leaves it.
type node struct {
	original, parent *engine.Instance
	visibility       visibility
	// image is taken when the frame ends, as in Roblox: an instance that is
	// parented and then named reaches clients with its name.
	image *engine.Image
}

const nodeSize = int(unsafe.Sizeof(node{}) + unsafe.Sizeof(engine.Image{}))

// appendSubtree lists what some clients see of an instance and its descendants, parents first.
// A filter, unless nil, leaves out an instance with all that is in it.
func appendSubtree(nodes []*node, i *engine.Instance, viewers visibility, filter func(*engine.Instance) bool) []*node {
	if viewers == (visibility{}) || filter != nil && !filter(i) {
		return nodes
	}
	nodes = append(nodes, &node{original: i, parent: i.Parent(), visibility: viewers})
	for _, child := range i.Children() {
		nodes = appendSubtree(nodes, child, viewers.narrow(i, child), filter)
	}
	return nodes
}

// takeImages is for the instances that have come into view since it was last called.
func (s *Server) takeImages() {
	for _, each := range s.awaitingImages {
		each.image = each.original.Image()
		engine.StateOf[replication](each.original).awaitsImage = false
	}
	s.awaitingImages = nil
	s.fillArrivals()
}

// broadcast queues one of the server's changes. A client that has yet to load will find it made.
func (s *Server) broadcast(changed *engine.Instance, arriving []*node, to func(*Client) bool, run func(*Client)) {
	var shared *message
	for _, c := range s.clients {
		if c.loaded && to(c) {
			if shared == nil {
				shared = s.newMessage(run, []vm.Value{changed.Value()})
				for _, each := range arriving {
					shared.bytes += nodeSize + each.original.CopyBytes()
				}
			}
			s.sendTo(c, shared)
		}
	}
}

func (s *Server) replicate(change engine.Change) {
	i := change.Instance
	if s.streamer() != nil {
		s.streamer().Changed(change)
	}
	if len(s.clients) == 0 {
		return
	}
	if change.Kind == engine.ParentChange {
		s.replicateMove(i, change.Old.(*engine.Instance))
		return
	}
	r := engine.FindState[replication](i)
	if r == nil || r.awaitsImage || change.Kind == engine.PropertyChange && !i.Shares(change.Name, change.New) {
		return
	}
	kind, name, v := change.Kind, change.Name, change.New
	viewers, streamsWith := visibilityOf(i), s.streamsWith(i)
	hasIt := func(c *Client) bool { return viewers.includes(c) && c.Has(streamsWith) }
	s.broadcast(i, nil, hasIt, func(c *Client) {
		switch replica := c.presentReplica(i); {
		case replica == nil:
		case kind == engine.AttributeChange:
			replica.SetAttribute(name, v)
		case kind == engine.TagChange:
			s.setTag(replica, name, v.(bool))
		default:
			c.setProperty(replica, name, v)
		}
	})
}

func (s *Server) replicateMove(i, oldParent *engine.Instance) {
	if s.streamer() != nil && (s.inWorkspace(oldParent) || s.inWorkspace(i)) {
		s.replicateStreamedMove(i, oldParent)
		return
	}
	before, after, parent := visibilityUnder(oldParent, i), visibilityOf(i), i.Parent()
	if before == after {
		made := s.clientMove
		s.clientMove = clientMove{}
		needsIt := func(c *Client) bool { return after.includes(c) && made != clientMove{c, i} }
		s.broadcast(i, nil, needsIt, func(c *Client) { c.move(i, parent) })
		return
	}
	if leaving, destroyed := appendSubtree(nil, i, before, nil), i.Destroyed(); len(leaving) > 0 {
		s.fillArrivals()
		loses := func(c *Client) bool { return before.includes(c) && !after.includes(c) }
		s.broadcast(i, nil, loses, func(c *Client) { c.withdraw(leaving, destroyed) })
	}
	if arriving := appendSubtree(nil, i, after, nil); len(arriving) > 0 {
		for _, each := range arriving {
			engine.StateOf[replication](each.original).awaitsImage = true
		}
		s.awaitingImages = append(s.awaitingImages, arriving...)
		s.broadcast(i, arriving, after.includes, func(c *Client) { c.admit(arriving) })
	}
}
