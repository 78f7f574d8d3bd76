package characters

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// seatControls are a VehicleSeat's whole-number properties. Each follows the one with "Float" after its name.
var seatControls = [...]string{"Throttle", "Steer"}

func defineVehicleSeat(c *engine.Catalog) {
	members := engine.Members{}
	for _, name := range seatControls {
		set := engine.Behaviour{Set: func(seat *engine.Instance, v any) { setSeatControl(seat, name, member.NumberIn(seat, v)) }}
		members.With(member.Limited(set, "keeps what a script sets until someone sits or stands"), name, name+"Float")
	}
	c.Define("VehicleSeat", engine.Model{Members: members, Stored: func(seat *engine.Instance, property string) {
		if property == "Occupant" {
			seat.World().Later(func() { resetSeatControls(seat) }, seat.Value())
		}
	}})
}

// driverOf returns the humanoid in a seat, if it is that of this client's player.
func driverOf(seat *engine.Instance) *humanoid {
	if occupant := engine.Get[*engine.Instance](seat, "Occupant"); occupant != nil && seat.Side().Role == engine.Client {
		if h := humanoidOf(occupant); h.controlled() {
			return h
		}
	}
	return nil
}

// setSeatControl also sends a driver's input to the server.
func setSeatControl(seat *engine.Instance, name string, amount float64) {
	driver := driverOf(seat)
	// What the server sends to the driver is only their own input, grown old.
	if driver != nil && network.Receiving(seat.Side()) || math.IsNaN(amount) {
		return
	}
	amount = min(max(amount, -1), 1)
	if !storeSeatControl(seat, name, amount) || driver == nil {
		return
	}
	driver.onServer(func(theirs *humanoid) {
		if original := engine.Get[*engine.Instance](theirs.self, "SeatPart"); original != nil && original.IsA("VehicleSeat") {
			storeSeatControl(original, name, amount)
		}
	})
}

func storeSeatControl(seat *engine.Instance, name string, amount float64) (changed bool) {
	if !seat.Store(name+"Float", float32(amount)+0) {
		return false
	}
	seat.Set(name, int32(math.Round(amount)))
	seat.Changed(name + "Float")
	return true
}

// drivenSeat is the state of a VehicleSeat on its driver's client: the input that was last given to it.
type drivenSeat struct{ given [len(seatControls)]float64 }

func resetSeatControls(seat *engine.Instance) {
	*engine.StateOf[drivenSeat](seat) = drivenSeat{}
	for _, name := range seatControls {
		storeSeatControl(seat, name, 0)
	}
	if h := driverOf(seat); h != nil {
		h.wake()
	}
}

// driveSeat is what Roblox's control script does for a player in a VehicleSeat.
func (h *humanoid) driveSeat() {
	seat := engine.Get[*engine.Instance](h.self, "SeatPart")
	if seat == nil || !seat.IsA("VehicleSeat") || driverOf(seat) != h {
		return
	}
	var input [len(seatControls)]float64
	if hasDefaultControls(h.player()) && !engine.Get[bool](seat, "Disabled") {
		move := engine.StateOf[controls](h.player()).moveVector()
		input = [...]float64{-move.Z, move.X}
	}
	state := engine.StateOf[drivenSeat](seat)
	for n, name := range seatControls {
		if input[n] != state.given[n] {
			state.given[n] = input[n]
			setSeatControl(seat, name, input[n])
		}
	}
}
