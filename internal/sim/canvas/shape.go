package canvas

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/number"
)

// Point is in pixels from the top left corner.
type Point struct{ X, Y float64 }

// Pt is short for a Point.
func Pt(x, y float64) Point { return Point{x, y} }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns p times k.
func (p Point) Scale(k float64) Point { return Point{float64(p.X * k), float64(p.Y * k)} }

// Length returns the distance from the origin.
func (p Point) Length() float64 { return math.Sqrt(float64(p.X*p.X) + float64(p.Y*p.Y)) }

// Across returns p turned a quarter clockwise.
func (p Point) Across() Point { return Point{-p.Y, p.X} }

// Round returns the nearest corner of a pixel.
func (p Point) Round() Point { return Point{math.Round(p.X), math.Round(p.Y)} }

// Turned returns p turned clockwise about the origin.
func (p Point) Turned(degrees float64) Point {
	angle := degrees * (math.Pi / 180)
	return p.Scale(number.Cos(angle)).Add(p.Across().Scale(number.Sin(angle)))
}

// Box is an upright rectangle.
type Box struct{ Min, Max Point }

// Around returns the box with a centre and a size.
func Around(centre, size Point) Box {
	return Box{centre.Sub(size.Scale(0.5)), centre.Add(size.Scale(0.5))}
}

// Size returns the width and the height.
func (b Box) Size() Point { return b.Max.Sub(b.Min) }

// Centre returns the middle.
func (b Box) Centre() Point { return b.Min.Add(b.Max).Scale(0.5) }

// Grown returns the box with a margin on every side.
func (b Box) Grown(margin float64) Box {
	return Box{b.Min.Sub(Point{margin, margin}), b.Max.Add(Point{margin, margin})}
}

// Nearest returns the point of the box that is nearest to p.
func (b Box) Nearest(p Point) Point {
	return Point{min(max(p.X, b.Min.X), b.Max.X), min(max(p.Y, b.Min.Y), b.Max.Y)}
}

// Meets reports whether the two share any area.
func (b Box) Meets(c Box) bool {
	return b.Min.X < c.Max.X && c.Min.X < b.Max.X && b.Min.Y < c.Max.Y && c.Min.Y < b.Max.Y
}

// Within returns the part of b that is in c.
func (b Box) Within(c Box) Box { return Box{c.Nearest(b.Min), c.Nearest(b.Max)} }

// Pixels returns the box in whole pixels.
func (b Box) Pixels() image.Rectangle {
	return image.Rect(int(inUnits(b.Min.X)/unit), int(inUnits(b.Min.Y)/unit), int(inUnits(b.Max.X)/unit), int(inUnits(b.Max.Y)/unit))
}

// Path returns the corners.
func (b Box) Path() Path { return Path{b.Min, {b.Max.X, b.Min.Y}, b.Max, {b.Min.X, b.Max.Y}} }

// Rounded returns the outline with corners of a radius.
func (b Box) Rounded(radius float64) (path Path) {
	size := b.Size()
	radius = min(radius, size.X/2, size.Y/2)
	if !(radius > 0) {
		return b.Path()
	}
	steps := int(min(radius/3, 10)) + 2
	for corner, centre := range b.Grown(-radius).Path() {
		for step := range steps + 1 {
			path = append(path, centre.Add(Point{-radius, 0}.Turned(float64(90*(corner*steps+step))/float64(steps))))
		}
	}
	return path
}

// Circle returns the outline of a disc.
func Circle(centre Point, radius float64) Path {
	return Box{centre, centre}.Grown(radius).Rounded(radius)
}

// Path is a line through points. Those that this package makes run clockwise.
type Path []Point

// Closed returns the path with a line back to its start.
func (path Path) Closed() Path { return slices.Concat(path, path[:min(len(path), 1)]) }

// Map returns the path with each point moved.
func (path Path) Map(move func(Point) Point) Path {
	moved := make(Path, len(path))
	for n, p := range path {
		moved[n] = move(p)
	}
	return moved
}

// Bounds returns the least box that holds a path of one point or more.
func (path Path) Bounds() Box {
	b := Box{path[0], path[0]}
	for _, p := range path {
		b = Box{Point{min(b.Min.X, p.X), min(b.Min.Y, p.Y)}, Point{max(b.Max.X, p.X), max(b.Max.Y, p.Y)}}
	}
	return b
}

// Hull returns the outline of a band that is stretched around two points or more.
func (path Path) Hull() (hull Path) {
	points := slices.SortedFunc(slices.Values(path), func(a, b Point) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	for range 2 {
		start := len(hull)
		for _, p := range points {
			for ; len(hull) >= start+2; hull = hull[:len(hull)-1] {
				last := hull[len(hull)-1].Sub(hull[len(hull)-2])
				next := p.Sub(hull[len(hull)-1])
				if float64(last.X*next.Y) > float64(last.Y*next.X) {
					break
				}
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	return hull
}
