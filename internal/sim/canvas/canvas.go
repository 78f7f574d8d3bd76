// Package canvas draws shapes and text, to the same pixels on every processor.
//
// That is why it has a rasteriser of its own, which works in integers. Before
// that stage, every product that feeds a sum is converted, as in package geometry.
package canvas

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
)

const (
	// unit is how finely a pixel is divided, and passes is how many lines sample each row.
	unit   = 64
	passes = 4
	// farthest keeps the product of two coordinates within 64 bits.
	farthest = 1 << 23
)

// Canvas is an opaque picture that is being drawn.
type Canvas struct {
	*image.RGBA
	// Clip is the area that drawing can change.
	Clip image.Rectangle

	crossings [][]crossing // for each sampling line
	changes   []int32      // of the coverage, from each pixel of a row to the next
	svg       *svg         // nil unless the canvas is from NewSVG
}

// crossing is where an outline passes a sampling line, downwards or upwards.
type crossing struct{ x, direction int32 }

// New returns a canvas of one colour.
func New(width, height int, background color.NRGBA) *Canvas {
	area := image.Rect(0, 0, width, height)
	c := &Canvas{RGBA: image.NewRGBA(area), Clip: area, crossings: make([][]crossing, height*passes), changes: make([]int32, width+2)}
	draw.Draw(c.RGBA, area, image.NewUniform(background), image.Point{}, draw.Src)
	return c
}

// Fill paints what closed paths wind around. It leaves out a path with a point that is not a number.
func (c *Canvas) Fill(paint color.NRGBA, paths ...Path) {
	clip := c.Clip.Intersect(c.Rect)
	if paint.A == 0 || clip.Empty() {
		return
	}
	if c.svg != nil {
		c.fillSVG(paint, paths)
		return
	}
	top := clip.Max.Y * passes
	bottom := 0
	for _, path := range paths {
		if slices.ContainsFunc(path, func(p Point) bool { return math.IsNaN(p.X) || math.IsNaN(p.Y) }) {
			continue
		}
		for n, from := range path {
			if first, end := c.addEdge(from, path[(n+1)%len(path)], clip); first < end {
				top = min(top, first)
				bottom = max(bottom, end)
			}
		}
	}
	for y := top / passes; y*passes < bottom; y++ {
		c.paintRow(y, paint)
	}
}

func inUnits(pixels float64) int64 {
	return int64(math.Round(min(max(pixels, -farthest), farthest) * unit))
}

// addEdge returns the sampling lines that the edge crosses.
func (c *Canvas) addEdge(from, to Point, clip image.Rectangle) (first, end int) {
	const gap = unit / passes
	x0 := inUnits(from.X)
	y0 := inUnits(from.Y)
	x1 := inUnits(to.X)
	y1 := inUnits(to.Y)
	direction := int32(1)
	if y0 > y1 {
		x0, y0, x1, y1, direction = x1, y1, x0, y0, -1
	}
	lineFrom := func(y int64) int {
		return int(min(max((y+gap/2-1)/gap, int64(clip.Min.Y*passes)), int64(clip.Max.Y*passes)))
	}
	first, end = lineFrom(y0), lineFrom(y1)
	for line := first; line < end; line++ {
		x := x0 + (int64(line*gap+gap/2)-y0)*(x1-x0)/(y1-y0)
		x = min(max(x, int64(clip.Min.X*unit)), int64(clip.Max.X*unit))
		c.crossings[line] = append(c.crossings[line], crossing{int32(x), direction})
	}
	return first, end
}

func (c *Canvas) paintRow(y int, paint color.NRGBA) {
	left := len(c.changes)
	right := 0
	for line := y * passes; line < (y+1)*passes; line++ {
		crossings := c.crossings[line]
		winding := int32(0)
		slices.SortFunc(crossings, func(a, b crossing) int { return cmp.Compare(a.x, b.x) })
		for _, at := range crossings {
			sign := int32(1)
			winding += at.direction
			if winding == 0 {
				sign = -1
			} else if winding != at.direction {
				continue
			}
			pixel := int(at.x / unit)
			part := at.x % unit
			c.changes[pixel] += sign * (unit - part)
			c.changes[pixel+1] += sign * part
			left = min(left, pixel)
			right = max(right, pixel+2)
		}
		c.crossings[line] = crossings[:0]
	}

	const whole = unit * passes * 255
	row := c.Pix[y*c.Stride:]
	covered := int32(0)
	for x := left; x < right; x++ {
		covered += c.changes[x]
		c.changes[x] = 0
		if share := covered * int32(paint.A); share > 0 {
			for channel, level := range [...]uint8{paint.R, paint.G, paint.B} {
				under := &row[4*x+channel]
				*under = uint8((int32(level)*share + int32(*under)*(whole-share) + whole/2) / whole)
			}
		}
	}
}
