package network

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Load gives a client what its server holds now, in two parts: first the named
// services, and once between has returned, all the rest.
func (c *Client) Load(first []string, between func()) {
	server := c.Server.Side
	c.Server.takeImages()
	c.loaded = true
	c.pair(server.Game, c.Side.Game)
	engine.StateOf[origin](c.Side.Game).present = true
	c.refresh(c.Side.Game, server.Game.Image())

	var early, late [][]*node
	for _, child := range server.Game.Children() {
		var filter func(*engine.Instance) bool
		if streamer := c.Server.streamer(); streamer != nil && child.IsA("Workspace") {
			filter = c.markWanted(streamer.Wanted(c))
		}
		nodes := appendSubtree(nil, child, visibilityOf(child), filter)
		for _, each := range nodes {
			each.image = each.original.Image()
			c.pairIfBuiltIn(each)
			engine.StateOf[replication](each.original) // so that changes from now on are sent
		}
		if slices.Contains(first, child.ClassName()) {
			early = append(early, nodes)
		} else {
			late = append(late, nodes)
		}
	}
	for _, nodes := range early {
		c.admit(nodes)
	}
	between()
	for _, nodes := range late {
		c.admit(nodes)
	}
}

// pairIfBuiltIn finds a replica that every side makes for itself: a service, Terrain or the like.
func (c *Client) pairIfBuiltIn(n *node) {
	class := n.original.ClassName()
	var replica *engine.Instance
	if n.original.Class().Service && c.Server.Side.FindService(class) == n.original {
		replica = c.Side.Service(class)
	} else if parent := c.replicaOf(n.parent); parent != nil {
		replica = parent.Find(false, func(child *engine.Instance) bool {
			return child.ClassName() == class && child.Name() == n.image.Name && !IsReplica(child)
		})
	}
	if replica != nil {
		replica.Rebase(n.image)
		c.pair(n.original, replica)
	}
}

// admit brings a subtree into view. Its root is parented last, so it arrives whole.
func (c *Client) admit(nodes []*node) {
	isHidden := func(each *node) bool { return !each.visibility.includes(c) }
	if slices.ContainsFunc(nodes, isHidden) {
		nodes = slices.DeleteFunc(slices.Clone(nodes), isHidden)
	}
	if len(nodes) == 0 {
		return
	}
	if root := nodes[0]; root.original.Class().Service && c.replicaOf(root.original) == nil {
		c.pairIfBuiltIn(root)
	}
	var returning, referring, referredTo []*node
	replicas := make([]*engine.Instance, len(nodes))
	for n, each := range nodes {
		replica := c.replicaOf(each.original)
		if replica != nil {
			returning = append(returning, each)
			// Its old parent may by now be its child.
			if !engine.StateOf[origin](replica).present && replica.Parent() != c.replicaOf(each.parent) && !replica.Locked() {
				replica.SetParent(nil)
			}
		} else {
			replica = c.Side.NewFrom(each.image)
			c.pair(each.original, replica)
		}
		replicas[n] = replica
		engine.StateOf[origin](replica).present = true
		if len(engine.StateOf[replication](each.original).referrers) > 0 {
			referredTo = append(referredTo, each)
		}
		if each.image.HasReferences() {
			referring = append(referring, each)
		}
	}
	for _, each := range returning {
		c.refresh(c.replicaOf(each.original), each.image)
		dropAbsentChildren(c.replicaOf(each.original))
	}
	for _, each := range referring {
		c.storeReferences(c.replicaOf(each.original), each.image)
	}
	for n, each := range nodes[1:] {
		c.moveReplica(replicas[n+1], c.presentReplica(each.parent))
	}
	c.move(nodes[0].original, nodes[0].parent)
	for _, each := range referredTo {
		c.resolveReferrers(each.original)
	}
}

