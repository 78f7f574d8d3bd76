package engine

import "github.com/rbxls/rbxls/internal/luau/vm"

// Handlers returns the functions that are connected to any of these events. A thread that waits for one counts as nil.
func (i *Instance) Handlers(events ...string) (handlers []vm.Value) {
	for _, event := range events {
		signal := i.listened(event)
		if signal == nil {
			continue
		}
		for c := signal.first; c != nil; c = c.next {
			if !c.isStale() {
				handlers = append(handlers, c.handler)
			}
		}
	}
	return handlers
}
