package engine

import (
	"reflect"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Callback is a function that a script gave to the engine.
type Callback struct {
	Function vm.Value
	Context  *Context
}

// Trace keeps the function alive.
func (c *Callback) Trace(m *vm.Marker) {
	m.Mark(c.Function)
	c.Context.Trace(m)
}

// Lookup returns the value that a property holds: what was set, else what the
// place's files say, else the default. It runs no getter.
func (i *Instance) Lookup(name string) (v any, known bool) {
	return i.lookup(i.class.member(name))
}

func (i *Instance) lookup(m *member) (v any, known bool) {
	i.catchUp()
	if at := i.ownIndex(m); at >= 0 {
		return i.own[at].Value, true
	}
	if len(i.stored) > 0 {
		if v, given := i.stored[m.name]; given && m.fits(v) {
			return v, true
		}
		if m.pair != "" {
			if v := asPair(i.stored[m.pair]); v != nil && m.fits(v) {
				return v, true
			}
		}
	}
	return m.initial, m.hasDefault
}

// Postpone delays writes until one of the instance's properties is next used. The
// function makes them. It runs no Luau, and must call Postpone with nil.
func (i *Instance) Postpone(stores func()) { i.postponed = stores }

func (i *Instance) catchUp() {
	if i.postponed != nil {
		i.postponed()
	}
}

// fits reports whether a file's value has the type that a property holds.
func (m *member) fits(v any) bool {
	if m.Type.Kind == api.Object {
		return false // references were resolved when the side was built
	}
	return m.goType == nil || m.goType == reflect.TypeOf(v)
}

// Get is Lookup, with nil for a value that is not known.
func (i *Instance) Get(name string) any {
	v, _ := i.lookup(i.class.member(name))
	return v
}

// Get returns the value that a property holds, or the zero T.
func Get[T any](i *Instance, name string) T {
	v, _ := i.Get(name).(T)
	return v
}

// Store gives a property a value, and reports whether that changed it. The value
// is nil, an *Instance, a *Callback, or has the Go type of the property's api.Type.
// It runs no setter, and fires nothing.
func (i *Instance) Store(name string, v any) (changed bool) { return i.store(i.class.member(name), v) }

func (i *Instance) store(m *member, v any) (changed bool) {
	name := m.name
	if target, ok := v.(*Instance); ok && target == nil {
		v = nil
	}
	old, known := i.lookup(m)
	if known && same(old, v) {
		return false
	}
	i.beforeChange(PropertyChange, name, old, v)
	i.put(m, v)
	if m.pair != "" {
		i.put(i.class.member(m.pair), asPair(v))
	}
	i.afterChange(PropertyChange, name, old, v)
	for _, hook := range i.class.stored {
		hook(i, name)
	}
	return true
}

func same(a, b any) bool {
	switch a := a.(type) {
	case *Instance, *Callback:
		return a == b
	case vm.Value:
		other, ok := b.(vm.Value)
		return ok && vm.RawEqual(a, other)
	}
	return value.Equal(a, b)
}

// Set is Store, and fires the events of a change.
func (i *Instance) Set(name string, v any) { i.set(i.class.member(name), v) }

func (i *Instance) set(m *member, v any) {
	if !i.store(m, v) || !i.Watched() {
		return
	}
	i.Changed(m.name)
	if m.pair != "" {
		i.Changed(m.pair)
	}
}

// Assign runs a property's setter, or else Set. It checks no type, permission or read-only flag.
func (i *Instance) Assign(name string, v any) { i.assign(i.class.member(name), v) }

func (i *Instance) assign(m *member, v any) {
	if m.Set != nil {
		m.Set(i, v)
	} else {
		i.set(m, v)
	}
}

// Read returns a property as a script gets it, through its getter if it has
// one. It reports false when there is no such property for the running script.
func (i *Instance) Read(name string) (vm.Value, bool) {
	m := i.class.member(name)
	if m == nil || m.Kind != api.Property || m.NotScriptable || m.Read > ContextOf(i.World().VM.Running()).Security {
		return vm.Nil, false
	}
	return i.read(m), true
}

func (i *Instance) read(m *member) vm.Value {
	w := i.World()
	if m.Get != nil {
		return w.ToLuau(m.Get(i))
	}
	// A read-only property is data too, where a file gave it a value.
	if m.Fidelity == Unsupported {
		if _, inFile := i.stored[m.name]; !inFile || !m.ReadOnly {
			w.Unsupported(m.fullName())
		}
	}
	v, known := i.lookup(m)
	if !known {
		w.Unsupported("The default value of " + i.class.name + "." + m.name)
	}
	return w.ToLuau(v)
}

// ToLuau returns a property's or an attribute's value as scripts see it.
func (w *World) ToLuau(v any) vm.Value {
	if instance, ok := v.(*Instance); ok {
		return instance.Value()
	}
	return w.Types.ToLuau(v)
}

// List returns instances as an array.
func (w *World) List(instances []*Instance) vm.Value {
	list := w.VM.NewTable(len(instances), 0)
	for n, instance := range instances {
		list.SetInt(n+1, instance.Value())
	}
	return list.Value()
}
