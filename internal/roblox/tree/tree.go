// Package tree is an immutable snapshot of Roblox instances, each of which
// knows the file it came from.
//
// Instances have no parent pointer, so two snapshots share every subtree that
// did not change. Nothing may write to an Instance once it is in a snapshot.
package tree

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/lazymap"
)

// Instance is one instance and its descendants.
type Instance struct {
	Name  string
	Class string
	// Properties holds values of the types in package value, by the name that
	// scripts use. A property that package api knows has the Go type of its
	// api.TypeKind; a reference is a value.Ref that holds its target's ID.
	Properties map[string]any
	Attributes map[string]any
	Tags       []string
	Children   []*Instance
	// Folded replaces Children in a tree that was cut down for one run: walks pass it
	// by, and a world builds it when a script first looks there. Nothing in it has an ID.
	Folded []*Instance
	// ID is the name by which references point at this instance. Most have none.
	ID string
	// KeepsUnknownChildren tells sync to leave alone the children that only Studio has.
	KeepsUnknownChildren bool
	Origin               Origin
}

// Origin says where an instance came from. Paths are relative to the root
// project file's folder, with "/".
type Origin struct {
	// File holds the instance's content: for a script, its source. It is empty
	// for a plain folder, and for a node that only a project file describes.
	File string
	// Format is how File was read, named as in a sync rule's "use": "moduleScript", "json"...
	Format string
	// Dir is the folder whose entries became the instance's children, if any did.
	Dir string
	// Meta lists the meta files that were applied, in order.
	Meta []string
	// Projects lists the project files with a node for the instance, innermost first.
	Projects []string
}

// Source returns a script's code.
func (i *Instance) Source() string {
	source, _ := i.Properties["Source"].(string)
	return source
}

// SetProperty is for an instance that is not in a snapshot yet.
func (i *Instance) SetProperty(name string, v any) { lazymap.Set(&i.Properties, name, v) }

// IsScript reports whether the instance holds Luau code.
func (i *Instance) IsScript() bool { return IsScript(i.Class) }

// IsScript reports whether a class holds Luau code.
func IsScript(class string) bool {
	return class == "ModuleScript" || class == "Script" || class == "LocalScript"
}

// Child returns the first child with this name, or nil.
func (i *Instance) Child(name string) *Instance {
	for _, child := range i.Children {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// Find returns the descendant at the end of a path of names, or nil.
func (i *Instance) Find(names ...string) *Instance {
	for _, name := range names {
		i = i.Child(name)
		if i == nil {
			return nil
		}
	}
	return i
}

// Walk visits the descendants of i, parents first. The path runs from a child
// of i down to the visited instance, and is valid only during the call. When
// visit returns false, that instance's descendants are left out.
func (i *Instance) Walk(visit func(path []*Instance) bool) {
	i.walk(make([]*Instance, 0, 16), visit)
}

func (i *Instance) walk(path []*Instance, visit func(path []*Instance) bool) {
	for _, child := range i.Children {
		if below := append(path, child); visit(below) { //nolint:gocritic // the path is scratch space
			child.walk(below, visit)
		}
	}
}

// Rewrite returns the tree with each instance, children first, replaced by what
// edit returns: the instance itself, or a changed copy. The rest is shared.
func (i *Instance) Rewrite(edit func(*Instance) *Instance) *Instance {
	result := i
	for n, child := range i.Children {
		if changed := child.Rewrite(edit); changed != child {
			if result == i {
				result = new(*i)
				result.Children = slices.Clone(i.Children)
			}
			result.Children[n] = changed
		}
	}
	return edit(result)
}

// With returns a copy of the instance in which a property has this value.
func (i *Instance) With(property string, v any) *Instance {
	changed := *i
	changed.Properties = make(map[string]any, len(i.Properties)+1)
	maps.Copy(changed.Properties, i.Properties)
	changed.Properties[property] = v
	return &changed
}
