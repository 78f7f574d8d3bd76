package engine

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

// ResetProperty assigns a property its class's default, with the same checks as a script's assignment.
func (i *Instance) ResetProperty(t *vm.Thread, name string) {
	w, m := i.World(), i.propertyNamed(t, name)
	// A read-only property gets the assignment's error instead.
	if !m.ReadOnly {
		i.requireDefault(m)
	}
	t.SetIndex(i.Value(), w.VM.NewString(name), w.ToLuau(m.initial))
}

// IsPropertyModified reports whether a property differs from its class's default.
func (i *Instance) IsPropertyModified(t *vm.Thread, name string) bool {
	m := i.propertyNamed(t, name)
	ContextOf(t).Require(m.Read, "read", name)
	i.requireDefault(m)
	if m.Get != nil {
		v := m.Get(i)
		return !same(v, m.initial) && v != (*Instance)(nil)
	}
	v, _ := i.lookup(m)
	return !same(v, m.initial)
}

func (i *Instance) propertyNamed(t *vm.Thread, name string) *member {
	m := i.scriptMember(t, name)
	if m == nil {
		i.failUnknownName(name)
	} else if m.Kind != api.Property {
		i.World().Fail("%s is not a valid property name.", name)
	}
	return m
}

func (i *Instance) requireDefault(m *member) {
	if !m.hasDefault {
		i.World().Unsupported("The default value of " + i.class.name + "." + m.name)
	}
}
