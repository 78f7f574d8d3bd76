package engine

import (
	"errors"
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// LoadCached is Load for a text that many worlds will load, so that it is compiled once.
func (c *Context) LoadCached(source, chunkName string) (vm.Value, error) {
	w := c.Side.World
	chunk, err := w.Options.Cache.Compile(source)
	if err != nil {
		return vm.Nil, fmt.Errorf("%s:%w", vm.ChunkName("="+chunkName), err)
	}
	return w.VM.Load(chunk, "="+chunkName, c.globals), nil
}

// LoadScript is Load for a script that is in no place. Its frames know its file, and a Probe records it.
func (c *Context) LoadScript(script *tree.Instance) (vm.Value, error) {
	borrowed := *c
	borrowed.Script = c.Side.Build(script)
	body, broken := borrowed.load()
	if broken != nil {
		return vm.Nil, errors.New(broken.message)
	}
	return body, nil
}
