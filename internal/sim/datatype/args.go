package datatype

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Roblox reads arguments in three ways, each with its own errors: as Luau's
// libraries do ("invalid argument"), through its reflection ("Unable to
// cast"), and, for the numbers of most constructors, with no check at all.

// call is one use of a member by a script.
type call struct {
	*vm.Thread
	types *Types
}

// fail raises a message with no place before it, as the engine's own errors
// have none. It never returns, but has a result so that it can end a function.
func (c call) fail(format string, args ...any) any {
	c.Raise(vm.String(fmt.Sprintf(format, args...)))
	return nil
}

func (c call) failCount() any { return c.fail("Invalid number of arguments: %d", c.ArgCount()) }

func (c call) unsupported(member string) any {
	c.Raisef("%s", c.types.host.Unsupported(c.Thread, member))
	return nil
}

// raiseOperand is RaiseArgType for a key or an assigned value, which has no frame to be read from.
func (c call) raiseOperand(n int, expected string, got vm.Value) {
	c.Raisef("invalid argument #%d (%s expected, got %s)", n, expected, c.VM().TypeName(got))
}

func (c call) raiseSelf(method, expected string) {
	if c.ArgCount() == 0 {
		c.Raisef("missing argument #1 to '%s' (%s expected)", method, expected)
	}
	c.Raisef("invalid argument #1 to '%s' (%s expected, got %s)", method, expected, c.VM().TypeName(c.Arg(1)))
}

// as returns v if it is a T.
func as[T any](v vm.Value) (result T, ok bool) {
	if vector, wantsVector := any(&result).(*value.Vector3); wantsVector {
		xyz, ok := v.AsVector()
		*vector = vectorOf(xyz)
		return result, ok
	}
	if userdata := v.AsUserdata(); userdata != nil {
		result, ok = userdata.Data.(T)
	}
	return result, ok
}

func nameOf[T any](c call) string { return kindFor[T](c.types.catalog).name }

// arg returns an argument that must be a T.
func arg[T any](c call, n int) T {
	result, ok := as[T](c.Arg(n))
	if !ok {
		c.RaiseArgType(n, nameOf[T](c))
	}
	return result
}

// optArg is arg, with a fallback for an argument that is nil or missing.
func optArg[T any](c call, n int, fallback T) T {
	if c.Arg(n).IsNil() {
		return fallback
	}
	return arg[T](c, n)
}

// fold combines self with each further argument, of which there must be one.
func fold[T any](combine func(T, T) T) func(call, T) any {
	return func(c call, result T) any {
		for n := 2; n <= max(c.ArgCount(), 2); n++ {
			result = combine(result, arg[T](c, n))
		}
		return result
	}
}

func (c call) float(n int) float32 { return float32(c.CheckNumber(n)) }

func (c call) vector(n int) value.Vector3 {
	xyz, ok := c.Arg(n).AsVector()
	if !ok {
		c.RaiseArgType(n, "Vector3")
	}
	return vectorOf(xyz)
}

func vectorOf(xyz [3]float32) value.Vector3 { return value.Vector3{X: xyz[0], Y: xyz[1], Z: xyz[2]} }

// loose reads anything that is no number as zero.
func (c call) loose(n int) float64 {
	if number, ok := c.Arg(n).ToNumber(); ok {
		return number
	}
	return 0
}

func (c call) looseFloat(n int) float32 { return float32(c.loose(n)) }

func (c call) looseVector(first int) value.Vector3 {
	return value.Vector3{X: c.looseFloat(first), Y: c.looseFloat(first + 1), Z: c.looseFloat(first + 2)}
}

// fuzzyEpsilon reads the tolerance of a FuzzyEq that limits it.
func (c call) fuzzyEpsilon(n int) float32 {
	epsilon := float32(c.OptNumber(n, defaultEpsilon))
	epsilon = max(epsilon, -epsilon)
	if epsilon > 0.1 {
		c.fail("The eps value provided to FuzzyEq should be a small positive value <= 0.1")
	}
	return epsilon
}

const defaultEpsilon = 1e-5

// cast is arg, with the errors of Roblox's reflection.
func cast[T any](c call, n int) T {
	result, ok := as[T](c.Arg(n))
	if !ok {
		c.failCast(n, nameOf[T](c))
	}
	return result
}

func (c call) castFloat(n int) float32 {
	number, ok := c.Arg(n).ToNumber()
	if !ok {
		c.failCast(n, "float")
	}
	return float32(number)
}

func (c call) castItem(n int, enum string) value.EnumItem {
	item, ok := toItem(c.Arg(n), enum)
	if !ok {
		c.failCast(n, enum)
	}
	return item
}

// optItem is castItem, with the name of an item for an argument that is nil or missing.
func (c call) optItem(n int, enum, fallback string) value.EnumItem {
	if c.Arg(n).IsNil() {
		return itemNamed(enum, fallback)
	}
	return c.castItem(n, enum)
}

func (c call) failCast(n int, to string) {
	if c.Arg(n).IsNil() {
		c.fail("Argument %d missing or nil", n)
	}
	c.fail("Unable to cast %s to %s", c.reflectedType(c.Arg(n)), to)
}

// reflectedType is what Roblox's reflection calls a value's type.
func (c call) reflectedType(v vm.Value) string {
	switch data := dataOf(v).(type) {
	case value.EnumItem:
		return data.Enum
	case value.CFrame:
		return "CoordinateFrame"
	}
	switch v.Kind() {
	case vm.KindNumber:
		return "double"
	case vm.KindBoolean:
		return "bool"
	case vm.KindFunction:
		return "Function"
	case vm.KindTable:
		if v.AsTable().Len() == 0 {
			for range v.AsTable().All {
				return "Dictionary"
			}
		}
		return "Array"
	}
	return c.VM().TypeName(v)
}

// assignable converts what a script assigns to the type of the current value.
func assignable[F any](c call, assigned vm.Value, current F) F {
	var want api.Type
	switch current := any(current).(type) {
	case bool:
		if assigned.Kind() != vm.KindBoolean {
			c.raiseOperand(3, "boolean", assigned)
		}
		want.Kind = api.Bool
	case string:
		want = api.Type{Kind: api.String, Name: "string"}
	case float32:
		want = api.Type{Kind: api.Float32, Name: "number"}
	case int32:
		want = api.Type{Kind: api.Int32, Name: "number"}
	case int64:
		want = api.Type{Kind: api.Int64, Name: "number"}
	case value.EnumItem:
		want = api.Type{Kind: api.EnumType, Name: current.Enum}
	default:
		want = api.Type{Kind: api.DataType, Name: nameOf[F](c)}
	}
	converted, ok := c.types.Coerce(assigned, want)
	if !ok {
		c.raiseOperand(3, want.String(), assigned)
	}
	return converted.(F)
}
