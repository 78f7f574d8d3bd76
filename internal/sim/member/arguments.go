package member

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func TextOr(c engine.Call, n int, fallback string) string {
	if c.Arg(n).IsNil() {
		return fallback
	}
	return c.Text(n)
}

func IDArg(c engine.Call, n int) int64 { return value.ToInt64(c.Number(n)) }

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

func DataArg[T any](c engine.Call, n int, name string) T { return c.Typed(n, api.DataType, name).(T) }

// TableArg returns a table, which Roblox's message calls an Array or a Dictionary.
func TableArg(c engine.Call, n int, kind string) *vm.Table {
	table := c.Required(n).AsTable()
	if table == nil {
		c.FailArgument(n, "Unable to cast to %s", kind)
	}
	return table
}

func ClassArg(c engine.Call, n int, class string) *engine.Instance {
	i := c.Instance(n)
	if !i.IsA(class) {
		c.World.Fail("Argument %d of %s must be a %s, not a %s", n, c.Method(), class, i.ClassName())
	}
	return i
}

func OnlyOnServer(c engine.Call, message string) {
	if c.Self.Side().Role == engine.Client {
		c.World.Fail("%s", message)
	}
}

func OnlyOnClient(c engine.Call, message string) {
	if c.Self.Side().Role != engine.Client {
		c.World.Fail("%s", message)
	}
}

// Dictionary makes a table of names and values in turn.
func Dictionary(w *engine.World, pairs ...any) vm.Value {
	table := w.VM.NewTable(0, len(pairs)/2)
	for n := 0; n < len(pairs); n += 2 {
		if v := w.ToLuau(pairs[n+1]); !v.IsNil() {
			table.SetField(pairs[n].(string), v)
		}
	}
	return table.Value()
}

// ArrayOf makes a table of what convert gives for each item.
func ArrayOf[T any](w *engine.World, items []T, convert func(T) any) vm.Value {
	list := w.VM.NewTable(len(items), 0)
	for n, item := range items {
		list.SetInt(n+1, w.ToLuau(convert(item)))
	}
	return list.Value()
}

func LuauValues(w *engine.World, values ...any) []vm.Value {
	converted := make([]vm.Value, len(values))
	for n, v := range values {
		converted[n] = w.ToLuau(v)
	}
	return converted
}

// Emit fires an event with Go values.
func Emit(i *engine.Instance, event string, values ...any) {
	if i.Watched() {
		i.Fire(event, LuauValues(i.World(), values...)...)
	}
}

// StoredOr is a property that is only data, but read-only or with a first value that the API table lacks.
func StoredOr(name string, fallback any) engine.Behaviour {
	return Computed(func(i *engine.Instance) any {
		if v, known := i.Lookup(name); known {
			return v
		}
		return fallback
	})
}

// WithStored adds read-only properties that NewRecord gives values to.
func WithStored(m engine.Members, names ...string) engine.Members {
	for _, name := range names {
		m[name] = StoredOr(name, nil)
	}
	return m
}

// NewRecord makes an instance that only carries properties, given as names and values in turn.
func NewRecord(side *engine.Side, class string, pairs ...any) *engine.Instance {
	record := side.New(class)
	for n := 0; n < len(pairs); n += 2 {
		record.Store(pairs[n].(string), pairs[n+1])
	}
	return record
}

func ItemName(i *engine.Instance, property string) string {
	return engine.Get[value.EnumItem](i, property).Name
}

// Tuple is a method with several results, which World.ToLuau converts.
func Tuple(run func(engine.Call) []any) engine.Behaviour {
	return Method(func(c engine.Call) vm.Result { return c.Return(LuauValues(c.World, run(c)...)...) })
}

// AsInert keeps what a member does, and has the run's summary name it all the same.
func AsInert(b engine.Behaviour, limit string) engine.Behaviour {
	b.Fidelity, b.Limit = engine.Inert, limit
	return b
}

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

// NumberOf returns a property that is a number of any width, or zero.
func NumberOf(i *engine.Instance, property string) float64 { return NumberIn(i, i.Get(property)) }

func NumberIn(i *engine.Instance, v any) float64 {
	number, _ := i.World().ToLuau(v).AsNumber()
	return number
}
