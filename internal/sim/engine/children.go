package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/api"
)

// manyChildren is the count from which children are found through a map.
const manyChildren = 32

// Parent returns the instance's parent, or nil.
func (i *Instance) Parent() *Instance { return i.parent }

// Children returns the children. The slice is valid until any Luau code runs.
func (i *Instance) Children() []*Instance {
	if i.folded {
		i.unfold()
	}
	return i.children
}

// nameEntry is the children that share a name.
type nameEntry struct {
	first *Instance // nil when it must be looked for again
	count int
}

// Child returns the first child with a name, or nil.
func (i *Instance) Child(name string) *Instance {
	if i.byName == nil {
		if len(i.Children()) < manyChildren {
			return i.scanFor(name)
		}
		i.ownExtras()
		i.byName = make(map[string]nameEntry, len(i.children))
		for _, child := range i.children {
			i.listName(child, true)
		}
	}
	entry := i.byName[name]
	if entry.first == nil && entry.count > 0 {
		entry.first = i.scanFor(name)
		i.byName[name] = entry
	}
	return entry.first
}

func (i *Instance) scanFor(name string) *Instance {
	return i.Find(false, func(child *Instance) bool { return child.name == name })
}

// listName enters a child in byName. isLast is set when it comes after the others of its name.
func (i *Instance) listName(child *Instance, isLast bool) {
	if i.byName == nil {
		return
	}
	entry := i.byName[child.name]
	entry.count++
	if entry.count == 1 {
		entry.first = child
	} else if !isLast {
		entry.first = nil
	}
	i.byName[child.name] = entry
}

func (i *Instance) unlistName(child *Instance) {
	if i.byName == nil {
		return
	}
	entry := i.byName[child.name]
	entry.count--
	if entry.count <= 0 {
		delete(i.byName, child.name)
		return
	}
	if entry.first == child {
		entry.first = nil
	}
	i.byName[child.name] = entry
}

// Find returns the first child that matches, or nil. When deep, it goes on to
// search under each child in turn.
func (i *Instance) Find(deep bool, matches func(*Instance) bool) *Instance {
	if at := slices.IndexFunc(i.Children(), matches); at >= 0 {
		return i.children[at]
	}
	if deep {
		for _, child := range i.children {
			if found := child.Find(true, matches); found != nil {
				return found
			}
		}
	}
	return nil
}

// Descendants returns all that is under the instance, parents first.
func (i *Instance) Descendants() []*Instance { return i.appendDescendants(nil) }

func (i *Instance) appendDescendants(list []*Instance) []*Instance {
	for _, child := range i.Children() {
		list = child.appendDescendants(append(list, child))
	}
	return list
}

// DescendantsThatAre is Descendants for those of one class and its subclasses.
func (i *Instance) DescendantsThatAre(class string) (list []*Instance) {
	var visit func(*Instance)
	var last *api.ClassInfo
	var lastMatches bool
	visit = func(parent *Instance) {
		for _, child := range parent.Children() {
			if child.class.info != last {
				last, lastMatches = child.class.info, child.IsA(class)
			}
			if lastMatches {
				list = append(list, child)
			}
			visit(child)
		}
	}
	visit(i)
	return list
}

// IsDescendantOf reports whether the instance is somewhere under another.
func (i *Instance) IsDescendantOf(ancestor *Instance) bool {
	for above := i.parent; above != nil; above = above.parent {
		if above == ancestor {
			return true
		}
	}
	return false
}

// InGame reports whether the instance is under its side's DataModel.
func (i *Instance) InGame() bool { return i.IsDescendantOf(i.side.Game) }

func (i *Instance) attach(child *Instance) {
	child.parent = i
	i.children = append(i.Children(), child)
	i.listName(child, true)
}

// detach is quick at both ends, so that emptying an instance takes linear time.
func (i *Instance) detach(child *Instance) {
	child.parent = nil
	switch last := len(i.children) - 1; child {
	case i.children[last]:
		i.children = slices.Delete(i.children, last, last+1)
	case i.children[0]:
		i.children[0] = nil
		i.children = i.children[1:]
	default:
		at := slices.Index(i.children, child)
		i.children = slices.Delete(i.children, at, at+1)
	}
	i.unlistName(child)
}

// SetName renames the instance.
func (i *Instance) SetName(name string) {
	if name == i.name {
		return
	}
	i.beforeChange(PropertyChange, "Name", i.name, name)
	i.afterChange(PropertyChange, "Name", i.name, name)
	if i.parent == nil {
		i.name = name
	} else {
		i.parent.unlistName(i)
		i.name = name
		i.parent.listName(i, false)
		i.parent.offerChild(i)
	}
	for _, hook := range i.class.stored {
		hook(i, "Name")
	}
	i.Changed("Name")
}
