package space

import (
	"encoding/binary"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

const (
	// DefaultGroup is the collision group that always exists.
	DefaultGroup = "Default"
	// MaxGroups is how many collision groups there can be.
	MaxGroups = 32
)

// Groups is the collision groups of a Workspace or WorldModel.
type Groups struct {
	// names is by id, and empty where an id is free.
	names [MaxGroups]string
	// apart has a bit for each group that this one does not collide with.
	apart    [MaxGroups]uint32
	anyApart bool
	revision int
}

// GroupsOf returns a root's collision groups. Clients share their server's.
func GroupsOf(root *engine.Instance) *Groups {
	root = originalOf(root)
	g := engine.StateOf[Groups](root)
	if g.names[0] == "" {
		g.names[0] = DefaultGroup
		if root.ClassName() == "Workspace" {
			g.load([]byte(engine.Get[string](root, "CollisionGroupData")))
		}
	}
	return g
}

// originalOf returns the server's Workspace for a client's, even one that has yet to load.
func originalOf(root *engine.Instance) *engine.Instance {
	if server := network.ServerSide(root.Side()); server != nil && root.ClassName() == "Workspace" {
		return server.Service("Workspace")
	}
	return root
}

// load reads what Studio saves: a version and a count, and for each group an
// id, the size of a mask, the mask, and a name after its length.
func (g *Groups) load(data []byte) {
	const header, fixed = 2, 7
	if len(data) < header || data[0] != 1 {
		return
	}
	data = data[header:]
	for len(data) >= fixed && data[0] < MaxGroups {
		end := fixed + int(data[fixed-1])
		if end > len(data) {
			return
		}
		g.names[data[0]] = string(data[fixed:end])
		g.apart[data[0]] = ^binary.LittleEndian.Uint32(data[2:])
		g.anyApart = g.anyApart || g.apart[data[0]] != 0
		data = data[end:]
	}
}

func (g *Groups) id(name string) int {
	if name == "" {
		return -1
	}
	return slices.Index(g.names[:], name)
}

// Has reports whether a group is registered.
func (g *Groups) Has(name string) bool { return g.id(name) >= 0 }

// Each gives each group's name, and a bit for each group that it collides with.
func (g *Groups) Each(yield func(name string, mask int32) bool) {
	for id, name := range &g.names {
		if name != "" && !yield(name, int32(^g.apart[id])) {
			return
		}
	}
}

// Register adds a group that collides with all, and reports false if there is no room.
func (g *Groups) Register(name string) bool {
	if free := slices.Index(g.names[:], ""); free >= 0 && !g.Has(name) {
		g.names[free] = name
	}
	return g.Has(name)
}

// Rename renames a group if it is registered. An empty name unregisters it.
func (g *Groups) Rename(from, to string) {
	id := g.id(from)
	if id < 0 {
		return
	}
	g.names[id] = to
	g.revision++
	if to == "" {
		for other := range MaxGroups {
			g.setApart(id, other, false)
		}
	}
}

// SetCollidable is for two groups that are registered.
func (g *Groups) SetCollidable(a, b string, collidable bool) {
	g.setApart(g.id(a), g.id(b), !collidable)
	g.revision++
}

func (g *Groups) setApart(a, b int, apart bool) {
	g.apart[a] &^= 1 << b
	g.apart[b] &^= 1 << a
	if apart {
		g.apart[a] |= 1 << b
		g.apart[b] |= 1 << a
		g.anyApart = true
	}
}

// Collide reports whether two groups collide. One that is not registered collides with all.
func (g *Groups) Collide(a, b string) bool {
	if !g.anyApart {
		return true
	}
	first, second := g.id(a), g.id(b)
	return first < 0 || second < 0 || g.apart[first]&(1<<second) == 0
}

// Revision changes whenever what collides with what does.
func (g *Groups) Revision() int { return g.revision }
