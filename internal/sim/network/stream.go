package network

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// With a Streamer, a client has only some of the parts and models in Workspace. The server
// keeps the set that it has sent to each. A client that has one also has its ancestors, and
// has whatever else is in it, down to the next part or model.

// Streamer chooses the parts and models in Workspace that each client gets.
type Streamer interface {
	// Changed is called with each change on the server. It runs no Luau.
	Changed(engine.Change)
	// PartMoved is called when a part has moved without a Change.
	PartMoved(part *engine.Instance)
	// Wanted returns a test of whether a client should now get a part or a model, given that it has the parent.
	Wanted(*Client) func(*engine.Instance) bool
}

// SetStreamer makes a server's side stream. Call it before any client connects.
func SetStreamer(side *engine.Side, streamer Streamer) {
	engine.SideState[endpoint](side).streamer = streamer
}

func (s *Server) streamer() Streamer { return s.endpoint.streamer }

// PartMoved must be called when a server's part has moved with the side's AfterChange turned off.
func PartMoved(part *engine.Instance) {
	if s := ServerOf(part.Side()); s != nil && s.Side == part.Side() && s.streamer() != nil {
		s.streamer().PartMoved(part)
	}
}

// Streams reports whether an instance is of a class that streams.
func Streams(i *engine.Instance) bool {
	if i.IsA("BasePart") {
		return i.ClassName() != "Terrain"
	}
	return i.IsA("Model") && i.ClassName() != "Workspace"
}

func (s *Server) inWorkspace(i *engine.Instance) bool {
	workspace := s.Side.Service("Workspace")
	return i != nil && (i == workspace || i.IsDescendantOf(workspace))
}

// streamsWith returns the part or the model that an instance streams with, which may be itself. It is nil if there is none.
func (s *Server) streamsWith(i *engine.Instance) *engine.Instance {
	if s.streamer() == nil || !s.inWorkspace(i) {
		return nil
	}
	for i != nil && !Streams(i) {
		i = i.Parent()
	}
	return i
}

// Has reports whether a part or a model in Workspace has been sent to the client. It is true for nil.
func (c *Client) Has(i *engine.Instance) bool { return i == nil || c.streamed[i] }

// Lacks reports whether one of the server's instances has not streamed in on the client.
func (c *Client) Lacks(i *engine.Instance) bool {
	with := c.Server.streamsWith(i)
	if !c.Has(with) {
		c.Server.fillArrivals()
	}
	return !c.Has(with)
}

// Loaded reports whether the client has been sent the game.
func (c *Client) Loaded() bool { return c.loaded }

// markWanted returns a filter for appendSubtree, which marks as sent each part and model that it lets through.
func (c *Client) markWanted(wanted func(*engine.Instance) bool) func(*engine.Instance) bool {
	return func(i *engine.Instance) bool {
		if !Streams(i) || c.streamed[i] {
			return true
		}
		if !wanted(i) {
			return false
		}
		engine.Put(&c.streamed, i, true)
		return true
	}
}

// arrival is a message for an instance that has entered Workspace. It holds its place in the
// queue, and is filled when the frame ends, since a script may yet move or name the instance.
type arrival struct {
	client  *Client
	root    *engine.Instance
	message *message
	nodes   []*node
}

func (c *Client) queueArrival(root *engine.Instance) *arrival {
	a := &arrival{client: c, root: root}
	a.message = c.Server.newMessage(func(c *Client) { c.admitMissing(a.nodes) }, []vm.Value{root.Value()})
	c.Server.sendTo(c, a.message)
	return a
}

func (a *arrival) fill(filter func(*engine.Instance) bool) {
	a.nodes = appendSubtree(nil, a.root, visibilityOf(a.root), filter)
	bytes := 0
	for _, each := range a.nodes {
		each.image = each.original.Image()
		engine.StateOf[replication](each.original) // so that changes from now on are sent
		bytes += nodeSize + each.original.CopyBytes()
	}
	a.message.bytes += bytes
	a.root.World().VM.Charge(bytes)
}

