package service

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func textOr(c call, n int, fallback string) string {
	if c.Arg(n).IsNil() {
		return fallback
	}
	return c.Text(n)
}

func idArg(c call, n int) int64 { return value.ToInt64(c.Number(n)) }

func intOr(c call, n, fallback int) int {
	return int(value.ToInt32(c.OptNumber(n, float64(fallback))))
}

// itemArg returns the name of an enum item. The argument is required unless there is a fallback.
func itemArg(c call, n int, enum, fallback string) string {
	if c.Arg(n).IsNil() && fallback != "" {
		return fallback
	}
	return c.Typed(n, api.EnumType, enum).(value.EnumItem).Name
}

func dataArg[T any](c call, n int, name string) T { return c.Typed(n, api.DataType, name).(T) }

// tableArg returns a table, which Roblox's message calls an Array or a Dictionary.
func tableArg(c call, n int, kind string) *vm.Table {
	table := c.Required(n).AsTable()
	if table == nil {
		c.FailArgument(n, "Unable to cast to %s", kind)
	}
	return table
}

func classArg(c call, n int, class string) *instance {
	i := c.Instance(n)
	if !i.IsA(class) {
		c.World.Fail("Argument %d of %s must be a %s, not a %s", n, c.Method(), class, i.ClassName())
	}
	return i
}

func onlyOnServer(c call, message string) {
	if c.Self.Side().Role == engine.Client {
		c.World.Fail("%s", message)
	}
}

func onlyOnClient(c call, message string) {
	if c.Self.Side().Role != engine.Client {
		c.World.Fail("%s", message)
	}
}

// dictionary makes a table of names and values in turn.
func dictionary(w *engine.World, pairs ...any) vm.Value {
	table := w.VM.NewTable(0, len(pairs)/2)
	for n := 0; n < len(pairs); n += 2 {
		if v := w.ToLuau(pairs[n+1]); !v.IsNil() {
			table.SetField(pairs[n].(string), v)
		}
	}
	return table.Value()
}

// arrayOf makes a table of what convert gives for each item.
func arrayOf[T any](w *engine.World, items []T, convert func(T) any) vm.Value {
	list := w.VM.NewTable(len(items), 0)
	for n, item := range items {
		list.SetInt(n+1, w.ToLuau(convert(item)))
	}
	return list.Value()
}

func luauValues(w *engine.World, values ...any) []vm.Value {
	converted := make([]vm.Value, len(values))
	for n, v := range values {
		converted[n] = w.ToLuau(v)
	}
	return converted
}

// emit fires an event with Go values.
func emit(i *instance, event string, values ...any) {
	if i.Watched() {
		i.Fire(event, luauValues(i.World(), values...)...)
	}
}

// storedOr is a property that is only data, but read-only or with a first value that the API table lacks.
func storedOr(name string, fallback any) behaviour {
	return computed(func(i *instance) any {
		if v, known := i.Lookup(name); known {
			return v
		}
		return fallback
	})
}

// withStored adds read-only properties that newRecord gives values to.
func withStored(m members, names ...string) members {
	for _, name := range names {
		m[name] = storedOr(name, nil)
	}
	return m
}

// newRecord makes an instance that only carries properties, given as names and values in turn.
func newRecord(side *engine.Side, class string, pairs ...any) *instance {
	record := side.New(class)
	for n := 0; n < len(pairs); n += 2 {
		record.Store(pairs[n].(string), pairs[n+1])
	}
	return record
}

func itemName(i *instance, property string) string {
	return engine.Get[value.EnumItem](i, property).Name
}

// tuple is a method with several results, which World.ToLuau converts.
func tuple(run func(call) []any) behaviour {
	return method(func(c call) vm.Result { return c.Return(luauValues(c.World, run(c)...)...) })
}

// asInert keeps what a member does, and has the run's summary name it all the same.
func asInert(b behaviour, limit string) behaviour {
	b.Fidelity, b.Limit = engine.Inert, limit
	return b
}

func idsArg(c call, n int) (ids []int64) {
	list := tableArg(c, n, "Array")
	for at := 1; at <= list.Len(); at++ {
		id, ok := list.GetInt(at).ToNumber()
		if !ok {
			c.FailArgument(n, "Unable to cast %s to int64", c.World.VM.TypeName(list.GetInt(at)))
		}
		ids = append(ids, value.ToInt64(id))
	}
	return ids
}

// numberOf returns a property that is a number of any width, or zero.
func numberOf(i *instance, property string) float64 { return numberIn(i, i.Get(property)) }

func numberIn(i *instance, v any) float64 {
	number, _ := i.World().ToLuau(v).AsNumber()
	return number
}
