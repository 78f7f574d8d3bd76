// Package space knows where parts are: their shapes, what joins them, what they
// touch, and how a body walks or finds a way among them. Nothing here has
// momentum, and nothing moves unless it is moved: package bodies does that.
//
// A Workspace or WorldModel gets its Space when something first asks about it,
// at a cost in proportion to its parts. From then on a change only marks its
// part, and the next question pays for the marked ones, so idle parts cost nothing.
package space

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// Space is the parts of one Workspace or WorldModel.
type Space struct {
	Groups *Groups

	root *engine.Instance
	// A part never goes back from moving to still, which keeps the large index as it is.
	// The parts of walking characters are in neither, so that a walk need not look at them.
	still, moving, walking, sensors geometry.Index[*Part]
	dormancy
	// stale parts are out of date in the indexes, and touchesStale ones in what they touch.
	stale, touchesStale []*Part
	fillsTaken          int // of the server's
	serial              int
	sensorCount         int
	revision            int
	hasFloor, hasWater  bool
	lagging             []*Assembly
	bumps               [][2]*Part
	// apart holds the NoCollisionConstraints that act on each part.
	apart map[*Part][]*exemption
	// disturbed is where solid parts have come, gone or changed, once tracksDisturbances is set.
	disturbed          []geometry.Bounds
	tracksDisturbances bool
}

// RootOf returns the Workspace or WorldModel that an instance is in, or nil.
func RootOf(i *engine.Instance) *engine.Instance {
	for above := i.Parent(); above != nil; above = above.Parent() {
		if isRoot(above) {
			return above
		}
	}
	return nil
}

// Find returns the space of a Workspace or WorldModel if it has one yet. The root may be nil.
func Find(root *engine.Instance) *Space {
	if root == nil {
		return nil
	}
	return engine.FindState[Space](root)
}

// Of returns the space of a Workspace or WorldModel.
func Of(root *engine.Instance) *Space {
	s := Find(root)
	if s == nil {
		s = engine.StateOf[Space](root)
		s.root = root
		s.Groups = GroupsOf(root)
		s.addAllUnder(root)
		s.takeFills()
	}
	return s
}

func (s *Space) addAllUnder(parent *engine.Instance) {
	for _, i := range parent.Children() {
		if isPart(i) {
			if p := engine.FindState[Part](i); p != nil {
				s.add(p)
			} else {
				s.arrive(i)
			}
		}
		if !isRoot(i) {
			s.addAllUnder(i)
		}
	}
}

func isRoot(i *engine.Instance) bool {
	return i.ClassName() == "Workspace" || i.ClassName() == "WorldModel"
}

func isPart(i *engine.Instance) bool { return i.IsA("BasePart") && i.ClassName() != "Terrain" }

// Revision changes whenever something that could hold up or block a body does.
func (s *Space) Revision() int { return s.revision + s.Groups.revision }

// HasFloor reports whether the space has ever held anything anchored to stand on.
func (s *Space) HasFloor() bool {
	s.refresh()
	return s.hasFloor
}

// Part is a BasePart, or one box of Terrain. What it says of the instance is
// current when a Space hands it out.
type Part struct {
	Instance                   *engine.Instance
	Shape                      geometry.Shape
	Collides, Touches, Queries bool
	Group                      string
	// Driver is notified when something other than Carry moves the part.
	Driver Driver
	// Physics is for package bodies.
	Physics any

	space                           *Space
	serial, staleIndex              int
	index                           *geometry.Index[*Part]
	entry, sensorEntry              *geometry.Entry[*Part]
	bounds                          geometry.Bounds
	form                            geometry.Form
	size                            value.Vector3
	propertiesRead, stale, isSensor bool
	fill                            *Fill

	joints   []*Joint
	assembly *Assembly
	carried  bool // by the change that is being made
	disturbs bool // when it is next updated

	touching     []*Part
	touchesStale bool
	travel       geometry.Vec // how far it was carried since touches were last found
	touchBox     *touchBox
	bumper       *touchBox // what loose parts bounce off, for the root of a character
}

// Driver is what moves an assembly by its own means.
type Driver interface {
	// Placed must run no Luau.
	Placed()
	// Jostled is called when a body has moved beside it, under it or with it. It must run no Luau.
	Jostled()
}

// RemoveDriver makes a character's root an ordinary part again.
func (p *Part) RemoveDriver() {
	p.assembly.invalidate()
	p.Driver = nil
}

// PartOf returns the Part of a BasePart.
func PartOf(i *engine.Instance) *Part {
	p := engine.StateOf[Part](i)
	if p.Instance == nil {
		p.Instance = i
		if d := engine.FindState[dormant](i); d != nil {
			d.wake(p)
		}
	}
	return p
}

