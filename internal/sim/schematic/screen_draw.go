package schematic

import (
	"fmt"
	"image"
	"image/color"
	"path"

	"github.com/rbxls/rbxls/internal/sim/canvas"
	"github.com/rbxls/rbxls/internal/sim/layout"
)

// backdrop is drawn instead of the 3D world. Both white and black text can be read on it.
var backdrop = color.NRGBA{150, 170, 190, 255}

// leastTextHeight is that of the smallest text that can be read.
const leastTextHeight = 12

// keyWidth is the room that the key needs, which a phone's screen lacks.
const keyWidth = 900

func (s *screenSketch) Draw() *image.RGBA { return s.drawOn(canvas.New).RGBA }
func (s *screenSketch) SVG() []string     { return s.drawOn(canvas.NewSVG).SVG() }
func (s *screenSketch) Size() int         { return len(s.elements) + s.omitted }

func (s *screenSketch) drawOn(blank newCanvas) *canvas.Canvas {
	viewport := s.viewport
	width, height := int(viewport.Max.X), int(viewport.Max.Y)
	c := blank(max(width, keyWidth), height+keyHeight, white)
	c.Clip = viewport.Pixels()
	c.Fill(backdrop, viewport.Path())
	c.Fill(faded(white, 40), box{Max: pt(viewport.Max.X, layout.TopBarHeight)}.Path())
	names := tagPlacer{area: viewport}
	for _, e := range s.elements {
		c.Clip = e.clip.Within(viewport).Pixels()
		names.taken = append(names.taken, e.draw(c, viewport)...)
		if e.kind != grey || len(e.lines) > 0 || e.background.A > 0 {
			names.crowded = append(names.crowded, e.bounds())
		}
	}
	c.Clip = viewport.Pixels()
	buttons := box{Min: pt(12, 12), Max: pt(layout.TopBarButtonsWidth, layout.TopBarHeight-4)}
	c.Fill(faded(ink, 110), buttons.Rounded(20))
	writeCentred(c, buttons.Centre(), "Roblox's buttons", tagHeight, white)
	names.taken = append(names.taken, buttons)
	names.write(c, s.tags)

	entries := []keyEntry{
		{"button", swatch(c, white, outlinePen(blue))},
		{"text box", swatch(c, white, outlinePen(green))},
		{"other", swatch(c, white, outlinePen(grey))},
		{"image", func(at point) {
			element{area: canvas.Around(at, pt(20, 14)), kind: grey, image: "id", imageColour: white}.draw(c, viewport)
		}},
		{"problem", swatch(c, red, pen{})},
		{fmt.Sprintf("the 3D world, in a viewport of %d by %d", width, height), swatch(c, backdrop, pen{})},
	}
	if s.omitted > 0 {
		entries = append(entries, keyEntry{fmt.Sprintf("%d objects left out", s.omitted), func(point) {}})
	}
	drawKey(c, entries)
	return c
}

func outlinePen(kind color.NRGBA) pen {
	if kind == grey {
		return pen{Colour: faded(ink, 150), Width: 1}
	}
	return pen{Colour: kind, Width: 2}
}

// draw returns where it has written text.
func (e element) draw(c *canvas.Canvas, viewport box) (texts []box) {
	c.Fill(e.background, e.outline(0))
	if e.image != "" {
		corners := e.area.Path().Map(e.turned)
		cross := pen{Colour: faded(ink, e.imageColour.A/2), Width: 1}
		c.Fill(faded(e.imageColour, 110), e.outline(0))
		c.Stroke(cross, canvas.Path{corners[0], corners[2]})
		c.Stroke(cross, canvas.Path{corners[1], corners[3]})
		asset := []rune(path.Base(e.image))
		if room := (e.area.Size().X - 4) / (leastTextHeight / 2); room >= 0 && room < float64(len(asset)) {
			asset = asset[len(asset)-int(room):] // ids differ most at their ends
		}
		c.Fill(faded(white, e.imageColour.A), canvas.Around(e.area.Centre(), canvas.TextSize(string(asset), leastTextHeight)).Path())
		texts = append(texts, writeCentred(c, e.area.Centre(), string(asset), leastTextHeight, faded(ink, e.imageColour.A)).Within(e.clip))
	}
	edge := outlinePen(e.kind)
	if e.kind == grey && e.background.A == 0 {
		edge = pen{Colour: faded(ink, 70), Width: 1, Dash: 3}
	}
	c.Stroke(edge, e.outline(edge.Width/2).Closed())

	for _, line := range e.lines {
		// The letters stay upright, and small ones grow about their middle.
		middle := e.turned(inViewport(line.Corner).Add(canvas.TextSize(line.Text, line.Height).Scale(0.5)))
		if written := writeCentred(c, middle, line.Text, max(line.Height, leastTextHeight), e.textColour); written.Meets(viewport) {
			texts = append(texts, written.Within(e.clip))
		}
	}
	return texts
}

func writeCentred(c *canvas.Canvas, centre point, text string, height float64, colour color.NRGBA) box {
	area := canvas.Around(centre, canvas.TextSize(text, height))
	c.Text(area.Min, text, height, colour)
	return area
}
