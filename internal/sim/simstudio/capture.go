package simstudio

import (
	"fmt"
	"image"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/schematic"
)

const (
	// captureDelay keeps a plugin from counting on a picture in the frame in which it asked.
	captureDelay = 2 * engine.Frame
	maxImageRead = 1024
	// maxTemporaries is how many captures can be opened by their ids.
	maxTemporaries = 8
)

// CaptureQuirks are the ways in which capturing the viewport is reported to fail.
type CaptureQuirks struct {
	// DenyScreenshots is a user who says no.
	DenyScreenshots bool
	// NoStudioCapture makes StudioCaptureService raise, as it does while its flag is off.
	NoStudioCapture bool
	// Minimised leaves every capture pending, and BlackFrames makes each one black.
	Minimised, BlackFrames bool
}

// captures is the state of a Studio's world.
type captures struct {
	permitted   bool
	count       int
	temporaries map[string]*image.RGBA
}

// captureState is the state of a StudioScreenshotCapture or an EditableImage.
type captureState struct {
	picture *image.RGBA // nil while it is pending, and once it is destroyed
	format  string
}

func defineCapture(c *engine.Catalog) {
	size := engine.Behaviour{Get: func(i *engine.Instance) any {
		size := pictureIn(i).Rect.Size()
		return value.Vector2{X: float32(size.X), Y: float32(size.Y)}
	}}
	c.Override("StudioCaptureService", engine.Model{Members: engine.Members{
		"CanCaptureScreenshot":             member.Query(func(c engine.Call) any { return canCapture(c) }),
		"RequestScreenshotPermissionAsync": {Call: requestPermission},
		"CaptureScreenshot":                member.Query(captureInStudio),
	}})
	c.Override("StudioScreenshotCapture", engine.Model{Members: engine.Members{
		"BufferStatus": {Get: func(i *engine.Instance) any {
			if engine.StateOf[captureState](i).picture == nil {
				return member.EnumItem("StudioCaptureBufferStatus", "Pending")
			}
			return member.EnumItem("StudioCaptureBufferStatus", "Ready")
		}},
		"BufferFormat": {Get: func(i *engine.Instance) any {
			return member.EnumItem("StudioCaptureScreenshotFormat", engine.StateOf[captureState](i).format)
		}},
		"Resolution": size,
		"GetErrors":  member.Query(func(c engine.Call) any { return member.Dictionary(c.World) }),
		"GetBuffer": member.Query(func(c engine.Call) any {
			if engine.StateOf[captureState](c.Self).format == "PNG" {
				return c.World.VM.NewBufferOf(schematic.PNG(pictureIn(c.Self)))
			}
			return c.World.VM.NewBufferOf(pictureIn(c.Self).Pix)
		}),
	}})
	c.Override("CaptureService", engine.Model{Members: engine.Members{"CaptureScreenshot": member.Action(captureToTemporary)}})
	c.Override("AssetService", engine.Model{Members: engine.Members{"CreateEditableImageAsync": {Call: openTemporary}}})
	c.Override("EditableImage", engine.Model{Members: engine.Members{
		"Size":             size,
		"ReadPixelsBuffer": member.Query(readPixels),
		"Destroy":          member.Action(func(c engine.Call) { engine.StateOf[captureState](c.Self).picture = nil }),
	}})
}

func pictureIn(i *engine.Instance) *image.RGBA {
	picture := engine.StateOf[captureState](i).picture
	if picture == nil {
		i.World().Fail("This %s holds no picture", i.ClassName())
	}
	return picture
}

// isShown reports whether a DataModel is one that has a viewport.
func (s *Studio) isShown(side *engine.Side) bool {
	if s.test == nil {
		return side == s.edit
	}
	return side.Role == engine.Client || side.Role == engine.Server && s.test.RunMode
}

