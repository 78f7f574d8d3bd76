package schematic

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/canvas"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/input"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// maxElements bounds the time that a picture takes. Past it, those underneath are left out.
const maxElements = 2000

type screenSketch struct {
	viewport box
	elements []element // in drawing order
	omitted  int
	labels   []Label
	tags     []tag
}

// element is a GuiObject, in the viewport's pixels.
type element struct {
	area, clip       box
	rotation, radius float64
	// kind is the colour of its outline and its tag.
	kind, background color.NRGBA
	image            string
	imageColour      color.NRGBA
	lines            []layout.Line
	textColour       color.NRGBA
}

// Screen looks at what a client's ScreenGuis show.
func Screen(client *engine.Side) Sketch {
	size := gui.Viewport(client)
	s := &screenSketch{viewport: box{Max: pt(float64(size.X), float64(size.Y))}}
	boxes := gui.VisibleGUI(client)
	s.omitted = max(len(boxes)-maxElements, 0)
	boxes = boxes[s.omitted:]
	for _, b := range boxes {
		s.elements = append(s.elements, elementOf(b))
	}

	type named struct {
		Label
		tag
		rank int
	}
	var all []named
	name := func(b layout.Box, e element, rank int, problem string) {
		n := named{labelOf(b.Instance), tag{text: brief(b.Instance.Name()), colour: e.kind, of: e.bounds(), within: inCorners}, rank}
		n.Pixels = n.of.Pixels()
		n.Problem = problem
		if layout.IsText(b.Instance) {
			n.Text = layout.ContentText(b.Instance)
		}
		n.holdsOthers = b.Instance.Find(false, func(child *engine.Instance) bool { return child.IsA("GuiObject") }) != nil && e.kind == grey
		if problem != "" {
			n.text += ": " + problem
			n.colour = red
			n.rank = 0
		}
		all = append(all, n)
	}
	for n, b := range boxes {
		switch e := s.elements[n]; {
		case e.kind != grey:
			name(b, e, 1, s.problemOf(boxes, n))
		case s.isHidden(n):
		case len(e.lines) > 0:
			name(b, e, 2, s.problemOf(boxes, n))
		case e.background.A > 0 || e.image != "":
			name(b, e, 3, "")
		}
	}
	for _, b := range s.offScreen(client) {
		name(b, elementOf(b), 0, "off screen")
	}
	slices.SortStableFunc(all, func(a, b named) int { return a.rank - b.rank })
	for _, n := range all {
		s.labels, s.tags = append(s.labels, n.Label), append(s.tags, n.tag)
	}
	return s
}

func (s *screenSketch) Labels() []Label { return s.labels }

func inViewport(v value.Vector2) point { return pt(float64(v.X), float64(v.Y)+layout.TopBarHeight) }

func boxOf(r value.Rect) box { return canvas.Path{inViewport(r.Min), inViewport(r.Max)}.Bounds() }

func elementOf(b layout.Box) element {
	i := b.Instance
	e := element{
		area: boxOf(b.Rect), clip: boxOf(b.Clip), rotation: float64(b.Rotation),
		kind: grey, background: colourOf(i, "BackgroundColor3", "BackgroundTransparency"),
	}
	if corner := i.Find(false, func(child *engine.Instance) bool { return child.IsA("UICorner") }); corner != nil {
		radius := engine.Get[value.UDim](corner, "CornerRadius")
		size := e.area.Size()
		e.radius = float64(float64(radius.Scale)*min(size.X, size.Y)) + float64(float64(radius.Offset)*float64(b.Scale))
	}
	if i.IsA("GuiButton") {
		e.kind = blue
	} else if i.IsA("TextBox") {
		e.kind = green
	}
	if i.IsA("ImageLabel") || i.IsA("ImageButton") {
		e.image = engine.Get[string](i, "Image")
		e.imageColour = colourOf(i, "ImageColor3", "ImageTransparency")
	}
	if layout.IsText(i) && layout.ContentText(i) != "" {
		e.lines = layout.Lines(i)
		e.textColour = colourOf(i, "TextColor3", "TextTransparency")
	}
	return e
}

func (e element) outline(inset float64) canvas.Path {
	area := box{Min: e.area.Min.Round(), Max: e.area.Max.Round()}
	return area.Grown(-inset).Rounded(e.radius - inset).Map(e.turned)
}

func (e element) turned(p point) point {
	if e.rotation == 0 {
		return p
	}
	return e.area.Centre().Add(p.Sub(e.area.Centre()).Turned(e.rotation))
}

// bounds holds what shows of it.
func (e element) bounds() box { return e.area.Path().Map(e.turned).Bounds().Within(e.clip) }

// isHidden reports whether one opaque element lies over all of another.
func (s *screenSketch) isHidden(n int) bool {
	bounds := s.elements[n].bounds()
	return slices.ContainsFunc(s.elements[n+1:], func(over element) bool {
		return over.background.A == 255 && over.rotation == 0 && bounds.Within(over.bounds()) == bounds
	})
}

func (s *screenSketch) problemOf(boxes []layout.Box, n int) string {
	i := boxes[n].Instance
	e := s.elements[n]
	if e.kind != grey {
		middle := e.bounds().Centre()
		for _, over := range layout.At(boxes[n+1:], value.Vector2{X: float32(middle.X), Y: float32(middle.Y - layout.TopBarHeight)}) {
			if input.SinksClicks(over) {
				return "clicks go to " + brief(over.Name())
			}
		}
	}
	if len(e.lines) > 0 && e.textColour.A > 0 {
		if _, fits := layout.TextBounds(i); !fits {
			return "text may not fit"
		}
	}
	return ""
}

// offScreen returns the outermost objects that would show if the screen were larger.
func (s *screenSketch) offScreen(client *engine.Side) (lost []layout.Box) {
	player := players.LocalPlayer(client)
	if player == nil {
		return nil
	}
	outside := map[*engine.Instance]bool{}
	for _, screen := range cmp.Or(player.Child("PlayerGui"), player).Descendants() {
		if !screen.IsA("ScreenGui") || screen.Get("Enabled") != true {
			continue
		}
		for _, b := range layout.Drawn(screen) {
			area := boxOf(b.Rect)
			outside[b.Instance] = area.Meets(boxOf(b.Clip)) && !area.Grown(0.01).Meets(s.viewport)
			if outside[b.Instance] && !outside[b.Instance.Parent()] {
				lost = append(lost, b)
			}
		}
	}
	return lost
}
