package canvas

import (
	"image/color"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Go Mono's proportions, in a grid of 2048 to the em.
const (
	fontUnits    = 2048
	fontAdvance  = 1229
	fontBaseline = 0.75 // of a line's height
	curveSteps   = 4
)

var (
	typeface = sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(gomonobold.TTF)
		if err != nil {
			panic(err) // the font is built in
		}
		return parsed
	})
	glyphs sync.Map // a rune's outlines, in a cell that is 1 high
)

// TextSize returns the room that a line takes. Each character is half as wide as it is high.
func TextSize(line string, height float64) Point {
	return Point{float64(float64(utf8.RuneCountInString(line)) * height / 2), height}
}

// Text writes a line from its top left corner.
func (c *Canvas) Text(corner Point, line string, height float64, paint color.NRGBA) {
	if c.svg != nil {
		c.textSVG(corner.Round(), line, height, paint)
		return
	}
	var outlines []Path
	visible := Box{Max: Point{float64(c.Rect.Dx()), float64(c.Rect.Dy())}}
	corner = corner.Round()
	for _, r := range line {
		if !unicode.IsSpace(r) && visible.Meets(Box{corner, corner.Add(Point{height, height})}) {
			for _, outline := range glyphOf(r) {
				outlines = append(outlines, outline.Map(func(p Point) Point { return corner.Add(p.Scale(height)) }))
			}
		}
		corner.X += float64(height / 2)
	}
	c.Fill(paint, outlines...)
}

func glyphOf(r rune) []Path {
	if known, has := glyphs.Load(r); has {
		return known.([]Path)
	}
	var buffer sfnt.Buffer
	index, err := typeface().GlyphIndex(&buffer, r)
	if err != nil || index == 0 {
		return missingGlyph(r)
	}
	segments, err := typeface().LoadGlyph(&buffer, index, fixed.Int26_6(fontUnits), nil)
	if err != nil {
		return missingGlyph(r)
	}
	inCell := func(p fixed.Point26_6) Point {
		return Point{float64(p.X), float64(p.Y)}.Scale(0.5 / fontAdvance).Add(Point{Y: fontBaseline})
	}
	var outlines []Path
	for _, segment := range segments {
		if segment.Op == sfnt.SegmentOpMoveTo {
			outlines = append(outlines, nil)
		}
		outline := &outlines[len(outlines)-1]
		if segment.Op != sfnt.SegmentOpQuadTo { // TrueType has no other curve
			*outline = append(*outline, inCell(segment.Args[0]))
			continue
		}
		from := (*outline)[len(*outline)-1]
		control := inCell(segment.Args[0])
		to := inCell(segment.Args[1])
		for step := 1; step <= curveSteps; step++ {
			between := func(a, b Point) Point { return a.Add(b.Sub(a).Scale(float64(step) / curveSteps)) }
			*outline = append(*outline, between(between(from, control), between(control, to)))
		}
	}
	glyphs.Store(r, outlines)
	return outlines
}

// missingGlyph is drawn for a character that the font lacks. Its dots are the
// character's bits, so that a change of text is still a change of picture.
func missingGlyph(r rune) []Path {
	const columns, rows, dot = 3, 7, 0.11
	corner := Point{0.08, 0.05}
	dots := []Path{Box{Point{0.05, 0.86}, Point{0.45, 0.94}}.Path()}
	for bit := range columns * rows {
		if r>>bit&1 == 1 {
			at := corner.Add(Point{float64(bit % columns), float64(rows - 1 - bit/columns)}.Scale(dot))
			dots = append(dots, Box{at, at.Add(Point{dot, dot})}.Path())
		}
	}
	return dots
}
