package member

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// TextOr returns a string argument, or a fallback if it is nil.
func TextOr(c engine.Call, n int, fallback string) string {
	if c.Arg(n).IsNil() {
		return fallback
	}
	return c.Text(n)
}

// IDArg returns an argument as a 64-bit id.
func IDArg(c engine.Call, n int) int64 { return value.ToInt64(c.Number(n)) }

// IntOr returns a whole number argument, or a fallback if it is nil.
func IntOr(c engine.Call, n, fallback int) int {
	return int(value.ToInt32(c.OptNumber(n, float64(fallback))))
}

// ItemArg returns the name of an enum item. The argument is required unless there is a fallback.
func ItemArg(c engine.Call, n int, enum, fallback string) string {
	if c.Arg(n).IsNil() && fallback != "" {
		return fallback
	}
	return c.Typed(n, api.EnumType, enum).(value.EnumItem).Name
}

// DataArg returns an argument of a Roblox data type, such as "Vector3".
func DataArg[T any](c engine.Call, n int, name string) T { return c.Typed(n, api.DataType, name).(T) }

// TableArg returns a table, which Roblox's message calls an Array or a Dictionary.
func TableArg(c engine.Call, n int, kind string) *vm.Table {
	table := c.Required(n).AsTable()
	if table == nil {
		c.FailArgument(n, "Unable to cast to %s", kind)
	}
	return table
}

// ClassArg returns an argument that must be an instance of a class.
func ClassArg(c engine.Call, n int, class string) *engine.Instance {
	i := c.Instance(n)
	if !i.IsA(class) {
		c.World.Fail("Argument %d of %s must be a %s, not a %s", n, c.Method(), class, i.ClassName())
	}
	return i
}

// OnlyOnServer raises the message on a client.
func OnlyOnServer(c engine.Call, message string) {
	if c.Self.Side().Role == engine.Client {
		c.World.Fail("%s", message)
	}
}

// OnlyOnClient raises the message on any side but a client.
func OnlyOnClient(c engine.Call, message string) {
	if c.Self.Side().Role != engine.Client {
		c.World.Fail("%s", message)
	}
}

// IDsArg returns an argument that is an array of ids.
func IDsArg(c engine.Call, n int) (ids []int64) {
	list := TableArg(c, n, "Array")
	for at := 1; at <= list.Len(); at++ {
		id, ok := list.GetInt(at).ToNumber()
		if !ok {
			c.FailArgument(n, "Unable to cast %s to int64", c.World.VM.TypeName(list.GetInt(at)))
		}
		ids = append(ids, value.ToInt64(id))
	}
	return ids
}