// CFrame returns where the part is.
func (p *Part) CFrame() value.CFrame { return engine.Get[value.CFrame](p.Instance, "CFrame") }

// Material returns what the part is made of.
func (p *Part) Material() value.EnumItem {
	if p.fill != nil {
		return p.fill.Material
	}
	return engine.Get[value.EnumItem](p.Instance, "Material")
}

// Bounds returns bounds that hold the part.
func (p *Part) Bounds() geometry.Bounds { return p.bounds }

// Carried reports whether the change of CFrame that is being made is physical movement.
func (p *Part) Carried() bool { return p.carried }

// Has reports whether a part is in the space.
func (s *Space) Has(p *Part) bool { return p.space == s }

// IsTerrain reports whether it is a box of Terrain and not a part.
func (p *Part) IsTerrain() bool { return p.fill != nil }

// ShapeOf returns the shape of a BasePart, wherever it is.
func ShapeOf(i *engine.Instance) geometry.Shape {
	return geometry.NewShape(formOf(i), engine.Get[value.CFrame](i, "CFrame"), engine.Get[value.Vector3](i, "Size"))
}

var forms = map[string]geometry.Form{
	"Ball": geometry.Ball, "Cylinder": geometry.Cylinder, "Wedge": geometry.Wedge, "CornerWedge": geometry.CornerWedge,
}

func formOf(i *engine.Instance) geometry.Form {
	switch {
	case i.IsA("Part"):
		return forms[engine.Get[value.EnumItem](i, "Shape").Name]
	case i.IsA("WedgePart"):
		return geometry.Wedge
	case i.IsA("CornerWedgePart"):
		return geometry.CornerWedge
	}
	return geometry.Block
}

// PartMoved must be called for each BasePart that has a new ancestor.
func PartMoved(i *engine.Instance) {
	root := RootOf(i)
	p := engine.FindState[Part](i)
	if !isPart(i) {
		return
	}
	if p == nil {
		d, s := engine.FindState[dormant](i), Find(root)
		if d == nil && s != nil {
			s.arrive(i)
		}
		if d == nil || d.space == s {
			return
		}
		p = PartOf(i)
	}
	if p.isSensor && root != nil {
		Of(root)
	}
	if s := Find(root); s != p.space {
		if p.space != nil {
			p.space.remove(p)
		}
		if s != nil {
			s.add(p)
		}
	}
	for _, joint := range slices.Clone(p.joints) {
		joint.refresh()
	}
}

// PartStored must be called for each change to a BasePart's properties.
func PartStored(i *engine.Instance, property string) {
	var regroups bool
	switch property {
	case "CFrame", "Shape", "CanCollide", "CanTouch", "CanQuery", "CollisionGroup":
	case "Anchored", "Size", "Massless", "RootPriority":
		regroups = true
	default:
		return
	}
	p := engine.FindState[Part](i)
	if p == nil {
		d := engine.FindState[dormant](i)
		if d == nil {
			return
		}
		p = d.wakeChanged()
	}
	if property != "CFrame" {
		p.propertiesRead = false
	}
	if regroups {
		p.assembly.invalidate()
	}
	if s := p.space; s != nil {
		s.mark(p)
	}
}

func (s *Space) add(p *Part) {
	s.serial++
	p.space, p.serial, p.propertiesRead = s, s.serial, false
	if p.isSensor {
		s.sensorCount++
	}
	s.mark(p)
}

func (s *Space) remove(p *Part) {
	if p.assembly != nil {
		p.assembly.stopLagging()
	}
	if p.stale {
		s.stale[p.staleIndex] = nil
	}
	s.noteDisturbance(p)
	s.unlist(p)
	for _, other := range p.touching {
		other.touching = without(other.touching, p)
	}
	if p.isSensor {
		s.sensorCount--
	}
	p.space = nil
	p.touching = nil
	p.stale = false
	p.touchesStale = false
	s.revision++
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(each T) bool { return each == item })
}

func (s *Space) unlist(p *Part) {
	if p.entry != nil {
		p.index.Remove(p.entry)
	}
	if p.sensorEntry != nil {
		s.sensors.Remove(p.sensorEntry)
	}
	p.index, p.entry, p.sensorEntry = nil, nil, nil
}

// maxStale bounds the list of marked parts, where each removed one leaves a nil until the next query.
const maxStale = 1 << 16

