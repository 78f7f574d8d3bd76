package debugger

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Side is a server or a client. Its ID stays the same when the run is played again.
type Side struct {
	ID   int
	Name string
}

// Sides returns those of the running world.
func (d *Debugger) Sides() []Side {
	first := d.idOf(engine.SideID{Role: engine.Server, ServerNumber: 1})
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.sides) == 0 {
		return []Side{{first, "Server"}} // an editor needs one to offer Pause
	}
	return d.sides
}

func (d *Debugger) listSides(w *engine.World) {
	var sides []Side
	for _, side := range w.Sides() {
		sides = append(sides, Side{d.idOf(side.SideID), sideName(side)})
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sides = sides
}

func (d *Debugger) idOf(side engine.SideID) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.sideIDs[side] == 0 {
		d.sideIDs[side] = len(d.sideIDs) + 1
	}
	return d.sideIDs[side]
}

func sideName(side *engine.Side) string {
	return nameOf(side.Role, side.Player, side.ServerNumber, side.Place.Name)
}

func nameOf(role engine.Role, player string, server int, place string) string {
	switch {
	case role == engine.Client:
		return "Client " + player
	case role == engine.Edit:
		return "Edit"
	case server > 1:
		return fmt.Sprintf("Server %d (%s)", server, place)
	}
	return "Server"
}
