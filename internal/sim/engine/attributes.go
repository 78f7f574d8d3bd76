package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Attribute is one of an instance's attributes.
type Attribute struct {
	Name  string
	Value any
}

// Attributes returns the attributes, oldest first. Do not change the slice.
func (i *Instance) Attributes() []Attribute { return i.attributes }

func (i *Instance) attributeIndex(name string) int {
	return slices.IndexFunc(i.attributes, func(a Attribute) bool { return a.Name == name })
}

// Attribute returns an attribute's value, or nil.
func (i *Instance) Attribute(name string) any {
	if at := i.attributeIndex(name); at >= 0 {
		return i.attributes[at].Value
	}
	return nil
}

// SetAttribute sets an attribute, or with nil removes it, and fires the events of a change.
func (i *Instance) SetAttribute(name string, v any) {
	old := i.Attribute(name)
	if old == nil && v == nil || old != nil && same(old, v) {
		return
	}
	i.beforeChange(AttributeChange, name, old, v)
	switch at := i.attributeIndex(name); {
	case at < 0:
		i.World().VM.Charge(entrySize)
		i.ownExtras()
		i.attributes = append(i.attributes, Attribute{name, v})
	case v == nil:
		i.attributes = slices.Delete(i.attributes, at, at+1)
	default:
		i.attributes[at].Value = v
	}
	i.afterChange(AttributeChange, name, old, v)
	if i.Watched() {
		i.findSignal(signalKey{attributeSignal, name}).Fire()
		i.Fire("AttributeChanged", vm.String(name))
	}
}

// Tags returns the tags, oldest first. The slice stays as it is when they change.
func (i *Instance) Tags() []string { return i.tags }

// HasTag reports whether the instance has a tag.
func (i *Instance) HasTag(tag string) bool { return slices.Contains(i.tags, tag) }

// SetTag adds or removes a tag, and reports whether that changed anything.
func (i *Instance) SetTag(tag string, present bool) bool {
	at := slices.Index(i.tags, tag)
	if present == (at >= 0) {
		return false
	}
	i.beforeChange(TagChange, tag, !present, present)
	if present {
		i.World().VM.Charge(entrySize)
		i.ownExtras()
		i.tags = append(slices.Clip(i.tags), tag)
	} else {
		i.tags = slices.Concat(i.tags[:at], i.tags[at+1:])
	}
	i.afterChange(TagChange, tag, !present, present)
	return true
}
