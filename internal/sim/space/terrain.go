package space

import (
	"unsafe"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// Fill is one change to Terrain.
type Fill struct {
	Shape    geometry.Shape
	Material value.EnumItem
	// Only, if set, is the one material that the fill replaces. It then adds nothing.
	Only string
}

// fillLog is the state of a server's Workspace: its fills so far, for clients to repeat.
type fillLog []Fill

// FillTerrain fills a side's Terrain. A server's fills reach its clients.
func FillTerrain(workspace *engine.Instance, fill Fill) {
	if !fill.Shape.Finite() {
		return
	}
	workspace.World().VM.Charge(int(unsafe.Sizeof(Part{})))
	Of(workspace).apply(fill)
	network.ToReplicas(workspace, func(twin *engine.Instance) {
		if s := Find(twin); s != nil {
			s.takeFills()
		}
	})
	if workspace.Side().Role == engine.Server {
		log := engine.StateOf[fillLog](workspace)
		*log = append(*log, fill)
	}
}

// takeFills brings a client's Terrain up to date with its server's.
func (s *Space) takeFills() {
	original := originalOf(s.root)
	if original == s.root {
		return
	}
	for log := *engine.StateOf[fillLog](original); s.fillsTaken < len(log); s.fillsTaken++ {
		s.apply(log[s.fillsTaken])
	}
}

// apply cuts what is there by the fill's bounds, where the fill is not itself solid or takes its place exactly.
func (s *Space) apply(fill Fill) {
	bounds := fill.Shape.Bounds()
	name := fill.Material.Name
	if name == "Air" || name == "Water" || fill.Shape.Aligned() {
		for _, old := range s.Overlapping(&fill.Shape, Adjacent, (*Part).IsTerrain) {
			if fill.Only != "" && fill.Only != old.fill.Material.Name {
				continue
			}
			s.remove(old)
			whole := old.Shape.Bounds()
			for _, piece := range whole.Without(bounds) {
				s.addFill(piece.Shape(), old.fill.Material)
			}
			if fill.Only != "" {
				s.addFill(geometry.Bounds{Min: whole.Min.Max(bounds.Min), Max: whole.Max.Min(bounds.Max)}.Shape(), fill.Material)
			}
		}
	}
	if fill.Only == "" {
		s.addFill(fill.Shape, fill.Material)
	}
}

func (s *Space) addFill(shape geometry.Shape, material value.EnumItem) {
	if material.Name == "Air" {
		return
	}
	terrain := s.root.Find(false, func(child *engine.Instance) bool { return child.ClassName() == "Terrain" })
	solid := material.Name != "Water"
	s.hasFloor = s.hasFloor || solid
	s.hasWater = s.hasWater || !solid
	s.add(&Part{
		Instance: terrain, Shape: shape, Collides: solid, Touches: solid, Queries: true,
		Group: engine.Get[string](terrain, "CollisionGroup"), fill: &Fill{Shape: shape, Material: material},
	})
}

// WaterLevel returns the height of the highest Terrain water that meets some bounds.
func (s *Space) WaterLevel(bounds geometry.Bounds) (level float64, found bool) {
	if !s.hasWater {
		return 0, false
	}
	box := bounds.Shape()
	for _, p := range s.nonWalkingWithin(bounds, func(p *Part) bool { return p.fill != nil && !p.Collides }) {
		if geometry.Overlap(&box, &p.Shape, 0) && (!found || p.bounds.Max.Y > level) {
			level, found = p.bounds.Max.Y, true
		}
	}
	return level, found
}

// HasWater reports whether the space has ever held Terrain water.
func (s *Space) HasWater() bool { return s.hasWater }
