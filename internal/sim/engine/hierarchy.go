package engine

import (
	"fmt"
	"slices"
)

// LockParent keeps scripts from moving or destroying the instance.
func (i *Instance) LockParent() { i.parentLocked = true }

func nameOrNull(i *Instance) string {
	if i == nil {
		return "NULL"
	}
	return i.name
}

func (i *Instance) failLocked(parent *Instance) {
	i.World().Fail("The Parent property of %s is locked, current parent: %s, new parent %s",
		i.name, nameOrNull(i.parent), nameOrNull(parent))
}

// SetParent moves the instance and fires the events of that, or raises Roblox's error.
func (i *Instance) SetParent(parent *Instance) {
	switch {
	case parent == i.parent:
	case i.parentLocked:
		i.failLocked(parent)
	case parent == i:
		i.World().Fail("Attempt to set %s as its own parent", i.FullName())
	case parent != nil && len(i.children) > 0 && parent.IsDescendantOf(i):
		i.World().Fail("Attempt to set parent of %s to %s would result in circular reference", i.FullName(), parent.FullName())
	default:
		i.beforeChange(ParentChange, "Parent", i.parent, parent)
		i.move(parent)
	}
}

func (i *Instance) move(parent *Instance) {
	if i.reparenting {
		i.side.Log(LevelWarn, fmt.Sprintf(
			"Something unexpectedly tried to set the parent of %s to %s while trying to set the parent of %s. Current parent is %s.",
			i.name, nameOrNull(parent), i.name, nameOrNull(i.parent)))
		return
	}
	i.reparenting = true
	old := i.parent
	fireForSubtree(watchers("DescendantRemoving", old, parent), i)
	if parent != nil && len(i.children) > 0 && parent.IsDescendantOf(i) {
		parent = nil // a handler has put the new parent under the instance
	}
	if old != nil {
		old.detach(i)
	}
	if parent != nil {
		parent.attach(i)
	}
	i.afterChange(ParentChange, "Parent", old, parent)

	var few [16]*Instance
	moved := i.appendDescendants(append(few[:0], i))
	for _, each := range moved {
		for _, hook := range each.class.moved {
			hook(each)
		}
	}
	if old != nil {
		old.Fire("ChildRemoved", i.Value())
	}
	if parent != nil {
		parent.offerChild(i)
		parent.Fire("ChildAdded", i.Value())
		fireForSubtree(watchers("DescendantAdded", parent, old), i)
	}
	for _, each := range moved {
		each.Fire("AncestryChanged", i.Value(), parent.Value())
	}
	i.reparenting = false
	i.Changed("Parent")
}

// watchers returns an event's signals on from and its ancestors, up to the first
// that holds other too.
func watchers(event string, from, other *Instance) []*Signal {
	var signals []*Signal
	for above := from; above != nil; above = above.parent {
		if signal := above.listened(event); signal.HasListeners() {
			if other != nil && (other == above || other.IsDescendantOf(above)) {
				break
			}
			signals = append(signals, signal)
		}
	}
	return signals
}

func fireForSubtree(signals []*Signal, root *Instance) {
	if len(signals) == 0 {
		return
	}
	for _, each := range root.appendDescendants([]*Instance{root}) {
		for _, signal := range signals {
			signal.Fire(each.Value())
		}
	}
}

// Destroy is Instance:Destroy.
func (i *Instance) Destroy() {
	if i.parentLocked && !i.destroyed {
		i.failLocked(nil)
	}
	i.Discard()
}

// Discard is Destroy for the engine, which no lock stops.
func (i *Instance) Discard() {
	if i.destroyed {
		return
	}
	i.beforeChange(ParentChange, "Parent", i.parent, (*Instance)(nil))
	i.destroyed = true
	i.Fire("Destroying")
	i.parentLocked = true
	if i.parent != nil {
		i.move(nil)
	}
	for _, child := range slices.Clone(i.Children()) {
		if child.parent == i {
			child.Discard()
		}
	}
	for _, signal := range i.signals {
		signal.close()
	}
	i.StopScript()
}

// Locked reports whether the instance is destroyed, or is one that scripts cannot move.
func (i *Instance) Locked() bool { return i.parentLocked }

// Destroyed reports whether the instance is destroyed, or is being so.
func (i *Instance) Destroyed() bool { return i.destroyed }
