package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Build makes instances from a snapshot, with no parent. They read their properties
// through to it, so the cost does not depend on how many those are.
func (s *Side) Build(place *tree.Instance) *Instance {
	b := builder{side: s, byID: map[string]*Instance{}}
	root := b.instance(place)
	if len(b.byID) > 0 {
		for _, i := range root.appendDescendants([]*Instance{root}) {
			b.resolveReferences(i)
		}
	}
	return root
}

type builder struct {
	side *Side
	byID map[string]*Instance
}

func (b *builder) instance(node *tree.Instance) *Instance {
	i := b.side.allocate(b.side.World.class(node.Class))
	i.name = node.Name
	i.stored = node.Properties
	i.origin = node
	i.fromPlace = b.side.Game == nil
	var attributes []Attribute
	if len(node.Attributes) > 0 {
		for _, name := range slices.Sorted(maps.Keys(node.Attributes)) {
			attributes = append(attributes, Attribute{name, node.Attributes[name]})
		}
	}
	i.label(attributes, node.Tags)
	if node.ID != "" {
		b.byID[node.ID] = i
	}
	i.runCreatedHooks()
	for _, name := range i.class.derived {
		if v, given := i.stored[name]; given && i.class.member(name).fits(v) {
			i.Assign(name, v)
		}
	}
	if i.class.serverOnly && b.side.Role == Client {
		return i
	}
	i.children = slices.Grow(i.children, len(node.Children))
	for _, child := range node.Children {
		b.addChild(i, child)
	}
	i.folded = node.Folded != nil
	return i
}

func (b *builder) addChild(parent *Instance, node *tree.Instance) {
	child := b.instance(node)
	child.builtIn = parent
	parent.attach(child)
}

// unfold builds the children that were put off.
func (i *Instance) unfold() {
	i.folded = false
	b := builder{side: i.side}
	for _, child := range i.origin.Folded {
		b.addChild(i, child)
	}
}

func (b *builder) resolveReferences(i *Instance) {
	for name, v := range i.stored {
		if ref, ok := v.(value.Ref); ok && b.byID[ref.ID] != nil {
			i.put(cmp.Or(i.class.member(name), unknownReference(name)), b.byID[ref.ID])
		}
	}
}

// unknownReference stands for a property that only a file knows, so that its target is saved again.
func unknownReference(name string) *member {
	m := &member{name: name}
	m.current = m
	return m
}

// Copy returns an instance with the same properties, attributes and tags, and no children.
func (i *Instance) Copy() *Instance {
	i.catchUp()
	copied := i.side.allocate(i.class)
	copied.name = i.name
	copied.stored = i.stored
	copied.origin = i.origin
	copied.charge(overhead)
	copied.label(slices.Clone(i.attributes), i.tags)
	copied.borrowOwn(propertiesWithout(i.lendOwn(), holds[*Callback]))
	copied.runCreatedHooks()
	return copied
}

// Clone is Instance:Clone. It returns nil for an instance that is not Archivable.
func (i *Instance) Clone() *Instance {
	copies := map[*Instance]*Instance{}
	root := i.cloneInto(copies)
	for _, copied := range copies {
		for _, property := range copied.own {
			if target, ok := property.Value.(*Instance); ok && copies[target] != nil {
				copied.put(property.member, copies[target])
			}
		}
	}
	return root
}

func (i *Instance) cloneInto(copies map[*Instance]*Instance) *Instance {
	if !Get[bool](i, "Archivable") {
		return nil
	}
	copied := i.Copy()
	copies[i] = copied
	for _, child := range i.Children() {
		if cloned := child.cloneInto(copies); cloned != nil {
			copied.attach(cloned)
		}
	}
	return copied
}
