package worldapi

import (
	"maps"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim"
)

// extension is a part of the world API that a file of its own defines.
type extension struct {
	// calls are natives. Those with a capital are the world's own calls.
	calls map[string]func(call) vm.Result
	// playerOptions read options of AddPlayer. Each is called only if it is given.
	playerOptions map[string]func(c call, v vm.Value, who *sim.Identity)
	// source is Luau for calls that yield in the middle. Its arguments are World.luau's world, natives, define and addSideCalls.
	source string
}

// What the files have registered.
var (
	extensionCalls   = map[string]func(call) vm.Result{}
	playerOptions    = map[string]func(call, vm.Value, *sim.Identity){}
	extensionSources []string
)

// register is for a file's init function.
func register(e extension) {
	maps.Copy(extensionCalls, e.calls)
	maps.Copy(playerOptions, e.playerOptions)
	if e.source != "" {
		extensionSources = append(extensionSources, e.source)
	}
}

// loadExtensions returns each source as a function.
func loadExtensions(c call) vm.Result {
	chunks := c.world.VM.NewTable(len(extensionSources), 0)
	for n, source := range extensionSources {
		chunk, err := c.code.LoadCached(source, WorldChunk)
		c.check(err)
		chunks.SetInt(n+1, chunk)
	}
	return c.Return(chunks.Value())
}
