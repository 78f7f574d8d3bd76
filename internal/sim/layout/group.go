package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// group is siblings, and the layout that controls them if there is one.
type group struct {
	Arrangement
	layout        *engine.Instance
	members       []*node
	fold          *fold              // holds further members, or is nil
	items         []*engine.Instance // the visible members, in the layout's order
	content, cell vec
}

// arrange places the members in an area, and returns how much room they need.
func (g *group) arrange(area vec) (extent vec) {
	var items []*node
	for _, member := range g.members {
		if g.layout != nil && member.visible && !member.pinned {
			items = append(items, member)
			continue
		}
		member.placeFreely(area)
		if member.visible {
			extent = extent.atLeast(member.extent())
		}
	}
	var folded totals
	if g.fold != nil {
		folded = g.fold.totalsIn(area)
	}
	if g.layout == nil {
		return extent.atLeast(folded.extent)
	}
	sortItems(items, g.layout)
	g.items = nil
	for _, each := range items {
		g.items = append(g.items, each.Instance)
	}
	switch g.layout.ClassName() {
	case "UIListLayout":
		g.content = list{g.layout, area, g.direction()}.arrange(items, folded)
	case "UIGridLayout":
		g.arrangeGrid(items, len(items)+folded.visible, area)
	case "UITableLayout":
		g.arrangeTable(items, area)
	case "UIPageLayout":
		g.arrangePages(items, area)
	}
	return extent.atLeast(g.content)
}

func sortItems(items []*node, layout *engine.Instance) {
	byOrder := item(layout, "SortOrder") == "LayoutOrder"
	slices.SortStableFunc(items, func(a, b *node) int {
		if byOrder {
			return cmp.Compare(whole(a.Instance, "LayoutOrder"), whole(b.Instance, "LayoutOrder"))
		}
		return cmp.Compare(a.Instance.Name(), b.Instance.Name())
	})
}

func (g *group) direction() int {
	if item(g.layout, "FillDirection") == "Vertical" {
		return vertical
	}
	return horizontal
}

func alignment(layout *engine.Instance) vec {
	return vec{share(item(layout, "HorizontalAlignment")), share(item(layout, "VerticalAlignment"))}
}

func (g *group) arrangeGrid(items []*node, cells int, area vec) {
	main := g.direction()
	gap := resolve(engine.Get[value.UDim2](g.layout, "CellPadding"), area)
	g.cell = resolve(engine.Get[value.UDim2](g.layout, "CellSize"), area)
	if aspect := g.layout.Find(false, func(i *engine.Instance) bool { return i.IsA("UIAspectRatioConstraint") }); aspect != nil {
		g.cell = (&node{aspect: aspect}).constrain(g.cell, area)
	}
	g.content, g.CellCount = (vec{}), (value.Vector2{})
	if cells == 0 {
		return
	}
	stride := g.cell.add(gap)
	perLine := cells
	if fitting := math.Floor((area[main]+gap[main])/stride[main] + slack); fitting < float64(perLine) {
		perLine = int(max(fitting, 1))
	}
	if most := whole(g.layout, "FillDirectionMaxCells"); most > 0 {
		perLine = min(perLine, most)
	}
	var count vec
	count[main] = float64(perLine)
	count[1-main] = float64((cells + perLine - 1) / perLine)
	g.content = count.mul(stride).sub(gap)
	g.CellCount = count.vector2()
	start := area.sub(g.content).mul(alignment(g.layout))
	corner := item(g.layout, "StartCorner")
	for n, each := range items {
		var at vec
		at[main], at[1-main] = float64(n%perLine), float64(n/perLine)
		if corner == "TopRight" || corner == "BottomRight" {
			at[horizontal] = count[horizontal] - 1 - at[horizontal]
		}
		if corner == "BottomLeft" || corner == "BottomRight" {
			at[vertical] = count[vertical] - 1 - at[vertical]
		}
		each.size = each.constrain(g.cell, area)
		each.position = start.add(at.mul(stride)).add(g.cell.sub(each.outer()).times(0.5))
	}
}

// slack keeps rounding from pushing the last of several exact fits to the next line.
const slack = 1e-3

// arrangeTable treats each item as a line, and its children as the cells.
func (g *group) arrangeTable(lines []*node, area vec) {
	across := g.direction()
	gap := resolve(engine.Get[value.UDim2](g.layout, "Padding"), area)
	if item(g.layout, "MajorAxis") == "ColumnMajor" {
		across = 1 - across
	}
	along := 1 - across
	cells := make([][]*node, len(lines))
	var tracks [2][]float64
	tracks[across] = make([]float64, len(lines))
	for n, line := range lines {
		cells[n] = slices.DeleteFunc(slices.Clone(line.children), func(cell *node) bool { return !cell.visible })
		sortItems(cells[n], g.layout)
		for m, cell := range cells[n] {
			cell.measure(area)
			if m == len(tracks[along]) {
				tracks[along] = append(tracks[along], 0)
			}
			tracks[along][m] = max(tracks[along][m], cell.size[along])
			tracks[across][n] = max(tracks[across][n], cell.size[across])
		}
	}
	var starts [2][]float64
	for axis, fills := range [2]string{"FillEmptySpaceColumns", "FillEmptySpaceRows"} {
		count := float64(len(tracks[axis]))
		next := 0.0
		for n := range tracks[axis] {
			if g.layout.Get(fills) == true {
				tracks[axis][n] = (area[axis] - float64(gap[axis]*(count-1))) / count
			}
			starts[axis] = append(starts[axis], next)
			next = next + tracks[axis][n] + gap[axis]
		}
		g.content[axis] = max(next-gap[axis], 0)
	}
	for n, line := range lines {
		line.size = g.content
		line.position = area.sub(g.content).mul(alignment(g.layout))
		line.size[across] = tracks[across][n]
		line.position[across] += starts[across][n]
		for m, cell := range cells[n] {
			cell.pinned = true
			cell.size = line.size
			cell.position = vec{}
			cell.size[along], cell.position[along] = tracks[along][m], starts[along][m]
		}
	}
}

// Paging is the state of a UIPageLayout. Call Changed after changing it.
type Paging struct{ Page *engine.Instance }

// PageIndex returns which of a UIPageLayout's items shows.
func PageIndex(layout *engine.Instance, items []*engine.Instance) int {
	return max(slices.Index(items, engine.StateOf[Paging](layout).Page), 0)
}

func (g *group) arrangePages(pages []*node, area vec) {
	main := g.direction()
	current := PageIndex(g.layout, g.items)
	gap := length(engine.Get[value.UDim](g.layout, "Padding"), area[main])
	next := 0.0
	scrolled := 0.0
	g.content = vec{}
	for n, page := range pages {
		page.measure(area)
		page.position = area.sub(page.outer()).mul(alignment(g.layout))
		if n == current {
			scrolled = next - page.position[main]
		}
		page.position[main] = next
		next = next + page.outer()[main] + gap
		g.content[main] = next - gap
		g.content[1-main] = max(g.content[1-main], page.outer()[1-main])
	}
	for _, page := range pages {
		page.position[main] -= scrolled
	}
}
