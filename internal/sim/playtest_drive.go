package sim

import (
	"context"
	"errors"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Console returns the playtest's console.
func (p *Playtest) Console() *Console { return p.console }

// StackFunction returns Host.stack, for the runtime's Live module.
func (p *Playtest) StackFunction() vm.Value { return stackFunction(p.Experience.World) }

// Drive lets a caller run the frames. It calls step, which runs at most one, until that reports that it is done.
func (p *Playtest) Drive(ctx context.Context, step func() (done bool)) error {
	done := false
	err := p.watched(ctx, func() {
		for ; !done && ctx.Err() == nil; p.endFrame() {
			if _, ended := p.Ended(); ended {
				return
			}
			done = step()
		}
	})
	if err == nil && !done {
		return errors.New("the playtest ended before the code had returned")
	}
	return err
}
