package layout

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// list is a UIListLayout at work.
type list struct {
	layout *engine.Instance
	area   vec
	main   int // the axis that it fills along
}

type line struct {
	items []*node
	size  vec
}

func (l list) gap(axis int) float64 {
	return length(engine.Get[value.UDim](l.layout, "Padding"), l.area[axis])
}

func (l list) flex(axis int) string {
	return item(l.layout, [2]string{"HorizontalFlex", "VerticalFlex"}[axis])
}

// arrange returns the size of the contents.
func (l list) arrange(items []*node, folded totals) (content vec) {
	if folded.visible > 0 {
		block := &node{uiScale: 1, size: folded.largest}
		block.size[l.main] = folded.sum[l.main] + float64(l.gap(l.main)*float64(folded.visible-1))
		items = append(items, block)
	}
	if len(items) == 0 {
		return content
	}
	cross := 1 - l.main
	lines := l.breakLines(items)
	content[cross] = -l.gap(cross)
	for _, each := range lines {
		l.stretch(each)
		content[l.main] = max(content[l.main], each.size[l.main])
		content[cross] = content[cross] + each.size[cross] + l.gap(cross)
	}
	if spare := l.area[cross] - content[cross]; l.flex(cross) == "Fill" && spare > 0 {
		for _, each := range lines {
			each.size[cross] += spare / float64(len(lines))
		}
		content[cross] = l.area[cross]
	}
	across, between := l.spread(cross, content[cross], len(lines))
	for _, each := range lines {
		along, step := l.spread(l.main, each.size[l.main], len(each.items))
		for _, n := range each.items {
			l.alignInLine(n, across, each.size[cross])
			n.position[l.main] = along
			along = along + n.outer()[l.main] + step
		}
		across += each.size[cross] + between
	}
	return content
}

func (l list) breakLines(items []*node) (lines []*line) {
	wraps := l.layout.Get("Wraps") == true
	gap := l.gap(l.main)
	var last *line
	for _, n := range items {
		n.measure(l.area)
		size := n.outer()
		if last == nil || wraps && last.size[l.main]+gap+size[l.main] > l.area[l.main]+slack {
			last = &line{}
			last.size[l.main] = -gap
			lines = append(lines, last)
		}
		last.items = append(last.items, n)
		last.size[l.main] = last.size[l.main] + gap + size[l.main]
		last.size[1-l.main] = max(last.size[1-l.main], size[1-l.main])
	}
	return lines
}

// stretch shares a line's spare room, or its overflow, among the items that flex.
func (l list) stretch(each *line) {
	spare := l.area[l.main] - each.size[l.main]
	weights := make([]float64, len(each.items))
	total := 0.0
	for at, n := range each.items {
		growth, shrinking := l.ratios(n)
		weights[at] = growth
		if spare < 0 {
			weights[at] = shrinking * n.outer()[l.main]
		}
		total += weights[at]
	}
	for at, n := range each.items {
		if weights[at] > 0 && n.uiScale > 0 {
			before := n.outer()[l.main]
			n.size[l.main] = max(n.size[l.main]+spare*weights[at]/total/n.uiScale, 0)
			n.size = n.bound(n.size)
			each.size[l.main] += n.outer()[l.main] - before
		}
	}
}

func (l list) ratios(n *node) (growth, shrinking float64) {
	mode := l.flex(l.main)
	if n.flex != nil {
		mode = item(n.flex, "FlexMode")
	}
	switch mode {
	case "Fill":
		return 1, 1
	case "Grow":
		return 1, 0
	case "Shrink":
		return 0, 1
	case "Custom":
		return number(n.flex, "GrowRatio"), number(n.flex, "ShrinkRatio")
	}
	return 0, 0
}

// spread returns where the first of several things starts on an axis, and the space between them.
func (l list) spread(axis int, used float64, count int) (start, between float64) {
	spare := l.area[axis] - used
	gap := l.gap(axis)
	n := float64(count)
	switch flex := l.flex(axis); {
	case spare <= 0:
	case flex == "SpaceBetween" && count > 1:
		return 0, gap + spare/(n-1)
	case flex == "SpaceAround":
		return spare / n / 2, gap + spare/n
	case flex == "SpaceEvenly":
		return spare / (n + 1), gap + spare/(n+1)
	}
	return spare * alignment(l.layout)[axis], gap
}

func (l list) alignInLine(n *node, start, thickness float64) {
	cross := 1 - l.main
	own := ""
	if n.flex != nil && item(n.flex, "ItemLineAlignment") != "Automatic" {
		own = item(n.flex, "ItemLineAlignment")
	}
	mode := cmp.Or(own, item(l.layout, "ItemLineAlignment"))
	if (mode == "Stretch" || mode == "Automatic" && l.flex(cross) == "Fill") && n.uiScale > 0 {
		n.size[cross] = thickness / n.uiScale
		n.size = n.bound(n.size)
	}
	before := share(mode)
	if mode == "Automatic" {
		before = alignment(l.layout)[cross]
	}
	n.position[cross] = start + float64((thickness-n.outer()[cross])*before)
}
