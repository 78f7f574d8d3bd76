package canvas

import (
	"fmt"
	"html"
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// svg is what a canvas has drawn as elements, instead of as pixels.
type svg struct {
	elements []string
	clip     image.Rectangle
}

// NewSVG returns a canvas that has no pixels, and keeps what is drawn on it as SVG. That is far quicker.
func NewSVG(width, height int, background color.NRGBA) *Canvas {
	area := image.Rect(0, 0, width, height)
	root := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="monospace" font-weight="bold"><svg>`, width, height)
	c := &Canvas{RGBA: &image.RGBA{Rect: area}, Clip: area, svg: &svg{elements: []string{root}, clip: area}}
	c.Fill(background, Box{Max: Pt(float64(width), float64(height))}.Path())
	return c
}

// SVG returns the file of a canvas from NewSVG, in pieces. Pictures that are alike share most of theirs.
func (c *Canvas) SVG() []string { return append(c.svg.elements, "</svg></svg>") }

// addElement begins an inner svg, which clips, whenever the Clip has changed.
func (c *Canvas) addElement(element string) {
	if c.Clip.Empty() {
		return
	}
	if c.Clip != c.svg.clip {
		c.svg.clip = c.Clip
		c.svg.elements = append(c.svg.elements, fmt.Sprintf(`</svg><svg x="%d" y="%d" width="%d" height="%d" viewBox="%[1]d %[2]d %[3]d %[4]d">`, c.Clip.Min.X, c.Clip.Min.Y, c.Clip.Dx(), c.Clip.Dy()))
	}
	c.svg.elements = append(c.svg.elements, element)
}

func (c *Canvas) fillSVG(paint color.NRGBA, paths []Path) {
	c.addElement(`<path fill="` + hex(paint) + `" d="` + pathData(paths...) + `"/>`)
}

func (c *Canvas) strokeSVG(pen Pen, path Path) {
	ends := `stroke-linecap="square"`
	if pen.Dash > 0 {
		ends = `stroke-dasharray="` + decimal(pen.Dash) + `"`
	}
	c.addElement(`<path fill="none" stroke="` + hex(pen.Colour) + `" stroke-width="` + decimal(pen.Width) + `" ` + ends + ` d="` + pathData(path) + `"/>`)
}

func (c *Canvas) textSVG(corner Point, line string, height float64, paint color.NRGBA) {
	// XML refuses some characters, and joins spaces.
	shown := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return '\u00a0'
		} else if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, line)
	c.addElement(fmt.Sprintf(`<text x="%s" y="%s" font-size="%s" textLength="%s" fill="%s">%s</text>`,
		decimal(corner.X), decimal(corner.Y+float64(height*fontBaseline)), decimal(height*0.5*fontUnits/fontAdvance),
		decimal(TextSize(line, height).X), hex(paint), html.EscapeString(shown)))
}

func pathData(paths ...Path) string {
	var data []byte
	for _, path := range paths {
		command := byte('M')
		for _, p := range path {
			data = appendDecimal(append(data, command), p.X)
			data = appendDecimal(append(data, ','), p.Y)
			command = ' '
		}
	}
	return string(data)
}

func decimal(x float64) string { return string(appendDecimal(nil, x)) }

func appendDecimal(to []byte, x float64) []byte {
	return strconv.AppendFloat(to, math.Round(min(max(x, -farthest), farthest)*10)/10, 'f', -1, 64)
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A) }
