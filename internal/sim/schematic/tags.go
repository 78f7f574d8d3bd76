package schematic

import (
	"image/color"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/canvas"
)

const (
	tagHeight    = 16
	maxNameRunes = 28
	// maxTags is how many names a picture can hold and still be read.
	maxTags = 60
)

// tag is a name to be written by an area.
type tag struct {
	text   string
	colour color.NRGBA
	of     box
	// within lists the places in the area to try first, as shares of its spare room.
	within []point
	// holdsOthers puts those places second, since a tag there could pass for a child's.
	holdsOthers bool
}

var (
	inMiddle  = []point{{X: 0.5, Y: 0.5}}
	inCorners = []point{{}, {X: 1}, {Y: 1}, {X: 1, Y: 1}}
	// sides are the ways out from an area, in order of preference.
	sides = []point{{Y: -1}, {X: 1}, {Y: 1}, {X: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: -1}, {X: -1, Y: 1}}
	gaps  = []float64{4, 22, 44, 70}
)

// tagPlacer places tags so that none hides another, or anything else that has been reserved.
type tagPlacer struct {
	area  box
	taken []box
	// crowded areas are ones that a tag would rather not lie on, since it would seem to name them.
	crowded []box
}

// write leaves out the tags for which there is no room.
func (b *tagPlacer) write(c *canvas.Canvas, tags []tag) {
	var boxes []box
	var placed []tag
	for _, t := range tags[:min(len(tags), maxTags)] {
		t.of = t.of.Within(b.area)
		at, found := b.place(t, slices.DeleteFunc(slices.Clone(b.crowded), func(other box) bool { return t.of.Within(other) == t.of }))
		if !found {
			at, found = b.place(t, nil)
		}
		if !found {
			continue
		}
		b.taken = append(b.taken, at.Grown(1))
		boxes = append(boxes, at)
		placed = append(placed, t)
		if to := t.of.Nearest(at.Centre()); !at.Meets(t.of) {
			leader := canvas.Path{at.Nearest(to), to}
			c.Stroke(pen{Colour: faded(white, 160), Width: 3}, leader)
			c.Stroke(pen{Colour: t.colour, Width: 1.5}, leader)
		}
	}
	for n, t := range placed {
		c.Fill(t.colour, boxes[n].Rounded(3))
		c.Text(boxes[n].Min.Add(pt(4, 1)), t.text, tagHeight, white)
	}
}

func (b *tagPlacer) place(t tag, avoided []box) (box, bool) {
	size := canvas.TextSize(t.text, tagHeight).Add(pt(8, 2))
	var inside, corners []point
	if spare := t.of.Grown(-2).Size().Sub(size); spare.X >= 0 && spare.Y >= 0 {
		for _, share := range t.within {
			inside = append(inside, t.of.Min.Add(pt(2, 2)).Add(stretched(spare, share)))
		}
	}
	for _, gap := range gaps {
		reach := t.of.Grown(gap).Size().Add(size).Scale(0.5)
		for _, side := range sides {
			corners = append(corners, canvas.Around(t.of.Centre().Add(stretched(reach, side)), size).Min)
		}
	}
	if t.holdsOthers {
		corners = slices.Insert(corners, len(sides)/2, inside...)
	} else {
		corners = append(inside, corners...)
	}
	for _, corner := range corners {
		at := box{Min: corner.Round(), Max: corner.Round().Add(size)}
		if at.Within(b.area) == at && !slices.ContainsFunc(b.taken, at.Meets) && !slices.ContainsFunc(avoided, at.Meets) {
			return at, true
		}
	}
	return box{}, false
}

func stretched(p, by point) point { return pt(float64(p.X*by.X), float64(p.Y*by.Y)) }

// brief makes a user's text one short line.
func brief(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxNameRunes {
		return string(runes[:maxNameRunes-1]) + "…"
	}
	return string(runes)
}
