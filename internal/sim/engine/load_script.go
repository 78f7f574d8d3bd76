package engine

import (
	"errors"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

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
