package schematic

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// contents is what a Workspace holds.
type contents struct {
	solids     []solid
	characters []character // the players' first
	things     []*thing
	// spawnHeight is the top of the first SpawnLocation, or nil.
	spawnHeight *float64
}

// solid is a part, or a box of Terrain.
type solid struct {
	shape    geometry.Shape
	bounds   geometry.Bounds
	colour   color.NRGBA
	collides bool
}

// character is a model with a Humanoid.
type character struct {
	model      *engine.Instance
	player     string // empty for an NPC
	at, facing geometry.Vec
	feet       float64
	dead       bool
	use        string
}

// thing is a part or a model, which could be named.
type thing struct {
	instance *engine.Instance
	bounds   geometry.Bounds
	// use is what a player can do with it.
	use   string
	inner []*thing
}

func contentsOf(side *engine.Side) *contents {
	s := &contents{}
	workspace := side.Service("Workspace")
	s.things = s.visit(workspace.Children())
	if known := space.Find(workspace); known != nil { // a space that is not there has had no fill
		for _, p := range known.Within(geometry.Everywhere, (*space.Part).IsTerrain) {
			s.solids = append(s.solids, solid{shape: p.Shape, bounds: p.Shape.Bounds(), colour: terrainColour(p.Material().Name), collides: p.Collides})
		}
	}
	var players []character
	for _, player := range side.Service("Players").Children() {
		if !player.IsA("Player") {
			continue
		}
		if at := slices.IndexFunc(s.characters, func(f character) bool { return f.model == player.Get("Character") }); at >= 0 {
			s.characters[at].player = player.Name()
			players = append(players, s.characters[at])
			s.characters = slices.Delete(s.characters, at, at+1)
		}
	}
	s.characters = append(players, s.characters...)
	return s
}

func (s *contents) visit(children []*engine.Instance) (things []*thing) {
	for _, child := range children {
		if child.IsA("WorldModel") || child.IsA("GuiBase2d") || child.IsA("Model") && s.addCharacter(child) {
			continue
		}
		t := &thing{instance: child, inner: s.visit(child.Children())}
		switch {
		case isPart(child):
			shape := space.ShapeOf(child)
			if !shape.Finite() {
				continue
			}
			t.bounds = shape.Bounds()
			if s.spawnHeight == nil && child.IsA("SpawnLocation") {
				s.spawnHeight = new(t.bounds.Max.Y)
			}
			s.solids = append(s.solids, solid{
				shape: shape, bounds: t.bounds, colour: colourOf(child, "Color", "Transparency"), collides: child.Get("CanCollide") == true,
			})
		case child.IsA("Model") && len(t.inner) > 0:
			t.bounds = t.inner[0].bounds
			for _, each := range t.inner {
				t.bounds = t.bounds.Union(each.bounds)
			}
		default:
			things = append(things, t.inner...)
			continue
		}
		t.use = useOf(child)
		things = append(things, t)
	}
	return things
}

func isPart(i *engine.Instance) bool { return i.IsA("BasePart") && !i.IsA("Terrain") }

func (s *contents) addCharacter(model *engine.Instance) bool {
	humanoid := space.HumanoidIn(model)
	if humanoid == nil {
		return false
	}
	root := cmp.Or(model.Child("HumanoidRootPart"), model.Find(false, isPart))
	if root == nil || !isPart(root) {
		return false
	}
	shape := space.ShapeOf(root)
	f := character{
		model: model, at: shape.Centre, facing: shape.Axes[2].Scale(-1).Flat().Unit(), feet: shape.Bounds().Min.Y,
		dead: engine.Get[float32](humanoid, "Health") <= 0, use: useOf(model),
	}
	for _, limb := range model.Children() {
		if isPart(limb) {
			shape := space.ShapeOf(limb)
			f.feet = min(f.feet, shape.Bounds().Min.Y)
			f.use = cmp.Or(f.use, useOf(limb))
		}
	}
	if shape.Finite() {
		s.characters = append(s.characters, f)
	}
	return true
}

func useOf(i *engine.Instance) string {
	for _, child := range i.Children() {
		switch {
		case child.IsA("ProximityPrompt") && child.Get("Enabled") == true:
			return strings.TrimSuffix("prompt: "+engine.Get[string](child, "ActionText"), ": ")
		case child.IsA("ClickDetector"):
			return "click"
		case child.IsA("Attachment") && useOf(child) != "":
			return useOf(child)
		}
	}
	switch {
	case i.IsA("Tool"):
		return "tool"
	case i.IsA("SpawnLocation"):
		return "spawn"
	case i.IsA("Seat"), i.IsA("VehicleSeat"):
		return "seat"
	}
	return ""
}

func terrainColour(material string) color.NRGBA {
	switch material {
	case "Water":
		return color.NRGBA{40, 120, 220, 255}
	case "Grass", "LeafyGrass":
		return color.NRGBA{86, 140, 60, 255}
	case "Sand", "Sandstone":
		return color.NRGBA{214, 190, 120, 255}
	case "Snow", "Ice", "Glacier", "Salt":
		return color.NRGBA{225, 238, 245, 255}
	case "Ground", "Mud":
		return color.NRGBA{120, 92, 62, 255}
	}
	return color.NRGBA{128, 128, 128, 255}
}
