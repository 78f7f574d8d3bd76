package engine

import (
	"slices"
	"strings"
)

// Property is a value that was given to a property.
type Property struct {
	member *member
	Value  any
}

// Name returns the property's current spelling.
func (p Property) Name() string { return p.member.name }

// ownIndex returns where a property is in own, or -1. An instance has few, so a scan beats a map.
func (i *Instance) ownIndex(m *member) int {
	current := m.current
	for at := range i.own {
		if i.own[at].member == current {
			return at
		}
	}
	return -1
}

func (i *Instance) put(m *member, v any) {
	const usualCount = 4
	i.unshareOwn()
	if at := i.ownIndex(m); at >= 0 {
		i.own[at].Value = v
		return
	}
	if i.own == nil {
		i.own = make([]Property, 0, usualCount)
	}
	at, _ := slices.BinarySearchFunc(i.own, m.name, func(p Property, name string) int { return strings.Compare(p.Name(), name) })
	i.own = slices.Insert(i.own, at, Property{m.current, v})
	i.World().VM.Charge(entrySize)
}

// unshareOwn must be called before own is written.
func (i *Instance) unshareOwn() {
	if i.ownShared {
		i.own = slices.Clone(i.own)
		i.ownShared = false
	}
}

// lendOwn returns the properties that were set, for others to read. The instance copies them before it next writes.
func (i *Instance) lendOwn() []Property {
	i.ownShared = true
	return i.own
}

// borrowOwn gives a new instance the properties of another.
func (i *Instance) borrowOwn(properties []Property) {
	i.own = properties
	i.ownShared = true
	i.World().VM.Charge(len(properties) * entrySize)
}

// propertiesWithout copies the list only if it has something to drop.
func propertiesWithout(properties []Property, drops func(Property) bool) []Property {
	if slices.ContainsFunc(properties, drops) {
		return slices.DeleteFunc(slices.Clone(properties), drops)
	}
	return properties
}

func holds[T any](p Property) bool {
	_, ok := p.Value.(T)
	return ok
}
