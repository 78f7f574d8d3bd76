package engine

import (
	"maps"
	"slices"
	"strconv"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Save is the reverse of Build. As in a saved file, what is not Archivable is
// left out, and so are references to instances that are not saved.
func Save(instances ...*Instance) []*tree.Instance {
	s := saver{nodes: map[*Instance]*tree.Instance{}}
	saved := s.all(instances)
	for n, reference := range s.references {
		target := s.nodes[reference.to]
		if target == nil {
			continue
		}
		if target.ID == "" {
			target.ID = "saved" + strconv.Itoa(n)
		}
		reference.from.Properties[reference.name] = value.Ref{ID: target.ID}
	}
	return saved
}

type saver struct {
	nodes      map[*Instance]*tree.Instance
	references []savedReference
	everything bool
}

type savedReference struct {
	from *tree.Instance
	name string
	to   *Instance
}

func (s *saver) all(instances []*Instance) (nodes []*tree.Instance) {
	for _, i := range instances {
		if s.everything || Get[bool](i, "Archivable") {
			nodes = append(nodes, s.one(i))
		}
	}
	return nodes
}

func (s *saver) one(i *Instance) *tree.Instance {
	node := &tree.Instance{Name: i.name, Class: i.class.name, Tags: i.tags, Properties: map[string]any{}}
	s.nodes[i] = node
	maps.Copy(node.Properties, i.stored)
	for _, name := range i.class.derived {
		delete(node.Properties, name) // Build has turned it into the property that it derives from
	}
	for _, property := range i.own {
		node.Properties[property.Name()] = property.Value
	}
	for _, name := range slices.Sorted(maps.Keys(node.Properties)) {
		switch v := node.Properties[name].(type) {
		case *Instance:
			s.references = append(s.references, savedReference{node, name, v})
			delete(node.Properties, name)
		case nil, value.Ref, *Callback, vm.Value:
			delete(node.Properties, name)
		}
	}
	for _, attribute := range i.attributes {
		Put(&node.Attributes, attribute.Name, attribute.Value)
	}
	if s.everything && i.folded {
		node.Folded = i.origin.Folded // no script has looked, so none has changed them
	} else {
		node.Children = s.all(i.Children())
	}
	return node
}
