package worldapi

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func format(t *vm.Thread, v vm.Value) string { return engine.Format(t, v) }

// plain is engine.Format, but leaves a string as it is.
func plain(t *vm.Thread, v vm.Value) string {
	if text, ok := v.AsString(); ok {
		return text
	}
	return engine.Format(t, v)
}
