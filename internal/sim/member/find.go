package member

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// EnsureChild returns the first child of a class, which it makes if there is none.
func EnsureChild(parent *engine.Instance, class string) *engine.Instance {
	child := parent.Find(false, OfClass(class))
	if child == nil {
		child = parent.Side().New(class)
		child.SetParent(parent)
	}
	return child
}

func ChildrenOfClass(parent *engine.Instance, class string) []*engine.Instance {
	return slices.DeleteFunc(slices.Clone(parent.Children()), func(child *engine.Instance) bool { return !child.IsA(class) })
}

func Named(name string) func(*engine.Instance) bool {
	return func(i *engine.Instance) bool { return i.Name() == name }
}

func OfClass(class string) func(*engine.Instance) bool {
	return func(i *engine.Instance) bool { return i.ClassName() == class }
}

func WhichIsA(class string) func(*engine.Instance) bool {
	return func(i *engine.Instance) bool { return i.IsA(class) }
}

// Ancestor returns the nearest one that matches, or nil.
func Ancestor(of *engine.Instance, matches func(*engine.Instance) bool) *engine.Instance {
	above := of.Parent()
	for above != nil && !matches(above) {
		above = above.Parent()
	}
	return above
}
