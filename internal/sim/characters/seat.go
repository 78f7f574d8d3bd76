package characters

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
)

const (
	// seatCooldownSeconds is how long a seat ignores the touch of one who has left it.
	seatCooldownSeconds = 3
	// seatedHeight is from the top of a seat to the centre of a root part.
	seatedHeight = 1.5
)

func defineSeats(c *engine.Catalog) {
	defineVehicleSeat(c)
	c.DefineEach([]string{"Seat", "VehicleSeat"}, engine.Model{Members: engine.Members{
		"Occupant": member.StoredOr("Occupant", nil),
		"Sit":      member.Action(func(c engine.Call) { humanoidOf(member.ClassArg(c, 1, "Humanoid")).sitOn(c.Self) }),
	}})
	c.Define("Humanoid", engine.Model{Members: engine.Members{
		"Seated": member.Modelled,
		"SeatPart": {Get: member.StoredOr("SeatPart", nil).Get, Set: func(i *engine.Instance, v any) {
			if i.Store("SeatPart", v) {
				i.Changed("SeatPart")
				member.Emit(i, "Seated", i.Get("SeatPart") != nil, v)
			}
		}},
	}})
	c.Define("Weld", engine.Model{Moved: func(weld *engine.Instance) {
		if state := engine.FindState[seatWeld](weld); state != nil && !parts.InWorkspace(weld) {
			state.sitter.standSoon()
		}
	}})
}

type seatWeld struct{ sitter *humanoid }

// seating is the state of a Humanoid that has sat.
type seating struct {
	weld, left *engine.Instance
	leftAt     engine.Ticks
}

func seatTouched(seat *engine.Instance, h *humanoid) {
	state := engine.StateOf[seating](h.self)
	rested := state.left != seat || seat.World().Now()-state.leftAt >= engine.TicksOf(seatCooldownSeconds)
	if rested && !network.IsReplica(seat) && !engine.Get[bool](seat, "Disabled") && !engine.Get[bool](h.self, "Sit") && !h.disabled["Seated"] {
		h.sitOn(seat)
	}
}

func (h *humanoid) sitOn(seat *engine.Instance) {
	if seat.Get("Occupant") != nil || h.dead() {
		return
	}
	h.leaveSeat()
	h.findRoot()
	if h.root == nil || !parts.InWorkspace(seat) || !parts.InWorkspace(h.self) {
		return
	}
	top := parts.CFrameAt(0, parts.SizeOf(seat).Y/2, 0)
	root := h.root.Instance
	h.root.Move(parts.CFrameOf(seat).Mul(top).Mul(parts.CFrameAt(0, seatedHeight, 0)))
	weld := parts.NewWeld("SeatWeld", seat, top, root, parts.CFrameAt(0, -seatedHeight, 0))
	engine.StateOf[seatWeld](weld).sitter = h
	engine.StateOf[seating](h.self).weld = weld
	weld.SetParent(seat)
	h.self.Set("Sit", true)
	h.self.Assign("SeatPart", seat)
	seat.Set("Occupant", h.self)
}

func (h *humanoid) sitChanged() {
	sits := engine.Get[bool](h.self, "Sit")
	if !network.Receiving(h.self.Side()) {
		h.onServer(func(theirs *humanoid) { theirs.self.Set("Sit", sits) })
	}
	if !sits {
		h.standSoon()
	}
}

func (h *humanoid) standSoon() {
	if state := engine.FindState[seating](h.self); state != nil && state.weld != nil {
		weld := state.weld
		h.self.World().Later(func() {
			if state.weld == weld {
				h.leaveSeat()
			}
		}, h.self.Value())
	}
}

func (h *humanoid) leaveSeat() {
	state := engine.FindState[seating](h.self)
	if state == nil || state.weld == nil {
		return
	}
	weld := state.weld
	seat := engine.Get[*engine.Instance](h.self, "SeatPart")
	*state = seating{left: seat, leftAt: h.self.World().Now()}
	weld.Discard()
	h.self.Set("Sit", false)
	h.self.Assign("SeatPart", nil)
	if seat != nil {
		seat.Set("Occupant", nil)
	}
}
