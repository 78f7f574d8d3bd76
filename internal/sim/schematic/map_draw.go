package schematic

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/canvas"
	"github.com/rbxls/rbxls/internal/sim/geometry"
)

var (
	void = color.NRGBA{232, 236, 241, 255}

	floorPen    = pen{Colour: faded(ink, 130), Width: 1}
	obstaclePen = pen{Colour: ink, Width: 2.5}
	passablePen = pen{Colour: faded(ink, 200), Width: 1.5, Dash: 5}
	overheadPen = pen{Colour: faded(blue, 170), Width: 1.5, Dash: 2}
)

// arrowEvery is the pixels of a path from one arrowhead to the next.
const arrowEvery = 90

func (m *mapSketch) Draw() *image.RGBA { return m.drawOn(canvas.New).RGBA }
func (m *mapSketch) SVG() []string     { return m.drawOn(canvas.NewSVG).SVG() }
func (m *mapSketch) Size() int         { return cap(m.solids) }

func (m *mapSketch) drawOn(blank newCanvas) *canvas.Canvas {
	c := blank(mapWidth, mapHeight, white)
	c.Clip = plot.Pixels()
	c.Fill(void, plot.Path())
	names := tagPlacer{area: plot}
	for _, s := range m.solids {
		m.drawSolid(c, s)
	}
	m.drawGrid(c)
	for _, t := range m.trails {
		names.crowded = append(names.crowded, m.drawTrail(c, t)...)
	}
	for _, each := range slices.Backward(m.markers) {
		each.draw(c)
		names.taken = append(names.taken, canvas.Around(each.at, point{}).Grown(markerReach))
	}
	for _, t := range m.tags {
		if !isLarge(t.of) {
			names.crowded = append(names.crowded, t.of)
		}
	}
	names.write(c, m.tags)
	m.drawMargins(c)
	return c
}

func (m *mapSketch) drawSolid(c *canvas.Canvas, s solid) {
	fill := lightened(s.colour, 50)
	edge := floorPen
	switch {
	case m.floor != nil && s.bounds.Min.Y >= *m.floor+headroom:
		fill = faded(s.colour, 30)
		edge = overheadPen
	case !s.collides:
		fill = faded(s.colour, 110)
		edge = passablePen
	case m.floor != nil && s.bounds.Max.Y > *m.floor+stepHeight && s.shape.Form != geometry.Wedge:
		fill, edge = s.colour, obstaclePen
	}
	if size := m.area(s.bounds).Size(); max(size.X, size.Y) < 16 {
		edge.Width, edge.Dash = 1, 0
	}
	outline := m.outlineOf(s)
	c.Fill(fill, outline)
	c.Stroke(edge, outline.Closed())
	if s.shape.Form == geometry.Wedge { // a chevron points up the slope
		at := func(x, z float64) point { return m.placeIn(s.shape, geometry.Vec{X: x, Y: z, Z: z}) }
		c.Stroke(floorPen, canvas.Path{at(-1, -1), at(0, 1), at(1, -1)})
	}
}

// lightened mixes in a percentage of white, so that marks stand out from the ground.
func lightened(c color.NRGBA, percent int) color.NRGBA {
	mix := func(level uint8) uint8 { return level + uint8(int(255-level)*percent/100) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), c.A}
}

// placeIn takes a point of a shape's box, from -1 to 1 along each of its axes.
func (f frame) placeIn(s geometry.Shape, at geometry.Vec) point {
	return f.place(s.Centre.Add(s.Axes[0].Scale(at.X * s.Half.X)).Add(s.Axes[1].Scale(at.Y * s.Half.Y)).Add(s.Axes[2].Scale(at.Z * s.Half.Z)))
}

func (f frame) outlineOf(s solid) canvas.Path {
	if s.shape.Form == geometry.Ball {
		return canvas.Circle(f.place(s.shape.Centre), float64(s.shape.Half.X*f.scale))
	}
	// Every other form is a profile in Y and Z that is drawn out along X.
	profile := canvas.Path{pt(-1, -1), pt(-1, 1), pt(1, 1), pt(1, -1)}
	switch s.shape.Form {
	case geometry.Wedge:
		profile = profile[:3]
	case geometry.Cylinder:
		radius := min(s.shape.Half.Y, s.shape.Half.Z)
		s.shape.Half.Y, s.shape.Half.Z = radius, radius
		profile = canvas.Circle(point{}, 32).Map(func(p point) point { return p.Scale(1.0 / 32) })
	}
	var corners canvas.Path
	for _, p := range profile {
		corners = append(corners, f.placeIn(s.shape, geometry.Vec{X: -1, Y: p.X, Z: p.Y}), f.placeIn(s.shape, geometry.Vec{X: 1, Y: p.X, Z: p.Y}))
	}
	return corners.Hull()
}

// gridLines gives the studs and the pixel of each line along one axis.
func (f frame) gridLines(centre, low, high float64, each func(studs string, pixel float64)) {
	step := f.gridStep()
	middle := float64((low + high) / 2)
	nearest := math.Round(centre / step)
	for n := -20.0; n <= 20; n++ {
		studs := float64((nearest+n)*step) + 0
		if pixel := math.Floor(middle+float64((studs-centre)*f.scale)) + 0.5; low < pixel && pixel < high {
			each(fmt.Sprintf("%.6g", studs), pixel)
		}
	}
}

