package canvas

import (
	"image/color"
	"math"
)

// Pen is a way to draw a line.
type Pen struct {
	Colour color.NRGBA
	Width  float64
	// Dash is the length of each dash and each gap. Zero draws a whole line.
	Dash float64
}

// Stroke draws a line along a path.
func (c *Canvas) Stroke(pen Pen, path Path) {
	if c.svg != nil {
		c.strokeSVG(pen, path)
		return
	}
	var pieces []Path
	walked := 0.0
	for n := 1; n < len(path); n++ {
		from := path[n-1]
		along := path[n].Sub(path[n-1])
		length := along.Length()
		if !(length > 0 && length < farthest) {
			continue
		}
		along = along.Scale(1 / length)
		piece := func(start, end float64) {
			a := from.Add(along.Scale(start))
			b := from.Add(along.Scale(end))
			side := along.Across().Scale(pen.Width / 2)
			pieces = append(pieces, Path{a.Sub(side), b.Sub(side), b.Add(side), a.Add(side)})
		}
		if pen.Dash == 0 {
			overrun := float64(pen.Width / 2) // which fills a corner
			piece(-overrun, length+overrun)
			continue
		}
		// Only the stretch that can cross the canvas is cut up.
		period, reach := float64(2*pen.Dash), float64(c.Rect.Dx()+c.Rect.Dy())
		start := max(from.Length()-reach, 0)
		for start -= math.Mod(start+walked, period); start < min(length, from.Length()+reach); start += period {
			if start+pen.Dash > 0 {
				piece(max(start, 0), min(start+pen.Dash, length))
			}
		}
		walked += length
	}
	c.Fill(pen.Colour, pieces...)
}