// fillArrivals must come before a message that takes anything from a client, which an earlier arrival must not bring back.
func (s *Server) fillArrivals() {
	arrivals := s.arrivals
	s.arrivals = nil
	for _, a := range arrivals {
		if c := a.client; c.Connected() && s.inWorkspace(a.root) && c.Has(s.streamsWith(a.root.Parent())) {
			a.fill(c.markWanted(s.streamer().Wanted(c)))
		}
	}
}

// StreamIn sends a part or a model whose parent the client has, with those in it that are wanted.
func (c *Client) StreamIn(root *engine.Instance, wanted func(*engine.Instance) bool) {
	c.Server.fillArrivals()
	c.queueArrival(root).fill(c.markWanted(wanted))
}

// StreamOut takes a part or a model from the client.
func (c *Client) StreamOut(root *engine.Instance) {
	c.Server.fillArrivals()
	c.sendWithdrawal(appendSubtree(nil, root, visibilityOf(root), nil))
}

func (c *Client) sendWithdrawal(nodes []*node) {
	if len(nodes) == 0 {
		return
	}
	root := nodes[0].original
	destroyed := root.Destroyed()
	c.forget(nodes)
	c.Server.sendTo(c, c.Server.newMessage(func(c *Client) { c.withdraw(nodes, destroyed) }, []vm.Value{root.Value()}))
}

func (c *Client) forget(nodes []*node) {
	for _, each := range nodes {
		delete(c.streamed, each.original)
	}
}

// replicateStreamedMove is replicateMove for an instance that was in Workspace, or is now.
func (s *Server) replicateStreamedMove(i, oldParent *engine.Instance) {
	before, after, parent := visibilityUnder(oldParent, i), visibilityOf(i), i.Parent()
	wasIn, isIn := s.inWorkspace(oldParent), s.inWorkspace(parent)
	streamedWith, parentStreamsWith := s.streamsWith(oldParent), s.streamsWith(parent)
	if wasIn && Streams(i) {
		streamedWith = i
	}
	// An arrival that is filled now leaves out the instance, which has just left it.
	mayBeUnsent := wasIn && len(s.arrivals) > 0
	if before != (visibility{}) {
		s.fillArrivals()
	}
	made := s.clientMove
	s.clientMove = clientMove{}
	nodes := appendSubtree(nil, i, before, nil)
	for _, c := range s.clients {
		had := before.includes(c) && c.Has(streamedWith)
		hasParent := after.includes(c) && c.Has(parentStreamsWith)
		if !c.loaded || !had && !hasParent {
			continue
		}
		if had && hasParent && made != (clientMove{c, i}) {
			s.sendTo(c, s.newMessage(func(c *Client) { c.move(i, parent) }, []vm.Value{i.Value()}))
		}
		switch {
		case !hasParent:
			c.sendWithdrawal(nodes)
		case !isIn:
			c.forget(nodes)
			c.queueArrival(i).fill(nil)
		case !had, mayBeUnsent:
			s.arrivals = append(s.arrivals, c.queueArrival(i))
		case !wasIn:
			appendSubtree(nil, i, after, c.markWanted(Streams))
		}
	}
}

// admitMissing brings into view each part of a subtree that the client lacks, and has the parent of.
func (c *Client) admitMissing(nodes []*node) {
	var subtrees [][]*node
	subtreeOf := map[*engine.Instance]int{}
	for _, each := range nodes {
		at, parentIsMissing := subtreeOf[each.parent]
		switch {
		case c.presentReplica(each.original) != nil:
		case parentIsMissing:
			subtreeOf[each.original] = at
			subtrees[at] = append(subtrees[at], each)
		case c.presentReplica(each.parent) != nil:
			subtreeOf[each.original] = len(subtrees)
			subtrees = append(subtrees, []*node{each})
		}
	}
	for _, subtree := range subtrees {
		c.admit(subtree)
	}
}