func (m *mapSketch) drawGrid(c *canvas.Canvas) {
	line := pen{Colour: faded(ink, 26), Width: 1}
	c.Clip = c.Rect
	m.gridLines(m.centre.X, plot.Min.X, plot.Max.X, func(studs string, x float64) {
		c.Stroke(line, canvas.Path{pt(x, plot.Min.Y), pt(x, plot.Max.Y+2)})
		c.Text(canvas.Around(pt(x, plot.Max.Y+11), canvas.TextSize(studs, tagHeight)).Min, studs, tagHeight, grey)
	})
	m.gridLines(m.centre.Z, plot.Min.Y, plot.Max.Y, func(studs string, y float64) {
		c.Stroke(line, canvas.Path{pt(plot.Min.X-2, y), pt(plot.Max.X, y)})
		c.Text(pt(plot.Min.X-6-canvas.TextSize(studs, tagHeight).X, y-tagHeight/2), studs, tagHeight, grey)
	})
	c.Clip = plot.Pixels()
}

// drawTrail returns dots along the path, for tags to keep off.
func (m *mapSketch) drawTrail(c *canvas.Canvas, t trail) (dots []box) {
	var walks []canvas.Path
	for n, step := range t.steps {
		at := m.place(step.At)
		if n > 0 && step.teleported {
			c.Stroke(teleportPen(t.colour), canvas.Path{m.place(t.steps[n-1].At), at})
		}
		if n == 0 || step.teleported {
			walks = append(walks, nil)
		}
		walks[len(walks)-1] = append(walks[len(walks)-1], at)
	}
	for _, walk := range walks {
		c.Stroke(pen{Colour: faded(white, 200), Width: 5}, walk)
		c.Stroke(pen{Colour: t.colour, Width: 2.5}, walk)
		toArrow := arrowEvery / 2.0
		for n := 1; n < len(walk); n++ {
			along := walk[n].Sub(walk[n-1])
			length := min(along.Length(), 8*mapWidth)
			for along = along.Scale(1 / along.Length()); toArrow < length; toArrow += arrowEvery {
				c.Fill(t.colour, arrowhead(walk[n-1].Add(along.Scale(toArrow)), along, 7))
			}
			toArrow -= length
			for gone := 0.0; gone < length && len(dots) < maxSolids; gone += tagHeight {
				dots = append(dots, canvas.Around(walk[n-1].Add(along.Scale(gone)), pt(4, 4)))
			}
		}
		drawStart(c, walk[0], t.colour)
	}
	return dots
}

func teleportPen(colour color.NRGBA) pen { return pen{Colour: faded(colour, 190), Width: 1.5, Dash: 6} }

func drawStart(c *canvas.Canvas, at point, colour color.NRGBA) {
	c.Fill(colour, canvas.Circle(at, 5))
	c.Fill(white, canvas.Circle(at, 3))
}

func arrowhead(at, heading point, size float64) canvas.Path {
	back := at.Sub(heading.Scale(size * 0.6))
	side := heading.Across().Scale(size * 0.8)
	return canvas.Path{at.Add(heading.Scale(size)), back.Add(side), back.Sub(side)}
}

func (k marker) draw(c *canvas.Canvas) {
	shape := func(radius float64) []canvas.Path {
		if k.facing == (point{}) {
			return []canvas.Path{{k.at.Add(pt(0, -radius)), k.at.Add(pt(radius, 0)), k.at.Add(pt(0, radius)), k.at.Add(pt(-radius, 0))}}
		}
		return []canvas.Path{canvas.Circle(k.at, radius), arrowhead(k.at.Add(k.facing.Scale(markerRadius)), k.facing, radius)}
	}
	c.Fill(white, shape(markerRadius+2)...)
	c.Fill(k.colour, shape(markerRadius)...)
}

func (m *mapSketch) drawMargins(c *canvas.Canvas) {
	c.Clip = c.Rect
	c.Stroke(pen{Colour: grey, Width: 1}, plot.Grown(0.5).Path().Closed())
	title := "The world from above, in studs: X to the right, Z downwards."
	if m.omitted > 0 {
		title += fmt.Sprintf(" The %d smallest parts are left out.", m.omitted)
	}
	c.Text(pt(plot.Min.X, 8), title, tagHeight, ink)

	right := pt(1, 0)
	mark := func(facing point, colour color.NRGBA) func(point) {
		return func(at point) { marker{at.Sub(facing.Scale(3)), facing, colour}.draw(c) }
	}
	dash := func(p pen) func(point) {
		return func(at point) { c.Stroke(p, canvas.Path{at.Sub(pt(9, 0)), at.Add(pt(9, 0))}) }
	}
	stone := color.NRGBA{163, 162, 165, 255}
	drawKey(c, []keyEntry{
		{"player", mark(right, blue)},
		{"NPC", mark(right, orange)},
		{"usable", mark(point{}, purple)},
		{"walked", dash(pen{Colour: blue, Width: 2.5})},
		{"teleported", dash(teleportPen(blue))},
		{"obstacle", swatch(c, stone, obstaclePen)},
		{"no collision", swatch(c, faded(stone, 110), passablePen)},
		{"overhead", swatch(c, faded(stone, 30), overheadPen)},
		{"uphill", func(at point) {
			c.Stroke(floorPen, canvas.Path{at.Add(pt(-9, -6)), at.Add(pt(9, 0)), at.Add(pt(-9, 6))})
		}},
	})
}
