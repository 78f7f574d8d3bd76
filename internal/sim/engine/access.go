package engine

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

// maxStringProperty is the length from which Roblox refuses a string.
const maxStringProperty = 200_000

func (w *World) newInstanceType() *vm.UserType {
	of := w.newUserType("Instance", func(data any) string { return data.(*Instance).name })
	of.Index, of.NewIndex = w.index, w.newIndex
	return of
}

// scriptMember returns the member that a script means by a name, or nil.
func (i *Instance) scriptMember(t *vm.Thread, name string) *member {
	if needed := i.class.info.Security; needed != api.Open {
		ContextOf(t).Require(needed, "access", i.class.name)
	}
	if m := i.class.member(name); m != nil && !m.NotScriptable {
		return m
	}
	return nil
}

func (i *Instance) failNoMember(name string) {
	i.World().Fail(`%s is not a valid member of %s "%s"`, name, i.class.name, i.FullName())
}

func (w *World) index(t *vm.Thread, self *vm.Userdata, key vm.Value) vm.Value {
	i, name := self.Data.(*Instance), keyName(t, key)
	m := i.scriptMember(t, name)
	w.noteAccess(i, m)
	if m == nil {
		child := i.Child(name)
		if child == nil {
			i.failUnknownName(name)
		}
		return child.Value()
	}
	if w.inParallel {
		w.checkReadInParallel(m)
	}
	switch m.Kind {
	case api.Method:
		if m.function.IsNil() {
			m.function = w.method(m)
		}
		return m.function
	case api.Event:
		ContextOf(t).Require(m.Read, "connect", name)
		return i.Event(m.name).Value()
	case api.Callback:
		w.Fail("%s is a callback member of %s; you can only set the callback value, get is not available", name, i.class.name)
	}
	ContextOf(t).Require(m.Read, "read", name)
	return i.read(m)
}

// failUnknownName does not claim that a class lacks a member when the class itself is unknown.
func (i *Instance) failUnknownName(name string) {
	if i.class.name != i.class.info.Name {
		i.World().Unsupported(i.class.name + "." + name)
	}
	i.failNoMember(name)
}

func (w *World) newIndex(t *vm.Thread, self *vm.Userdata, key, v vm.Value) {
	i, name := self.Data.(*Instance), keyName(t, key)
	m := i.scriptMember(t, name)
	w.noteAccess(i, m)
	if m == nil {
		i.failUnknownName(name)
		return
	}
	if m.Kind == api.Method || m.Kind == api.Event {
		i.failNoMember(name)
	}
	ContextOf(t).Require(max(m.Read, m.Write), "write", name)
	if m.ReadOnly {
		w.Fail("Unable to assign property %s. Property is read only", name)
	}
	if w.inParallel {
		w.failWriteInParallel(m)
	}
	converted := w.convert(t, m, v)
	w.checkSupported(m)
	i.assign(m, converted)
}

// convert returns a value as a member holds it, or raises Roblox's error.
func (w *World) convert(t *vm.Thread, m *member, v vm.Value) any {
	switch {
	case m.Kind == api.Callback && v.IsFunction():
		return &Callback{v, ContextOf(t)}
	case v.IsNil() && (m.Kind == api.Callback || m.Type.Kind == api.Object):
		return nil
	case m.Kind == api.Callback:
		w.Fail("Attempt to set %s to a value that is not a function", m.name)
	case m.Type.Kind == api.Object:
		return w.convertReference(m, v)
	case m.Type.Kind == api.Any, m.Type.Kind == api.Table && v.Kind() == vm.KindTable, m.Type.Kind == api.Function && v.IsFunction():
		return v
	}
	converted, ok := w.Types.Coerce(v, m.Type)
	if !ok {
		w.failMistyped(t, m, v)
	}
	if text, ok := converted.(string); ok && len(text) >= maxStringProperty {
		w.Fail("Unable to assign property %s. Provided string length (%d) is greater than or equal to max length (%d)",
			m.name, len(text), maxStringProperty)
	}
	return converted
}

func (w *World) convertReference(m *member, v vm.Value) *Instance {
	target := InstanceOf(v)
	if target == nil {
		w.Fail("invalid argument #3 (Instance expected, got %s)", w.VM.TypeName(v))
	} else if !target.IsA(m.Type.Name) {
		w.Fail("Expected %s got %s for %s::%s.", m.Type.Name, target.class.name, m.Class, m.name)
	}
	return target
}

func (w *World) failMistyped(t *vm.Thread, m *member, v vm.Value) {
	expected, got := m.Type.Name, w.VM.TypeName(v)
	switch m.Type.Kind {
	case api.EnumType:
		if got == "string" || got == "number" || got == "EnumItem" {
			w.Fail(`Invalid value "%s" for enum %s`, t.ToString(v), m.Type.Name)
		}
		expected = "EnumItem, number, or string"
	case api.Float32, api.Number, api.Float64, api.Int32, api.Int64:
		w.Fail("value of type %s cannot be converted to a number", got)
	}
	w.Fail("Unable to assign property %s. %s expected, got %s", m.name, expected, got)
}
