// Package datatype gives Luau code Roblox's data types and enums.
//
// Each type is described once per process, in a definition that every VM
// shares. A VM gets the global tables at once, and a type's metatable, methods
// and enum items when a script first needs them. Vector3 is the VM's own
// vector; every other value is a userdata whose Data is a plain Go value.
package datatype

import (
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/nametable"
)

// Host is what the data types need from the world around them.
type Host interface {
	// Now is the time that DateTime.now gives.
	Now() time.Time
	// Seed returns the next seed for a purpose. Seeds taken for one purpose do not change those of another.
	Seed(purpose string) int64
	// Unsupported notes the use of something that is not modelled, and returns the error to raise.
	Unsupported(t *vm.Thread, member string) error
	// IsInstance reports whether a value is an Instance.
	IsInstance(v vm.Value) bool
}

// Types is the data types of one VM.
type Types struct {
	vm      *vm.VM
	host    Host
	catalog *catalog

	userTypes []*vm.UserType // by kind.id
	methods   []vm.Value     // by member.slot
	enums     nametable.Table[enumObjects]
	enumRoot  vm.Value
}

// Open adds Enum and each type's constructors to globals, and makes the VM's vectors Vector3s.
func Open(v *vm.VM, globals *vm.Table, host Host) *Types {
	catalog := sharedCatalog()
	types := &Types{
		vm: v, host: host, catalog: catalog,
		userTypes: make([]*vm.UserType, len(catalog.kinds)),
		methods:   make([]vm.Value, catalog.methodCount),
	}
	v.AddRoot(types)
	for _, k := range catalog.kinds {
		if len(k.statics) > 0 {
			globals.SetField(k.name, types.newLibrary(k).Value())
		}
	}
	types.enumRoot = types.wrap(enumRoot{})
	globals.SetField("Enum", types.enumRoot)
	v.SetKindMetatable(vm.KindVector, types.newVectorMetatable(catalog.common.vector3))
	return types
}

// Trace keeps what was made on demand alive, so that no weak table loses an enum item.
func (ts *Types) Trace(m *vm.Marker) {
	m.Mark(ts.enumRoot)
	for _, userType := range ts.userTypes {
		if userType != nil {
			m.MarkTable(userType.Metatable)
		}
	}
	m.MarkAll(ts.methods)
	for enum := range ts.enums.Values {
		m.Mark(enum.object)
		for item := range enum.items.Values {
			m.Mark(*item)
		}
	}
}
