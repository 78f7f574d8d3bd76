package simstudio

import (
	"sync"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/catalog"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// The engine's words, which every file here uses.
type (
	model     = engine.Model
	members   = engine.Members
	behaviour = engine.Behaviour
	call      = engine.Call
	instance  = engine.Instance
)

var sharedCatalog = sync.OnceValue(func() *engine.Catalog {
	c := catalog.New()
	for _, define := range []func(*engine.Catalog){
		definePlace, definePlugin, defineSettings, defineHTTP, defineStreams, defineHistory, defineEditor, defineSerialization,
		definePlaytests, defineCapture, defineConnections,
	} {
		define(c)
	}
	return c
})

// window is the state of a Studio's world.
type window struct{ studio *Studio }

func studioOf(i *instance) *Studio { return engine.WorldState[window](i.World()).studio }

var modelled = behaviour{}

func query(run func(call) any) behaviour {
	return behaviour{Call: func(c call) vm.Result { return c.Give(run(c)) }}
}

func action(run func(call)) behaviour {
	return behaviour{Call: func(c call) vm.Result {
		run(c)
		return c.Return()
	}}
}

// returnLater ends a method that yields. In Studio those wait for another
// thread, so a plugin cannot count on going on within the same resumption.
func returnLater(c call, results ...vm.Value) vm.Result {
	return studioOf(c.Self).outside(c.Thread, func() (func() []vm.Value, error) {
		return func() []vm.Value { return results }, nil
	})
}

func enumItem(enum, name string) value.EnumItem {
	item, _ := api.Enum(enum).Item(name)
	return api.Enum(enum).Value(item)
}

func enumArg(c call, n int, enum string) value.EnumItem {
	return c.Typed(n, api.EnumType, enum).(value.EnumItem)
}

func tableArg(c call, n int) *vm.Table {
	table := c.Required(n).AsTable()
	if table == nil {
		c.World.Fail("Unable to cast to Dictionary")
	}
	return table
}

// record makes a table from names and values, in turn.
func record(w *engine.World, fields ...any) vm.Value {
	table := w.VM.NewTable(0, len(fields)/2)
	for n := 0; n < len(fields); n += 2 {
		table.SetField(fields[n].(string), w.ToLuau(fields[n+1]))
	}
	return table.Value()
}
