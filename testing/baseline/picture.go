package baseline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/target"
)

// maxSuspects is how many of the instances at a difference are named.
const maxSuspects = 3

// measures is how two pictures differ. Its JSON is for users' scripts.
type measures struct {
	Baseline  string `json:"baseline"`
	Pixels    int    `json:"pixels"`
	Differing int    `json:"differing"`
	Tolerance int    `json:"tolerance"`
	// Greatest is the greatest difference in one channel, of 255.
	Greatest int `json:"greatest"`
	X        int `json:"x"`
	Y        int `json:"y"`
	Width    int `json:"width"`
	Height   int `json:"height"`
	// At has the smallest instances in whose areas pixels differ.
	At []string `json:"at"`
}

func (m measures) String() string {
	text := fmt.Sprintf("%d of %d pixels differ (%.3f%%), by up to %d of 255, in %d by %d at (%d, %d)",
		m.Differing, m.Pixels, 100*float64(m.Differing)/float64(m.Pixels), m.Greatest, m.Width, m.Height, m.X, m.Y)
	if m.Tolerance > 0 {
		text += fmt.Sprintf(", and %d may", m.Tolerance)
	}
	return text
}

func (m *Mismatch) comparePicture(e target.Comparison, stored []byte) {
	actual := e.Picture.Draw()
	var expected *image.RGBA
	if m.Problem == "" {
		expected, m.Problem = decode(stored, actual.Rect)
	}
	if expected != nil {
		if bytes.Equal(expected.Pix, actual.Pix) {
			return
		}
		marked, found := difference(expected, actual, e.Picture.Labels())
		found.Baseline, found.Tolerance = m.File, e.Tolerance
		if found.Differing <= e.Tolerance {
			return
		}
		m.Problem = "does not match the picture: " + found.String()
		if len(found.At) > 0 {
			m.Problem += ".\nLook at " + strings.Join(found.At, ", ")
		}
		described, _ := json.MarshalIndent(found, "", "  ") // plain values cannot fail
		m.attach(e.Name+": in red, where "+found.String(), e.Name+".difference.png", schematic.PNG(marked))
		m.attach(e.Name+": the measures, as JSON", e.Name+".measures.json", append(described, '\n'))
		m.attach(e.Name+": the baseline", e.Name+".baseline.png", stored)
	}
	m.data = schematic.PNG(actual)
	m.attach(e.Name+": the picture in this run", e.Name+".actual.png", m.data)
}

// decode returns a picture of the wanted size, or else what is wrong with the file.
func decode(file []byte, wanted image.Rectangle) (*image.RGBA, string) {
	if bytes.HasPrefix(file, []byte("version https://git-lfs")) {
		return nil, "is a pointer of Git LFS, which `git lfs pull` replaces with its picture"
	}
	header, err := png.DecodeConfig(bytes.NewReader(file))
	if err == nil && (header.Width != wanted.Dx() || header.Height != wanted.Dy()) {
		return nil, fmt.Sprintf("is %d by %d pixels, and this picture is %d by %d", header.Width, header.Height, wanted.Dx(), wanted.Dy())
	}
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, "is not a whole PNG file (" + err.Error() + ")"
	}
	picture := image.NewRGBA(wanted)
	draw.Draw(picture, wanted, decoded, image.Point{}, draw.Src)
	return picture, ""
}

var differenceColour = color.RGBA{R: 255, A: 255}

// difference returns the actual picture in pale grey, with the pixels that differ in red and a frame around them.
func difference(expected, actual *image.RGBA, labels []target.Label) (*image.RGBA, measures) {
	marked, found := image.NewRGBA(actual.Rect), measures{Pixels: len(actual.Pix) / 4, At: []string{}}
	var area image.Rectangle
	for at := range pixelsOf(actual.Rect) {
		was, is := expected.RGBAAt(at.X, at.Y), actual.RGBAAt(at.X, at.Y)
		if was == is {
			pale := uint8(127 + (int(is.R)+int(is.G)+int(is.B))/6)
			marked.SetRGBA(at.X, at.Y, color.RGBA{pale, pale, pale, 255})
			continue
		}
		marked.SetRGBA(at.X, at.Y, differenceColour)
		found.Differing++
		found.Greatest = max(found.Greatest, apart(was.R, is.R), apart(was.G, is.G), apart(was.B, is.B), apart(was.A, is.A))
		area = area.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
	}
	found.X, found.Y, found.Width, found.Height = area.Min.X, area.Min.Y, area.Dx(), area.Dy()
	found.At = append(found.At, suspects(marked, area, labels)...)

	for at := range pixelsOf(area.Inset(-8)) {
		if !at.In(area.Inset(-6)) {
			marked.SetRGBA(at.X, at.Y, color.RGBA{255, 150, 0, 255})
		}
	}
	return marked, found
}

func apart(a, b uint8) int { return int(max(a, b) - min(a, b)) }

func pixelsOf(area image.Rectangle) func(yield func(image.Point) bool) {
	return func(yield func(image.Point) bool) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

// suspects names the smallest instances in which pixels differ, and not what only holds those.
func suspects(marked *image.RGBA, area image.Rectangle, labels []target.Label) (paths []string) {
	size := func(l target.Label) int { return l.Pixels.Dx() * l.Pixels.Dy() }
	var named []image.Rectangle
	for _, label := range slices.SortedStableFunc(slices.Values(labels), func(a, b target.Label) int { return size(a) - size(b) }) {
		if len(paths) == maxSuspects || slices.ContainsFunc(named, func(inner image.Rectangle) bool { return inner.In(label.Pixels) }) {
			continue
		}
		for at := range pixelsOf(label.Pixels.Intersect(area)) {
			if marked.RGBAAt(at.X, at.Y) == differenceColour {
				paths, named = append(paths, label.Path), append(named, label.Pixels)
				break
			}
		}
	}
	return paths
}
