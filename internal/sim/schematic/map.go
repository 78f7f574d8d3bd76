package schematic

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/canvas"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
)

const (
	defaultRadius = 40
	maxSolids     = 20_000
	maxNamesakes  = 3
	// tagSpacing, in pixels, spreads the names over a map that has too many.
	tagSpacing = 100
	// A character steps over what is lower than stepHeight, and walks under what is above headroom.
	stepHeight, headroom = 2, 5
	// markerReach takes in the point that shows a marker's facing.
	markerRadius, markerReach = 7, 13
)

// MapOptions chooses what a map shows. With neither Around nor Radius it fits the game.
type MapOptions struct {
	// Around is the middle. Nil is the player, or else the middle of the game.
	Around *geometry.Vec
	// Radius is the studs from the middle to the top edge, at most MaxRadius.
	Radius  float64
	NoPaths bool
}

type mapSketch struct {
	frame
	// floor is the height of the player's feet, or else of a spawn, or nil.
	floor   *float64
	solids  []solid // lowest first
	omitted int
	trails  []trail
	markers []marker
	labels  []Label
	tags    []tag
}

type trail struct {
	player string
	colour color.NRGBA
	steps  []footprint
}

// marker is a character, or with no facing something to use.
type marker struct {
	at, facing point
	colour     color.NRGBA
}

var playerColours = []color.NRGBA{blue, {200, 20, 130, 255}, {0, 125, 135, 255}, green, red}

// Map looks down on a side's Workspace. Heights are judged from the side's own player, or else the first.
func Map(side *engine.Side, options MapOptions) Sketch {
	s := contentsOf(side)
	m := &mapSketch{floor: s.spawnHeight}
	var player *character
	for n, f := range s.characters {
		if f.player == "" {
			break
		}
		if player == nil || f.player == side.Player {
			player = &s.characters[n]
			m.floor = new(f.feet)
		}
		if !options.NoPaths {
			m.trails = append(m.trails, trail{f.player, playerColours[n%len(playerColours)], trailOf(side.Server, f.player)})
		}
	}
	m.frame = s.chooseFrame(player, m.trails)
	switch {
	case options.Around != nil:
		m.frame = frameAround(*options.Around, cmp.Or(options.Radius, defaultRadius))
	case options.Radius > 0 && player != nil:
		m.frame = frameAround(player.at, options.Radius)
	case options.Radius > 0:
		m.frame = frameAround(m.centre, options.Radius)
	}
	m.keepSolids(s.solids)
	for n, f := range s.characters {
		m.nameCharacter(f, playerColours[n%len(playerColours)])
	}
	m.nameThings(s.things)
	return m
}

// Middle returns where a part, a model or a player's character is.
func Middle(i *engine.Instance) (geometry.Vec, bool) {
	if i.IsA("Player") {
		i = engine.Get[*engine.Instance](i, "Character")
	}
	if i == nil {
		return geometry.Vec{}, false
	}
	var s contents
	var all extent
	for _, t := range s.visit([]*engine.Instance{i}) {
		all.add(t.bounds)
	}
	for _, f := range s.characters {
		all.addPoint(f.at)
	}
	return all.Centre(), all.any
}

// Locate returns the middle of what has a name or a path's tail in Workspace. Of several it takes the nearest to the side's player.
func Locate(side *engine.Side, path string) (nearest geometry.Vec, found bool) {
	from, _ := Middle(cmp.Or(players.LocalPlayer(side), side.Service("Players")))
	path = "." + strings.TrimPrefix(path, "game.")
	for _, i := range side.Service("Workspace").Descendants() {
		if !strings.HasSuffix(path, i.Name()) || !strings.HasSuffix("."+i.FullName(), path) {
			continue
		}
		if at, placed := Middle(i); placed && (!found || at.Sub(from).Length() < nearest.Sub(from).Length()) {
			nearest, found = at, true
		}
	}
	return nearest, found
}

func (m *mapSketch) Labels() []Label { return m.labels }

// keepSolids keeps those in view, and of too many the widest.
func (m *mapSketch) keepSolids(all []solid) {
	m.solids = slices.DeleteFunc(all, func(s solid) bool { return !m.area(s.bounds).Grown(1).Meets(plot) })
	m.omitted = max(len(m.solids)-maxSolids, 0)
	if m.omitted > 0 {
		width := func(s solid) float64 { return s.bounds.Size().Flat().Length() }
		slices.SortStableFunc(m.solids, func(a, b solid) int { return cmp.Compare(width(b), width(a)) })
		m.solids = m.solids[:maxSolids]
	}
	slices.SortStableFunc(m.solids, func(a, b solid) int { return cmp.Compare(a.bounds.Max.Y, b.bounds.Max.Y) })
}

