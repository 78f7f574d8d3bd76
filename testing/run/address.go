package run

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// address leads from the DataModel to one instance, even among siblings that
// share a name. It stays true while instances are replaced or added.
type address []addressStep

type addressStep struct {
	Name string `json:"name"`
	Nth  int    `json:"nth"` // among the siblings with this name, from 1
}

// addressByName takes the first child of each name, as indexing does in Luau.
func addressByName(names ...string) address {
	steps := make(address, len(names))
	for i, name := range names {
		steps[i] = addressStep{name, 1}
	}
	return steps
}

// addressOf takes a path as tree.Instance.Walk gives it.
func addressOf(place *tree.Instance, path []*tree.Instance) address {
	steps := make(address, len(path))
	parent := place
	for i, instance := range path {
		steps[i] = addressStep{instance.Name, 1 + countNamed(parent.Children[:slices.Index(parent.Children, instance)], instance.Name)}
		parent = instance
	}
	return steps
}

func countNamed(instances []*tree.Instance, name string) int {
	count := 0
	for _, instance := range instances {
		if instance.Name == name {
			count++
		}
	}
	return count
}

func (a address) names() []string {
	names := make([]string, len(a))
	for i, step := range a {
		names[i] = step.Name
	}
	return names
}

func (s addressStep) indexIn(parent *tree.Instance) int {
	seen := 0
	return slices.IndexFunc(parent.Children, func(child *tree.Instance) bool {
		if child.Name == s.Name {
			seen++
		}
		return seen == s.Nth
	})
}

// find returns nil when nothing is at the address.
func (a address) find(root *tree.Instance) *tree.Instance {
	for _, step := range a {
		at := step.indexIn(root)
		if at < 0 {
			return nil
		}
		root = root.Children[at]
	}
	return root
}

// edit returns a new tree in which change has been applied to a shallow copy of
// the instance at the address. Whatever is missing on the way is made.
func (a address) edit(root *tree.Instance, change func(*tree.Instance)) *tree.Instance {
	edited := *root
	if len(a) == 0 {
		change(&edited)
		return &edited
	}
	edited.Children = slices.Clone(root.Children)
	at := a[0].indexIn(root)
	if at < 0 {
		at = len(edited.Children)
		edited.Children = append(edited.Children, &tree.Instance{Name: a[0].Name, Class: containerClass(root, a[0].Name)})
	}
	edited.Children[at] = a[1:].edit(edited.Children[at], change)
	return &edited
}

func containerClass(parent *tree.Instance, name string) string {
	if (parent.Class == "DataModel" || parent.Class == "StarterPlayer") && api.Class(name) != nil {
		return name
	}
	return "Folder"
}

// vacantAddress is where a new last child of parent would be.
func vacantAddress(place *tree.Instance, parent address, name string) address {
	nth := 1
	if found := parent.find(place); found != nil {
		nth += countNamed(found.Children, name)
	}
	return append(slices.Clone(parent), addressStep{name, nth})
}

// editEach returns a tree in which change has been applied to a shallow copy of
// every wanted instance. It shares all subtrees that hold none.
func editEach(root *tree.Instance, wanted func(*tree.Instance) bool, change func(*tree.Instance)) *tree.Instance {
	var children []*tree.Instance
	for i, child := range root.Children {
		if edited := editEach(child, wanted, change); edited != child {
			if children == nil {
				children = slices.Clone(root.Children)
			}
			children[i] = edited
		}
	}
	isWanted := wanted(root)
	if children == nil && !isWanted {
		return root
	}
	edited := *root
	if children != nil {
		edited.Children = children
	}
	if isWanted {
		change(&edited)
	}
	return &edited
}

// with returns a copy of values that has one more entry.
func with(values map[string]any, key string, value any) map[string]any {
	extended := make(map[string]any, len(values)+1)
	maps.Copy(extended, values)
	extended[key] = value
	return extended
}