// capture has the viewport's picture handed over soon, if Studio is drawing. Nothing
// is rendered here, so the viewport shows a schematic: a client's GUI, or else the map.
func (s *Studio) capture(side *engine.Side, done func(*image.RGBA), holds ...vm.Value) {
	if s.options.Minimised || !s.isShown(side) {
		return
	}
	sketch := schematic.Map(side, schematic.MapOptions{})
	if side.Role == engine.Client {
		sketch = schematic.Screen(side)
	}
	picture := sketch.Draw()
	if s.options.BlackFrames {
		clear(picture.Pix)
	}
	s.world.After(captureDelay, func() { done(picture) }, holds...)
}

func canCapture(c engine.Call) bool {
	s := studioOf(c.Self)
	if s.options.NoStudioCapture {
		c.World.Fail("Feature not supported yet")
	}
	return engine.WorldState[captures](c.World).permitted && s.isShown(c.Self.Side())
}

func requestPermission(c engine.Call) vm.Result {
	state := engine.WorldState[captures](c.World)
	state.permitted = !studioOf(c.Self).options.DenyScreenshots
	return returnLater(c, vm.Bool(state.permitted))
}

func captureInStudio(c engine.Call) any {
	if !canCapture(c) {
		c.World.Fail("A screenshot cannot be captured here")
	}
	capture := c.Self.Side().New("StudioScreenshotCapture")
	state := engine.StateOf[captureState](capture)
	state.format = "RGBA8"
	for key, option := range member.TableArg(c, 1, "Dictionary").All {
		if name, _ := key.AsString(); name != "Format" {
			c.World.Unsupported("The option " + name + " of StudioCaptureService.CaptureScreenshot")
		} else if vm.RawEqual(option, c.World.ToLuau(member.EnumItem("StudioCaptureScreenshotFormat", "PNG"))) {
			state.format = "PNG"
		}
	}
	studioOf(c.Self).capture(c.Self.Side(), func(picture *image.RGBA) { state.picture = picture })
	return capture
}

func captureToTemporary(c engine.Call) {
	ready := c.Callback(1)
	state := engine.WorldState[captures](c.World)
	idOf := func(number int) string { return fmt.Sprint("rbxtemp://", number) }
	studioOf(c.Self).capture(c.Self.Side(), func(picture *image.RGBA) {
		state.count++
		engine.Put(&state.temporaries, idOf(state.count), picture)
		delete(state.temporaries, idOf(state.count-maxTemporaries))
		ready.Start(func([]vm.Value) {}, vm.String(idOf(state.count)))
	}, ready.Function)
}

func openTemporary(c engine.Call) vm.Result {
	picture := engine.WorldState[captures](c.World).temporaries[c.Typed(1, api.DataType, "Content").(value.Content).URI]
	if picture == nil {
		c.World.Unsupported("AssetService.CreateEditableImageAsync for what is no capture")
	} else if c.Self.Side().Role != engine.Edit {
		c.World.Fail("cannot currently create editable image from temporary texture id")
	}
	editable := c.Self.Side().New("EditableImage")
	engine.StateOf[captureState](editable).picture = picture
	return returnLater(c, editable.Value())
}

func readPixels(c engine.Call) any {
	pointArg := func(n int) image.Point {
		v := c.Typed(n, api.DataType, "Vector2").(value.Vector2)
		return image.Pt(int(value.ToInt32(float64(v.X))), int(value.ToInt32(float64(v.Y))))
	}
	picture := pictureIn(c.Self)
	corner := pointArg(1)
	size := pointArg(2)
	area := image.Rectangle{corner, corner.Add(size)}
	if area.Empty() || !area.In(picture.Rect) || max(size.X, size.Y) > maxImageRead {
		c.World.Fail("The area must be within the image, and at most %d by %d", maxImageRead, maxImageRead)
	}
	var rows []byte
	for y := area.Min.Y; y < area.Max.Y; y++ {
		rows = append(rows, picture.Pix[picture.PixOffset(area.Min.X, y):][:4*size.X]...)
	}
	return c.World.VM.NewBufferOf(rows)
}
