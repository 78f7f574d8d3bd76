package engine

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

type methodKey struct{ class, name string }

// method returns the one function for a method. Subclasses share it, as in
// Roblox, so it finds its behaviour from the instance that it is called on.
func (w *World) method(declared *member) vm.Value {
	key := methodKey{declared.Class, declared.Name}
	function, made := w.methods[key]
	if !made {
		function = w.VM.NewFunction(key.name, func(t *vm.Thread) vm.Result { return w.callMethod(t, key) })
		w.methods[key] = function
	}
	return function
}

func (w *World) callMethod(t *vm.Thread, key methodKey) vm.Result {
	self := InstanceOf(t.Arg(1))
	var m *member
	if self != nil {
		m = self.class.member(key.name)
	}
	if m == nil || m.Kind != api.Method || m.Class != key.class && !self.IsA(key.class) {
		w.Fail("Expected ':' not '.' calling member function %s", key.name)
		return 0
	}
	w.noteAccess(self, m)
	ContextOf(t).Require(m.Read, "call", key.name)
	if !m.ParallelCall {
		w.requireSerial(m.Class, key.name)
	}
	if stub, ok := w.stubFor(self, m); ok {
		return ContextOf(t).NewJob(stub, nil).Call(t, t.ArgsFrom(1)...)
	}
	w.checkSupported(m)
	if m.Call == nil {
		return t.Return()
	}
	return m.Call(Call{Thread: t, Self: self, World: w})
}

func (w *World) stubFor(self *Instance, m *member) (vm.Value, bool) {
	if len(w.stubs) > 0 {
		for class := self.class.info; class != nil; class = class.Super {
			if stub, ok := w.stubs[methodKey{class.Name, m.name}]; ok {
				return stub, true
			}
		}
	}
	return vm.Nil, false
}

// Stub supplies or replaces "Class.Method" for that class and its subclasses.
// The function gets the instance first, and may yield.
func (w *World) Stub(name string, function vm.Value) error {
	className, methodName, dotted := strings.Cut(name, ".")
	if !dotted {
		return fmt.Errorf(`cannot stub %q: a stub's name has the form "Class.Method"`, name)
	}
	class := api.Class(className)
	if class == nil {
		return fmt.Errorf("cannot stub %s: Roblox has no class named %s", name, className)
	}
	method := class.Member(methodName)
	if method == nil || method.Kind != api.Method {
		return fmt.Errorf("cannot stub %s: %s has no method named %s", name, className, methodName)
	}
	w.stubs[methodKey{className, cmp.Or(method.AliasOf, methodName)}] = function
	return nil
}

// Call is a method's call in progress. Its arguments count from 1 after Self, as
// in Roblox's messages, and its readers raise those messages.
type Call struct {
	Thread *vm.Thread
	Self   *Instance
	World  *World
}

// Context returns the caller's context.
func (c Call) Context() *Context { return ContextOf(c.Thread) }

// Return gives the method's results.
func (c Call) Return(results ...vm.Value) vm.Result { return c.Thread.Return(results...) }

// Give returns one result, converted by World.ToLuau.
func (c Call) Give(result any) vm.Result { return c.Thread.Return(c.World.ToLuau(result)) }

// Arg returns an argument, or nil.
func (c Call) Arg(n int) vm.Value { return c.Thread.Arg(n + 1) }

// Args returns every argument. Copy them to keep them past the call.
func (c Call) Args() []vm.Value { return c.Thread.ArgsFrom(2) }

// Required returns an argument that is not nil.
func (c Call) Required(n int) vm.Value {
	v := c.Arg(n)
	if v.IsNil() {
		c.FailArgument(n, "Argument %d missing or nil", n)
	}
	return v
}

// Method returns the name of the method that is being called, such as "Workspace:Raycast".
func (c Call) Method() string {
	frame, _ := c.Thread.Frame(0)
	return c.Self.ClassName() + ":" + frame.Name
}

// FailArgument raises Roblox's message for a wrong argument. Reports add the method, which it leaves out.
func (c Call) FailArgument(n int, format string, args ...any) {
	WorldState[wrongArgument](c.World).position = n
	c.World.Fail(format, args...)
}

func (c Call) failCast(n int, wanted string) {
	c.FailArgument(n, "Unable to cast %s to %s", c.World.VM.TypeName(c.Arg(n)), wanted)
}

// Text returns a string argument, or a number as text.
func (c Call) Text(n int) string {
	text, ok := c.Required(n).ToText()
	if !ok {
		c.failCast(n, "string")
	}
	return text
}

// Number returns a number argument.
func (c Call) Number(n int) float64 {
	number, ok := c.Required(n).ToNumber()
	if !ok {
		c.failCast(n, "double")
	}
	return number
}

// OptNumber is Number, with a fallback for nil.
func (c Call) OptNumber(n int, fallback float64) float64 {
	if c.Arg(n).IsNil() {
		return fallback
	}
	return c.Number(n)
}

// Instance returns an argument that is an instance.
func (c Call) Instance(n int) *Instance {
	instance := InstanceOf(c.Required(n))
	if instance == nil {
		c.FailArgument(n, "Unable to cast value to Object")
	}
	return instance
}

// OptInstance is Instance, but allows nil.
func (c Call) OptInstance(n int) *Instance {
	if c.Arg(n).IsNil() {
		return nil
	}
	return c.Instance(n)
}

// Callback returns an argument that is a function.
func (c Call) Callback(n int) *Callback {
	if !c.Required(n).IsFunction() {
		c.FailArgument(n, "Unable to cast value to function")
	}
	return &Callback{c.Arg(n), c.Context()}
}

// Typed returns an argument of a data type or an enum, as package value holds it.
func (c Call) Typed(n int, kind api.TypeKind, name string) any {
	converted, ok := c.World.Types.Coerce(c.Required(n), api.Type{Kind: kind, Name: name})
	if !ok {
		c.failCast(n, name)
	}
	return converted
}
