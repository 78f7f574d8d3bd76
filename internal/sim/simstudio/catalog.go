package simstudio

import (
	"sync"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/catalog"
	"github.com/rbxls/rbxls/internal/sim/engine"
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

func studioOf(i *engine.Instance) *Studio { return engine.WorldState[window](i.World()).studio }

// returnLater ends a method that yields. In Studio those wait for another
// thread, so a plugin cannot count on going on within the same resumption.
func returnLater(c engine.Call, results ...vm.Value) vm.Result {
	return studioOf(c.Self).inBackground(c.Thread, func() (func() []vm.Value, error) {
		return func() []vm.Value { return results }, nil
	})
}
