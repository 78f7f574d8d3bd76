package layout

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Scripts often add a row to a long list, read a size, and add the next. To lay out
// every row each time would be quadratic. Sizes need only the totals of the older
// rows, so those rows are folded: they are measured once, and then left out.

const (
	// keptUnfolded is how many of an object's newest children are never folded.
	keptUnfolded = 8
	// maxTotals is how many areas a fold keeps totals for. AutomaticSize tries several.
	maxTotals = 4
)

// fold covers the oldest children of an instance that has many.
type fold struct {
	stale bool
	// covered is how many children it covers. The newest of them is a member.
	covered int
	// Each covered child is in members if it is folded, and otherwise in unfolded.
	members  []*node
	unfolded []*engine.Instance
	// usesArea says, for each axis, whether any member depends on the parent's length.
	usesArea [2]bool
	totals   []*totals
}

// totals adds up the visible ones among the first members of a fold, in one area.
type totals struct {
	area                 vec
	members, visible     int
	sum, largest, extent vec
}

// folding is the state of an instance that has a fold, or has been in one.
type folding struct {
	// own covers its children, and in holds it or an ancestor. Either may be nil.
	own, in *fold
	// changes means that it has changed since, and so is not worth folding again.
	changes bool
}

// unfold drops the folds that hold an instance or an ancestor.
func unfold(i *engine.Instance) {
	for ; i != nil; i = i.Parent() {
		if state := engine.FindState[folding](i); state != nil && state.in != nil {
			state.moveTo(nil)
			state.changes = true
		}
	}
}

func (state *folding) moveTo(f *fold) {
	if state.in != nil {
		state.in.stale = true
	}
	state.in = f
}

// foldChildren returns an instance's fold, which may be nil, and the children that are not folded.
func foldChildren(parent *engine.Instance) (*fold, []*engine.Instance) {
	children := parent.Children()
	if len(children) <= keptUnfolded {
		return nil, children
	}
	state := engine.StateOf[folding](parent)
	if state.own == nil || !state.own.fits(children) {
		state.own = &fold{}
	}
	f := state.own
	for at := f.covered; at < len(children)-keptUnfolded; at++ {
		if n := foldable(children[at]); n != nil {
			f.unfolded = append(f.unfolded, children[f.covered:at]...)
			f.add(n)
			f.covered = at + 1
		}
	}
	return f, slices.Concat(f.unfolded, children[f.covered:])
}

// fits also notices that a child such as a script has left, which no hook reports.
func (f *fold) fits(children []*engine.Instance) bool {
	return !f.stale && f.covered <= len(children) && (f.covered == 0 || children[f.covered-1] == f.members[len(f.members)-1].Instance)
}

// foldable returns a child's node, or nil if it must be laid out each time.
func foldable(child *engine.Instance) *node {
	if !child.IsA("GuiObject") || engine.StateOf[folding](child).changes {
		return nil
	}
	if n := newTree(false).newNode(child); n.flex == nil {
		return n
	}
	return nil
}

func (f *fold) add(n *node) {
	f.members = append(f.members, n)
	for _, i := range append(n.Instance.Descendants(), n.Instance) {
		engine.StateOf[folding](i).moveTo(f)
	}
	for axis, uses := range n.usesArea() {
		if uses && !f.usesArea[axis] {
			f.usesArea[axis] = true
			f.totals = nil
		}
	}
}

// usesArea says, for each axis, whether placeFreely depends on the area's length.
func (n *node) usesArea() [2]bool {
	i := n.Instance
	if n.aspect != nil || item(i, "SizeConstraint") != "RelativeXY" {
		return [2]bool{true, true}
	}
	size := engine.Get[value.UDim2](i, "Size")
	position := engine.Get[value.UDim2](i, "Position")
	wraps := IsText(i) && axes(i, "AutomaticSize")[horizontal]
	return [2]bool{size.X.Scale != 0 || position.X.Scale != 0 || wraps, size.Y.Scale != 0 || position.Y.Scale != 0}
}

// totalsIn measures only the members that it has not yet measured in such an area.
func (f *fold) totalsIn(area vec) totals {
	for axis, uses := range f.usesArea {
		if !uses {
			area[axis] = 0
		}
	}
	at := slices.IndexFunc(f.totals, func(t *totals) bool { return t.area == area })
	if at < 0 {
		at = 0
		f.totals = slices.Insert(f.totals[:min(len(f.totals), maxTotals-1)], 0, &totals{area: area})
	}
	t := f.totals[at]
	for _, n := range f.members[t.members:] {
		if n.visible {
			n.placeFreely(area)
			t.visible++
			t.sum = t.sum.add(n.outer())
			t.largest = t.largest.atLeast(n.outer())
			t.extent = t.extent.atLeast(n.extent())
		}
	}
	t.members = len(f.members)
	return *t
}

// foldsAreExact reports whether the totals of folded children were enough to give every size.
func (t *tree) foldsAreExact() bool {
	for _, n := range t.boxes {
		for _, g := range n.groups {
			if g.fold != nil && !g.needsOnlyTotals() {
				return false
			}
			// A table sizes the children of its members.
			if g.layout != nil && g.layout.IsA("UITableLayout") && slices.ContainsFunc(g.members, (*node).hasFold) {
				return false
			}
		}
	}
	return true
}

func (n *node) hasFold() bool {
	return slices.ContainsFunc(n.groups, func(g *group) bool { return g.fold != nil })
}

func (g *group) needsOnlyTotals() bool {
	if g.layout == nil || g.layout.IsA("UIGridLayout") {
		return true
	}
	return g.layout.IsA("UIListLayout") && g.layout.Get("Wraps") != true && list{layout: g.layout}.flex(g.direction()) != "Fill"
}
