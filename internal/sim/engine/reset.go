package engine

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

// ResetProperty assigns a property its class's default, with the same checks as a script's assignment.
func (i *Instance) ResetProperty(t *vm.Thread, name string) {
	w := i.World()
	m := i.scriptMember(t, name)
	if m == nil {
		i.failUnknownName(name)
		return
	}
	if m.Kind != api.Property {
		w.Fail("%s is not a valid property name.", name)
	}
	// A read-only property gets the assignment's error instead.
	if !m.hasDefault && !m.ReadOnly {
		w.Unsupported("The default value of " + i.class.name + "." + m.name)
	}
	t.SetIndex(i.Value(), w.VM.NewString(name), w.ToLuau(m.initial))
}