func (s *Space) mark(p *Part) {
	if !p.carried && (p.Collides || !p.propertiesRead) {
		s.revision++
		s.noteDisturbance(p)
		p.disturbs = true
	}
	s.markStale(p)
	s.markForTouches(p)
}

func (s *Space) markStale(p *Part) {
	if !p.stale {
		if len(s.stale) >= maxStale && !p.carried {
			s.refresh()
		}
		p.stale = true
		p.staleIndex = len(s.stale)
		s.stale = append(s.stale, p)
	}
}

func (s *Space) refresh() {
	s.updateStale()
	if len(s.arrivals) > 0 {
		s.measureArrivals()
		s.updateStale()
	}
}

func (s *Space) updateStale() {
	// The list can grow meanwhile, since reading a part makes its assembly catch up.
	for n := 0; n < len(s.stale); n++ {
		if p := s.stale[n]; p != nil {
			p.stale = false
			s.update(p)
		}
	}
	clear(s.stale)
	s.stale = s.stale[:0]
}

func (s *Space) update(p *Part) {
	if p.fill == nil {
		if !p.propertiesRead {
			p.readProperties()
			s.hasFloor = s.hasFloor || p.Collides && engine.Get[bool](p.Instance, "Anchored") && p.Character() == nil
		}
		p.Shape = geometry.NewShape(p.form, p.CFrame(), p.size)
	}
	if !p.Shape.Finite() {
		s.unlist(p)
		return
	}
	p.bounds = p.Shape.Bounds()
	bounds := p.bounds
	if p.touchBox != nil {
		bounds = bounds.Union(p.touchBox.around(p))
	}
	if index := s.indexFor(p); index == p.index {
		index.Move(p.entry, bounds)
	} else {
		if p.index != nil {
			p.index.Remove(p.entry)
		}
		p.index = index
		p.entry = index.Add(p, bounds)
	}
	if p.sensorEntry != nil {
		s.sensors.Move(p.sensorEntry, bounds)
	} else if p.isSensor {
		p.sensorEntry = s.sensors.Add(p, bounds)
	}
	if p.disturbs {
		p.disturbs = false
		s.noteDisturbance(p)
	}
}

// indexFor returns the index for a part that has changed.
func (s *Space) indexFor(p *Part) *geometry.Index[*Part] {
	switch a := p.assembly; {
	case a != nil && a.lag != nil && !a.Anchored:
		return &s.walking
	case p.index == nil:
		return &s.still
	}
	return &s.moving
}

func (p *Part) readProperties() {
	i := p.Instance
	p.propertiesRead = true
	p.form = formOf(i)
	p.size = engine.Get[value.Vector3](i, "Size")
	p.Collides = engine.Get[bool](i, "CanCollide")
	p.Touches = engine.Get[bool](i, "CanTouch")
	p.Queries = p.Collides || engine.Get[bool](i, "CanQuery")
	p.Group = engine.Get[string](i, "CollisionGroup")
}

func bySerial(a, b *Part) int { return cmp.Compare(a.serial, b.serial) }

// characterModel is the state of an instance that holds a Humanoid, or once did.
type characterModel struct{ humanoid *engine.Instance }

// HumanoidMoved must be called for each Humanoid that has a new ancestor.
func HumanoidMoved(humanoid *engine.Instance) {
	if model := humanoid.Parent(); model != nil && !model.IsA("WorldRoot") && HumanoidIn(model) == nil {
		engine.StateOf[characterModel](model).humanoid = humanoid
	}
}

// HumanoidIn returns the Humanoid that is an instance's child, or nil. The instance may be nil.
func HumanoidIn(model *engine.Instance) *engine.Instance {
	if model != nil {
		if f := engine.FindState[characterModel](model); f != nil && f.humanoid.Parent() == model {
			return f.humanoid
		}
	}
	return nil
}

func characterOf(i *engine.Instance) *engine.Instance {
	for above := i.Parent(); above != nil; above = above.Parent() {
		if HumanoidIn(above) != nil {
			return above
		}
	}
	return nil
}

// OnCharacter reports whether the part is a limb of a character, or goes about with one.
func (p *Part) OnCharacter() bool {
	return p.fill == nil && (p.Character() != nil || len(p.joints) > 0 && p.Assembly().Root.Driver != nil)
}

// Character returns the model of the character that the part is in, or nil.
func (p *Part) Character() *engine.Instance { return characterOf(p.Instance) }

// Blocks reports whether the part stops a body in a collision group. The parts of
// characters do not, unless they are anchored.
func (p *Part) Blocks(group string) bool {
	return p.Collides && p.space.Groups.Collide(p.Group, group) && (p.Anchored() || !p.OnCharacter())
}
