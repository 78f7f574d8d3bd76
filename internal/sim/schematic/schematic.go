// Package schematic draws labelled diagrams of a game: the world from above, and a client's GUI.
//
// Looking at a game runs no Luau and changes nothing that a script could notice. It gives a
// Sketch, which holds none of the game, so a moment can be kept and drawn only if it is wanted.
//
// Users store these pictures as baselines, so the pixels that a game gives are a format:
// docs/pictures.md has the rule for changing them.
package schematic

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/canvas"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Sketch is all that a picture needs of one moment.
type Sketch interface {
	Draw() *image.RGBA
	// SVG returns the same picture as the pieces of a file.
	SVG() []string
	// Size counts the parts or the GUI objects that it holds.
	Size() int
	// Labels returns what the picture names, the most important first. It may lack room for the last.
	Labels() []Label
}

// Label describes an instance in a picture.
type Label struct {
	Name, Class, Path string
	// Position is its middle in the world, on a map.
	Position *value.Vector3
	// Pixels is where it is in the picture.
	Pixels image.Rectangle
	// Text is what it shows, or what a player can do with it.
	Text string
	// Problem is what looks wrong with it.
	Problem string
}

func labelOf(i *engine.Instance) Label {
	return Label{Name: i.Name(), Class: i.ClassName(), Path: i.FullName()}
}

// PNG encodes a picture.
func PNG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // only an empty picture can fail
	return file.Bytes()
}

type (
	point = canvas.Point
	box   = canvas.Box
	pen   = canvas.Pen
	// newCanvas is canvas.New or canvas.NewSVG.
	newCanvas = func(width, height int, background color.NRGBA) *canvas.Canvas
)

var pt = canvas.Pt

var (
	white  = color.NRGBA{255, 255, 255, 255}
	ink    = color.NRGBA{27, 31, 36, 255}
	grey   = color.NRGBA{96, 104, 114, 255}
	blue   = color.NRGBA{9, 94, 214, 255}
	green  = color.NRGBA{17, 122, 55, 255}
	red    = color.NRGBA{207, 28, 40, 255}
	purple = color.NRGBA{130, 56, 214, 255}
	orange = color.NRGBA{194, 84, 0, 255}
)

func level(share float32) uint8 {
	if !(share > 0) {
		return 0
	}
	return uint8(math.Round(float64(min(share, 1)) * 255))
}

// colourOf reads a Color3 and its transparency.
func colourOf(i *engine.Instance, colour, transparency string) color.NRGBA {
	c := engine.Get[value.Color3](i, colour)
	return color.NRGBA{level(c.R), level(c.G), level(c.B), level(1 - engine.Get[float32](i, transparency))}
}

func faded(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = uint8(int(c.A) * int(alpha) / 255)
	return c
}

const keyHeight = 28

// keyEntry explains one mark, which it draws about a centre.
type keyEntry struct {
	meaning string
	draw    func(centre point)
}

// drawKey fills the bottom of the canvas.
func drawKey(c *canvas.Canvas, entries []keyEntry) {
	c.Clip = c.Rect
	top := float64(c.Rect.Dy() - keyHeight)
	c.Fill(white, box{Min: pt(0, top), Max: pt(float64(c.Rect.Dx()), top+keyHeight)}.Path())
	at := pt(20, top+keyHeight/2)
	for _, entry := range entries {
		entry.draw(at)
		c.Text(at.Add(pt(16, -tagHeight/2)), entry.meaning, tagHeight, ink)
		at.X += canvas.TextSize(entry.meaning, tagHeight).X + 42
	}
}

// swatch is the mark of a kind of area.
func swatch(c *canvas.Canvas, fill color.NRGBA, edge pen) func(point) {
	return func(centre point) {
		outline := canvas.Around(centre, pt(19, 13)).Path()
		c.Fill(fill, outline)
		c.Stroke(edge, outline.Closed())
	}
}
