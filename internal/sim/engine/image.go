package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Image is what one instance held at some moment, less what stays on its side.
type Image struct {
	Name string
	// Properties holds those that were set, by name. References are the first side's instances.
	Properties []Property
	Attributes []Attribute
	Tags       []string

	class     *class
	stored    map[string]any
	origin    *tree.Instance
	fromPlace bool
}

// IsLocal reports whether the instance's class stays on the side that made it.
func (i *Instance) IsLocal() bool { return i.class.local }

// IsServerOnly reports whether the instance's children are kept from clients.
func (i *Instance) IsServerOnly() bool { return i.class.serverOnly }

// Shares reports whether a property with this value is for other sides too.
func (i *Instance) Shares(name string, v any) bool {
	switch v.(type) {
	case *Callback, vm.Value:
		return false
	case nil:
		if i.class.member(name).Kind == api.Callback {
			return false
		}
	}
	return !slices.Contains(i.class.localProperties, name)
}

// Image returns what the instance holds now.
func (i *Instance) Image() *Image {
	i.catchUp()
	image := &Image{Name: i.name, Attributes: slices.Clone(i.attributes), Tags: i.tags, class: i.class, stored: i.stored, origin: i.origin}
	image.fromPlace = i.fromPlace
	image.Properties = propertiesWithout(i.lendOwn(), func(p Property) bool { return !i.Shares(p.Name(), p.Value) })
	return image
}

// HasReferences reports whether any of the image's properties is an instance.
func (image *Image) HasReferences() bool {
	return slices.ContainsFunc(image.Properties, holds[*Instance])
}

// NewFrom makes an instance as Copy does, from an image of another side's. Its references are empty.
func (s *Side) NewFrom(image *Image) *Instance {
	i := s.allocate(image.class)
	i.name = image.Name
	i.stored = image.stored
	i.label(slices.Clone(image.Attributes), image.Tags)
	i.origin = image.origin
	i.fromPlace = image.fromPlace
	i.borrowOwn(propertiesWithout(image.Properties, holds[*Instance]))
	i.runCreatedHooks()
	return i
}

// Rebase gives an instance the values that an image's had from the place's files.
func (i *Instance) Rebase(image *Image) { i.stored = image.stored }

// Receive is Assign for when no script is running. A setter that raises is logged.
func (i *Instance) Receive(name string, v any) {
	m := i.class.member(name)
	if m.Set == nil {
		i.set(m, v)
		return
	}
	failure := i.side.receiver().Protect(func(*vm.Thread) { m.Set(i, v) })
	if failure != nil && failure.Abort == "" {
		i.side.LogAt(LevelError, failure.Error(), nil)
	} else if failure != nil {
		i.World().settleAbort(i.side, failure)
	}
}

// receiver is the context in which setters run for another side.
func (s *Side) receiver() *Context {
	if s.receiving == nil {
		s.receiving = &Context{Side: s, globals: s.builtins}
	}
	return s.receiving
}