// refresh brings a replica that the client already had up to date.
func (c *Client) refresh(replica *engine.Instance, image *engine.Image) {
	replica.SetName(image.Name)
	for _, property := range image.Properties {
		c.setProperty(replica, property.Name(), property.Value)
	}
	for _, old := range slices.Clone(replica.Attributes()) {
		if !slices.ContainsFunc(image.Attributes, func(kept engine.Attribute) bool { return kept.Name == old.Name }) {
			replica.SetAttribute(old.Name, nil)
		}
	}
	for _, attribute := range image.Attributes {
		replica.SetAttribute(attribute.Name, attribute.Value)
	}
	for _, tag := range slices.Concat(replica.Tags(), image.Tags) {
		c.Server.setTag(replica, tag, slices.Contains(image.Tags, tag))
	}
}

// dropAbsentChildren removes those that the server took away while their parent was out of view.
func dropAbsentChildren(replica *engine.Instance) {
	for _, child := range slices.Clone(replica.Children()) {
		if link := engine.FindState[origin](child); link != nil && !link.present && !child.Locked() {
			child.SetParent(nil)
		}
	}
}

// withdraw takes a subtree out of view.
func (c *Client) withdraw(nodes []*node, destroyed bool) {
	var replicas []*engine.Instance
	for _, each := range nodes {
		if replica := c.presentReplica(each.original); replica != nil {
			engine.StateOf[origin](replica).present = false
			replicas = append(replicas, replica)
		}
	}
	if destroyed {
		for _, replica := range replicas {
			replica.Discard()
		}
	} else if len(replicas) > 0 && !replicas[0].Locked() {
		replicas[0].SetParent(nil)
	}
}

// move does nothing where the client's own changes have made the move impossible.
func (c *Client) move(original, originalParent *engine.Instance) {
	c.moveReplica(c.presentReplica(original), c.presentReplica(originalParent))
}

func (c *Client) moveReplica(replica, parent *engine.Instance) {
	if replica != nil && parent != nil && !replica.Locked() && !parent.IsDescendantOf(replica) {
		c.moving = replica
		defer func() { c.moving = nil }()
		replica.SetParent(parent)
	}
}

func (c *Client) setProperty(replica *engine.Instance, name string, v any) {
	if name == "Name" {
		replica.SetName(v.(string))
		return
	}
	outer := c.receiving
	c.receiving = true
	defer func() { c.receiving = outer }()
	replica.Receive(name, c.localValue(replica, name, v))
}

func (c *Client) storeReferences(replica *engine.Instance, image *engine.Image) {
	for _, property := range image.Properties {
		if _, isReference := property.Value.(*engine.Instance); isReference {
			replica.Store(property.Name(), c.localValue(replica, property.Name(), property.Value))
		}
	}
}

// localValue returns a property's value as the client holds it. A reference to
// what the client lacks is empty, and is filled in when that arrives.
func (c *Client) localValue(replica *engine.Instance, name string, v any) any {
	link := engine.StateOf[origin](replica)
	target, isReference := v.(*engine.Instance)
	if isReference && link.awaited[name] == target && c.presentReplica(target) == nil {
		return nil
	}
	delete(link.awaited, name)
	if !isReference {
		return v
	}
	if found := c.presentReplica(target); found != nil {
		return found
	}
	engine.Put(&link.awaited, name, target)
	r := engine.StateOf[replication](target)
	r.referrers = append(r.referrers, reference{replica, name})
	return nil
}

func (c *Client) resolveReferrers(target *engine.Instance) {
	r := engine.StateOf[replication](target)
	var own []reference
	r.referrers = slices.DeleteFunc(r.referrers, func(each reference) bool {
		side := each.holder.Side()
		if side == c.Side {
			own = append(own, each)
		}
		return side == c.Side || side.Closed()
	})
	for _, each := range own {
		if engine.StateOf[origin](each.holder).awaited[each.property] == target {
			c.setProperty(each.holder, each.property, target)
		}
	}
}