func (m *mapSketch) nameCharacter(f character, colour color.NRGBA) {
	at := m.place(f.at)
	if plot.Nearest(at) != at {
		return
	}
	name := cmp.Or(f.player, f.model.Name())
	if f.player == "" {
		colour = orange
	}
	m.markers = append(m.markers, marker{at, cmp.Or(pt(f.facing.X, f.facing.Z), pt(0, -1)), colour})
	if f.dead {
		f.use = "dead"
	}
	body := geometry.Bounds{Min: geometry.Vec{Y: f.feet}, Max: f.at}
	m.name(f.model, f.at, f.use, tag{text: brief(name) + m.heightOf(body), colour: colour, of: canvas.Around(at, point{}).Grown(markerReach)})
}

// heightOf describes the height of what is well above or below the player, which the picture cannot show.
func (m *mapSketch) heightOf(b geometry.Bounds) string {
	if m.floor == nil || b.Min.Y < *m.floor+headroom && b.Max.Y > *m.floor-headroom {
		return ""
	}
	return fmt.Sprintf(" y=%.0f", math.Round(b.Max.Y)+0)
}

func (m *mapSketch) name(i *engine.Instance, at geometry.Vec, use string, t tag) {
	if len(m.tags) == maxTags {
		return
	}
	label := labelOf(i)
	label.Position = new(at.Vector3())
	label.Pixels = t.of.Within(plot).Pixels()
	label.Text = use
	if use != "" {
		t.text += " [" + brief(use) + "]"
	}
	m.labels, m.tags = append(m.labels, label), append(m.tags, t)
}

// nameThings prefers what can be used, then what has a name of its own, then what is near the middle.
func (m *mapSketch) nameThings(all []*thing) {
	things := m.nameable(nil, all, false)
	rank := func(t *thing) int {
		switch {
		case t.use != "":
			return 0
		case !isDefaultName(t.instance):
			return 1
		}
		return 2
	}
	distance := func(t *thing) float64 { return t.bounds.Centre().Sub(m.centre).Flat().Length() }
	slices.SortStableFunc(things, func(a, b *thing) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(distance(a), distance(b))) })

	namesakes, seen := map[string]int{}, map[string]bool{}
	for _, t := range things {
		namesakes[t.instance.Name()]++
	}
	for _, t := range things {
		area := m.area(t.bounds)
		named := tag{text: brief(t.instance.Name()) + m.heightOf(t.bounds), colour: ink, of: area, within: inMiddle}
		if isLarge(area) {
			named.within, named.colour = inCorners, grey
		}
		if t.use != "" {
			m.markers = append(m.markers, marker{at: area.Centre(), colour: purple})
			named.colour, named.within = purple, nil
		}
		isClose := func(other tag) bool {
			return !isLarge(other.of) && other.of.Centre().Sub(area.Centre()).Length() < tagSpacing
		}
		if len(m.tags) == maxTags || len(namesakes) > maxTags && !isLarge(area) && slices.ContainsFunc(m.tags, isClose) {
			continue
		}
		if name := t.instance.Name(); namesakes[name] > maxNamesakes {
			if seen[name] {
				continue
			}
			seen[name] = true
			named.text = fmt.Sprintf("%s (1 of %d)", named.text, namesakes[name])
		}
		m.name(t.instance, t.bounds.Centre(), t.use, named)
	}
}

// nameable adds the things in view. A model is named instead of its parts, unless it is large or they can be used.
func (m *mapSketch) nameable(found, among []*thing, onlyUsable bool) []*thing {
	for _, t := range among {
		isModel := t.instance.IsA("Model")
		opens := isLarge(m.area(t.bounds)) || isModel && isDefaultName(t.instance)
		if (t.use != "" || !onlyUsable && !(isModel && opens)) && m.shows(t) {
			found = append(found, t)
		}
		found = m.nameable(found, t.inner, onlyUsable || !opens)
	}
	return found
}

func (m *mapSketch) shows(t *thing) bool {
	if t.instance.IsA("Model") {
		return slices.ContainsFunc(t.inner, m.shows)
	}
	half := plot.Size().Scale(0.5 / m.scale)
	view := geometry.Around(m.centre, geometry.Vec{X: half.X, Z: half.Y})
	shape := space.ShapeOf(t.instance)
	view.Min.Y, view.Max.Y = t.bounds.Min.Y-1, t.bounds.Max.Y+1
	return view.Meets(&t.bounds) && geometry.Overlap(new(view.Shape()), &shape, 0)
}

func isLarge(area box) bool {
	size := area.Within(plot).Size()
	return min(size.X, size.Y) > plot.Size().Y/3
}

// isDefaultName knows that Studio calls a WedgePart "Wedge", and a UnionOperation "Union".
func isDefaultName(i *engine.Instance) bool { return strings.HasPrefix(i.ClassName(), i.Name()) }
