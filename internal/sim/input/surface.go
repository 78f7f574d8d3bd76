package input

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// faceAt returns the face of a part's box that a position is on, and the position in
// the part's own space, where the box runs from -0.5 to 0.5.
func faceAt(part *engine.Instance, position value.Vector3) (face string, within value.Vector3) {
	at := engine.Get[value.CFrame](part, "CFrame").PointToObjectSpace(position)
	size := engine.Get[value.Vector3](part, "Size")
	within = value.Vector3{X: at.X / size.X, Y: at.Y / size.Y, Z: at.Z / size.Z}
	outwards := []float32{within.X, within.Y, within.Z, -within.X, -within.Y, -within.Z}
	return []string{"Right", "Top", "Back", "Left", "Bottom", "Front"}[max(slices.Index(outwards, slices.Max(outwards)), 0)], within
}

// underOnSurfaces returns the objects of SurfaceGuis at a client's pointer, topmost first.
func underOnSurfaces(client *engine.Side) (objects []*engine.Instance) {
	position, hit, found := PointAt(client, MouseRay(client), nil)
	if !found {
		return nil
	}
	part := hit.Part.Instance
	face, within := faceAt(part, position.Vector3())
	rightwards, isSide := map[string]float32{"Front": -within.X, "Back": within.X, "Left": within.Z, "Right": -within.Z}[face]
	guis := member.ChildrenOfClass(part, "SurfaceGui")
	if own := players.LocalPlayer(client).Find(false, member.OfClass("PlayerGui")); own != nil {
		guis = append(guis, own.Descendants()...)
	}
	for _, gui := range slices.Backward(guis) {
		if isSide && gui.IsA("SurfaceGui") && layout.Adornee(gui) == part && member.ItemName(gui, "Face") == face && gui.Get("Enabled") == true && gui.Get("Active") == true {
			point := value.Vector2{X: 0.5 + rightwards, Y: 0.5 - within.Y}.Mul(layout.Of(gui).Size)
			objects = append(objects, layout.At(layout.Drawn(gui), point)...)
		}
	}
	return objects
}
