package datatype

import (
	"reflect"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/nametable"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// kind is the definition of one type, with its Go type erased.
type kind struct {
	id        int
	name      string
	wording   wording
	statics   []static
	members   nametable.Table[member]
	operators []static
	text      func(c call, self any) string
	// equal is nil for a type with one object per value, which then compares by identity.
	equal func(a, b any) bool
	// fixed serves keys that are no member, and whose values never change. It gives nil for others.
	fixed func(ts *Types, self any, name string) vm.Value
	// index and newIndex serve keys that are no fixed member.
	index    func(c call, self any, key vm.Value) (vm.Value, bool)
	newIndex func(c call, self any, key, assigned vm.Value)
}

// wording is how a type's error names a member that it lacks. Roblox has three forms.
type wording uint8

const (
	plainName  wording = iota // Foo is not a valid member of CFrame
	quotedName                // 'Foo' is not a valid member of UDim
	enumPath                  // Foo is not a valid member of "Enum.Material"
)

// static is a field of a global table or of a metatable.
type static struct {
	name     string
	constant any
	function func(c call) any
}

// member is a property or a method of a value.
type member struct {
	name string
	get  func(c call, self any) vm.Value
	// ofVector is get for a property of Vector3, which it reads with no allocation.
	ofVector func(ts *Types, self value.Vector3) vm.Value
	set      func(c call, self any, assigned vm.Value) (changed any)
	method   func(c call) any
	slot     int // where a VM keeps the method's function
}

// definition fills in the kind whose values are Ts.
//
// Wherever a method takes names, they are the current spelling and then any
// deprecated ones, with spaces between. The functions that it is given return
// anything that Types.ToLuau takes, or a tuple.
type definition[T any] struct {
	*kind
	catalog *catalog
}

// tuple is any number of results.
type tuple []any

// pushed is how many results a function has pushed itself, to save boxing them.
type pushed uint8

func (c call) giveVector(v value.Vector3) any {
	c.Push(c.types.newVector(v))
	return pushed(1)
}

func (c call) giveFloats(numbers ...float32) any {
	for _, n := range numbers {
		c.Push(vm.Number(float64(n)))
	}
	return pushed(len(numbers))
}

func define[T any](c *catalog, name string, wording wording) definition[T] {
	k := &kind{
		id: len(c.kinds), name: name, wording: wording,
		text: func(call, any) string { return name }, equal: value.Equal,
	}
	c.kinds = append(c.kinds, k)
	c.byType[reflect.TypeFor[T]()] = k
	return definition[T]{k, c}
}

// list adds the current spelling to what Members returns.
func (d definition[T]) list(names string) (current string) {
	current, _, _ = strings.Cut(names, " ")
	d.catalog.members = append(d.catalog.members, Member{Type: d.name, Name: current, Modelled: true})
	return current
}

// limit says what the member that was defined last leaves out.
func (d definition[T]) limit(text string) { d.catalog.members[len(d.catalog.members)-1].Limit = text }

// function adds a function, usually a constructor, to the global table.
func (d definition[T]) function(names string, fn func(c call) any) {
	d.list(names)
	for name := range strings.FieldsSeq(names) {
		d.statics = append(d.statics, static{name: name, function: fn})
	}
}

// unsupported adds a function that Roblox has and that is not modelled.
func (d definition[T]) unsupported(name string) {
	d.function(name, func(c call) any { return c.unsupported(d.name + "." + name) })
	d.catalog.members[len(d.catalog.members)-1].Modelled = false
}

func (d definition[T]) constant(name string, constant T) {
	d.statics = append(d.statics, static{name: d.list(name), constant: constant})
}

func (d definition[T]) add(names string, m *member) {
	m.name = d.list(names)
	for name := range strings.FieldsSeq(names) {
		d.members.Add(name, m)
	}
}

func (d definition[T]) property(names string, get func(T) any) {
	d.add(names, &member{get: func(c call, self any) vm.Value { return c.types.ToLuau(get(self.(T))) }})
}

// number is property for the commonest case, which it reads with no allocation.
func (d definition[T]) number(names string, get func(T) float32) {
	d.add(names, &member{get: func(_ call, self any) vm.Value { return vm.Number(float64(get(self.(T)))) }})
}

// vector is number for a Vector3.
func (d definition[T]) vector(names string, get func(T) value.Vector3) {
	d.add(names, &member{get: func(c call, self any) vm.Value { return c.types.newVector(get(self.(T))) }})
}

// computed is property for one that needs the VM, or can fail.
func (d definition[T]) computed(names string, get func(c call, self T) any) {
	d.add(names, &member{get: func(c call, self any) vm.Value { return c.types.ToLuau(get(c, self.(T))) }})
}

// setter lets scripts assign to a property. It changes a copy, which then
// replaces the userdata's Data, so a Go value that the host took stays as it was.
func (d definition[T]) setter(name string, set func(c call, self *T, assigned vm.Value)) {
	d.members.Get(name).set = func(c call, self any, assigned vm.Value) any {
		changed := self.(T)
		set(c, &changed, assigned)
		return changed
	}
}

// field adds a writable property that takes any value of its own Go type.
func field[T, F any](d definition[T], name string, at func(*T) *F) {
	d.property(name, func(self T) any { return *at(&self) })
	d.setter(name, func(c call, self *T, assigned vm.Value) { *at(self) = assignable(c, assigned, *at(self)) })
}

// method adds a method, whose own arguments count from 2.
func (d definition[T]) method(names string, fn func(c call, self T) any) {
	m := &member{slot: d.catalog.methodCount}
	d.catalog.methodCount++
	m.method = func(c call) any {
		self, ok := as[T](c.Arg(1))
		if !ok {
			c.raiseSelf(m.name, d.name)
		}
		return fn(c, self)
	}
	d.add(names, m)
}

// operator adds a metamethod.
func (d definition[T]) operator(event string, fn func(c call) any) {
	d.operators = append(d.operators, static{name: event, function: fn})
}

// additive adds +, - and negation.
func (d definition[T]) additive(add, subtract func(T, T) T, negate func(T) T) {
	d.operator("__add", func(c call) any { return add(arg[T](c, 1), arg[T](c, 2)) })
	d.operator("__sub", func(c call) any { return subtract(arg[T](c, 1), arg[T](c, 2)) })
	d.operator("__unm", func(c call) any { return negate(arg[T](c, 1)) })
}

func (d definition[T]) tostring(text func(T) string) {
	d.text = func(_ call, self any) string { return text(self.(T)) }
}
