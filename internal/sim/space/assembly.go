package space

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// Assembly is parts that move as one. It is replaced whenever its joints change.
type Assembly struct {
	Root *Part
	// Parts begins with Root.
	Parts    []*Part
	Anchored bool
	// OnSplit, if set, is called just before the assembly is replaced.
	OnSplit func()

	offsets []value.CFrame // from Root
	radius  float64        // from Root's centre to the furthest point, or 0 until it is needed
	lag     *lag
}

func (a *Assembly) invalidate() {
	if a == nil {
		return
	}
	a.stopLagging()
	if a.OnSplit != nil {
		a.OnSplit()
	}
	for _, p := range a.Parts {
		p.assembly = nil
	}
	if a.lag != nil {
		a.reindex()
	}
	if s := a.Root.space; s != nil {
		s.revision++
	}
}

// Anchored reports whether the part, or one that it is joined to, is anchored.
func (p *Part) Anchored() bool { return p.fill != nil || p.Assembly().Anchored }

// Assembly returns the assembly that the part belongs to.
func (p *Part) Assembly() *Assembly {
	if p.assembly != nil {
		return p.assembly
	}
	joined := []*Part{p}
	if len(p.joints) > 0 {
		joined = p.Connected()
		for _, each := range joined {
			each.assembly.invalidate()
		}
		slices.SortStableFunc(joined, func(a, b *Part) int { return slices.Compare(b.rootPriority(), a.rootPriority()) })
	}
	// As in Roblox, each anchored part is the root of an assembly of its own.
	for _, root := range joined {
		if root.assembly == nil {
			assemble(root)
		}
	}
	return p.assembly
}

// Connected returns the part, and then all that joints lead to from it.
func (p *Part) Connected() []*Part {
	parts, seen := []*Part{p}, map[*Part]bool{p: true}
	for n := 0; n < len(parts); n++ {
		for _, joint := range parts[n].joints {
			if next := joint.Other(parts[n]); next != nil && !seen[next] {
				seen[next] = true
				parts = append(parts, next)
			}
		}
	}
	return parts
}

// rootPriority is how strongly a part asks to be a root, with what counts most first.
func (p *Part) rootPriority() []float32 {
	i := p.Instance
	rank := map[bool]float32{true: 1}
	size := engine.Get[value.Vector3](i, "Size")
	area := max(size.X*size.Y, size.Y*size.Z, size.X*size.Z)
	switch {
	case i.IsA("Seat") || i.IsA("VehicleSeat"):
		area *= seatWeight
	case i.Name() == "Torso":
		area *= torsoWeight
	}
	var leads float32
	if i.Name() == "HumanoidRootPart" {
		leads = 1
		if p.Seat() != nil {
			leads = -1
		}
	}
	return []float32{
		rank[engine.Get[bool](i, "Anchored")],
		leads,
		rank[!engine.Get[bool](i, "Massless")],
		float32(engine.Get[int32](i, "RootPriority")),
		area,
	}
}

// Seats and torsos count as this many times their size in the choice of a root.
const seatWeight, torsoWeight = 20, 5

// Seat returns the seat that a character's root is welded to, or nil.
func (p *Part) Seat() *Part {
	for _, joint := range p.joints {
		if joint.Instance.Name() == "SeatWeld" && joint.active {
			return joint.Other(p)
		}
	}
	return nil
}

// Offset returns where the nth of Parts is from Root.
func (a *Assembly) Offset(n int) value.CFrame { return a.offsets[n] }

// OffsetOf returns where one of Parts is from Root.
func (a *Assembly) OffsetOf(p *Part) value.CFrame { return a.offsets[slices.Index(a.Parts, p)] }

// reach returns how far the assembly reaches from the centre of Root, at most.
func (a *Assembly) reach() float64 {
	if a.radius == 0 {
		for n, each := range a.Parts {
			size := engine.Get[value.Vector3](each.Instance, "Size")
			a.radius = max(a.radius, float64(a.offsets[n].Position.Magnitude()+size.Magnitude()))
		}
	}
	return a.radius
}

func assemble(root *Part) {
	a := &Assembly{
		Root: root, Parts: []*Part{root}, Anchored: engine.Get[bool](root.Instance, "Anchored"), offsets: []value.CFrame{value.IdentityCFrame},
	}
	root.assembly = a
	for n := 0; n < len(a.Parts); n++ {
		for _, joint := range a.Parts[n].joints {
			next := joint.Other(a.Parts[n])
			if next == nil || next.assembly != nil || engine.Get[bool](next.Instance, "Anchored") {
				continue
			}
			offset := joint.offset
			if next == joint.parts[0] {
				offset = offset.Inverse()
			}
			next.assembly = a
			a.Parts = append(a.Parts, next)
			a.offsets = append(a.offsets, a.offsets[n].Mul(offset))
		}
	}
}

// Put stores a part's CFrame, and moves nothing else. Like all moves here it fires no event.
func (p *Part) Put(at value.CFrame) {
	if p.Instance.Store("CFrame", at) && p.Driver != nil {
		p.Driver.Placed()
	}
}

func (a *Assembly) place(root value.CFrame) {
	a.Root.Put(root)
	for n, p := range a.Parts[1:] {
		p.Put(root.Mul(a.offsets[n+1]))
	}
}

// Move moves a part, and its assembly with it.
func (p *Part) Move(to value.CFrame) {
	if len(p.joints) == 0 {
		p.Put(to)
		return
	}
	a := p.Assembly()
	switch receiving := network.Receiving(p.Instance.Side()); {
	case receiving && a.Root.Driver == nil:
		// The server sends each of its own parts.
		p.Put(to)
		if p == a.Root {
			p.Follow(func(each *Part) bool { return network.IsReplica(each.Instance) })
		}
	case p == a.Root:
		a.place(to)
	case !receiving: // A character's limbs on the server lag behind those on its client.
		a.Root.Put(to.Mul(a.OffsetOf(p).Inverse()))
		p.Put(to)
		p.Follow(func(each *Part) bool { return each == p || each == a.Root })
	}
}

// MoveAlone moves a part, and changes its joints to suit.
func (p *Part) MoveAlone(to value.CFrame) {
	p.Put(to)
	for _, joint := range p.Joints() {
		if joint.active {
			joint.stretch(p)
		}
	}
}

// Follow brings the rest of a part's assembly to it, but for the parts that have been put in place.
func (p *Part) Follow(placed func(*Part) bool) {
	a := p.Assembly()
	root := p.CFrame().Mul(a.OffsetOf(p).Inverse())
	for n, each := range a.Parts {
		if !placed(each) {
			each.Put(root.Mul(a.offsets[n]))
		}
	}
}
