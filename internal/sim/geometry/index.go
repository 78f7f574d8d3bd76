package geometry

import (
	"cmp"
	"slices"
)

// Index finds items by their bounds. The zero Index is empty.
//
// It is a binary tree of bounds. A branch remembers the plane by which it split
// its items, and a new item goes down by its centre. A branch that gets too
// lopsided is built again, so the depth stays logarithmic whatever the order
// of arrival, and a change costs log² n on average.
type Index[T any] struct {
	root *Entry[T]
	// pending is the entries that have not joined the tree. Many at once are built into it in one go.
	pending []*Entry[T]
}

// Entry is an item's place in an index, or a branch of its tree.
type Entry[T any] struct {
	bounds   Bounds
	children [2]*Entry[T]
	parent   *Entry[T]
	item     T
	count    int // of the items under it
	axis     int
	split    float64
}

const (
	// slack is the room that an item gets once it has moved, so that small moves leave the tree alone.
	slack = 2
	// A branch with more than minRebuilt items may have maxShare in every four on one side.
	minRebuilt, maxShare = 8, 3
)

// Add enters an item, whose bounds must be finite.
func (x *Index[T]) Add(item T, bounds Bounds) *Entry[T] {
	e := &Entry[T]{bounds: bounds, item: item, count: 1}
	x.pending = append(x.pending, e)
	return e
}

// Move gives an entry new bounds.
func (x *Index[T]) Move(e *Entry[T], bounds Bounds) {
	switch {
	case e.bounds.Holds(&bounds):
	case e.parent == nil:
		e.bounds = bounds
	default:
		x.unlink(e)
		e.bounds = bounds.Grown(slack)
		x.pending = append(x.pending, e)
	}
}

// Remove takes an entry out.
func (x *Index[T]) Remove(e *Entry[T]) {
	x.insertPending()
	x.unlink(e)
}

// Len returns how many items there are.
func (x *Index[T]) Len() int {
	if x.root == nil {
		return len(x.pending)
	}
	return x.root.count + len(x.pending)
}

func (x *Index[T]) insertPending() {
	if len(x.pending) == 0 {
		return
	}
	if 2*len(x.pending) > x.Len() {
		x.replace(nil, nil, build(x.root.appendLeaves(slices.Clip(x.pending))))
	} else {
		for _, e := range x.pending {
			x.link(e)
		}
	}
	clear(x.pending)
	x.pending = x.pending[:0]
}

func (x *Index[T]) replace(parent, old, next *Entry[T]) {
	next.parent = parent
	switch {
	case parent == nil:
		x.root = next
	case parent.children[0] == old:
		parent.children[0] = next
	default:
		parent.children[1] = next
	}
}

func (x *Index[T]) link(e *Entry[T]) {
	at := x.root
	centre := e.bounds.Centre()
	for !at.isLeaf() {
		side := at.children[0]
		if centre.Along(at.axis) >= at.split {
			side = at.children[1]
		}
		if at.count > minRebuilt && 4*side.count > maxShare*at.count {
			break
		}
		at.count++
		at.bounds.Include(e.bounds.Min, e.bounds.Max)
		at = side
	}
	parent := at.parent
	x.replace(parent, at, build(at.appendLeaves([]*Entry[T]{e})))
}

func (x *Index[T]) unlink(e *Entry[T]) {
	branch := e.parent
	e.parent = nil
	if branch == nil {
		x.root = nil
		return
	}
	sibling := branch.children[0]
	if sibling == e {
		sibling = branch.children[1]
	}
	x.replace(branch.parent, branch, sibling)
	for above := sibling.parent; above != nil; above = above.parent {
		above.refit()
	}
}

func (e *Entry[T]) isLeaf() bool { return e.children[0] == nil }

func (e *Entry[T]) refit() {
	a, b := e.children[0], e.children[1]
	e.count = a.count + b.count
	e.bounds = a.bounds
	e.bounds.Include(b.bounds.Min, b.bounds.Max)
}

func (e *Entry[T]) appendLeaves(list []*Entry[T]) []*Entry[T] {
	switch {
	case e == nil:
		return list
	case e.isLeaf():
		return append(list, e)
	}
	return e.children[1].appendLeaves(e.children[0].appendLeaves(list))
}

// build splits the leaves in half, along the axis on which their centres spread most.
func build[T any](leaves []*Entry[T]) *Entry[T] {
	if len(leaves) == 1 {
		return leaves[0]
	}
	spread := Around(leaves[0].bounds.Centre(), Vec{})
	for _, leaf := range leaves[1:] {
		centre := leaf.bounds.Centre()
		spread.Include(centre, centre)
	}
	branch := &Entry[T]{axis: spread.LongestAxis()}
	for _, leaf := range leaves {
		leaf.split = leaf.bounds.Centre().Along(branch.axis)
	}
	slices.SortFunc(leaves, func(a, b *Entry[T]) int { return cmp.Compare(a.split, b.split) })
	half := len(leaves) / 2
	branch.split = leaves[half].split
	for side, part := range [...][]*Entry[T]{leaves[:half], leaves[half:]} {
		branch.children[side] = build(part)
		branch.children[side].parent = branch
	}
	branch.refit()
	return branch
}

// Near visits every item that meets the bounds, and perhaps some that are close.
// The visitor must not change the index.
func (x *Index[T]) Near(bounds Bounds, visit func(T)) {
	x.insertPending()
	if x.root != nil && x.root.bounds.Meets(&bounds) {
		x.root.near(&bounds, visit)
	}
}

func (e *Entry[T]) near(bounds *Bounds, visit func(T)) {
	for !e.isLeaf() {
		first, second := e.children[0], e.children[1]
		switch meetsBit(&first.bounds, bounds) | meetsBit(&second.bounds, bounds)<<1 {
		case 0:
			return
		case 1:
			e = first
		case 2:
			e = second
		default:
			first.near(bounds, visit)
			e = second
		}
	}
	visit(e.item)
}

// meetsBit is Meets as 0 or 1. It has no branches, which a processor would often guess wrong in a search.
func meetsBit(b, c *Bounds) uint8 {
	return bit(b.Min.X <= c.Max.X) & bit(c.Min.X <= b.Max.X) & bit(b.Min.Y <= c.Max.Y) &
		bit(c.Min.Y <= b.Max.Y) & bit(b.Min.Z <= c.Max.Z) & bit(c.Min.Z <= b.Max.Z)
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// Any reports whether an item that Near would visit matches. It stops at the first.
func (x *Index[T]) Any(bounds Bounds, matches func(T) bool) bool {
	x.insertPending()
	return x.root != nil && x.root.any(&bounds, matches)
}

func (e *Entry[T]) any(bounds *Bounds, matches func(T) bool) bool {
	if !e.bounds.Meets(bounds) {
		return false
	}
	if e.isLeaf() {
		return matches(e.item)
	}
	return e.children[0].any(bounds, matches) || e.children[1].any(bounds, matches)
}

// Along visits the items that moving bounds could meet, roughly nearest first.
// The visitor returns the fraction of the move that is still of interest.
func (x *Index[T]) Along(bounds Bounds, move Vec, visit func(T) float64) {
	x.insertPending()
	if x.root != nil {
		x.root.along(&sweepQuery{bounds.Grown(sweepMargin), move, 1}, visit)
	}
}

// sweepMargin keeps rounding from hiding an item that is only grazed.
const sweepMargin = 1e-3

type sweepQuery struct {
	from  Bounds
	move  Vec
	limit float64
}

func (t *sweepQuery) meets(b *Bounds) bool {
	low, high := b.Min.Sub(t.from.Max), b.Max.Sub(t.from.Min)
	enter, leave := 0.0, t.limit
	for axis := range 3 {
		from, to, speed := low.Along(axis), high.Along(axis), t.move.Along(axis)
		if speed != 0 {
			from, to = from/speed, to/speed
			enter = max(enter, min(from, to))
			leave = min(leave, max(from, to))
		} else if from > 0 || to < 0 {
			return false
		}
	}
	return enter <= leave
}

func (e *Entry[T]) along(t *sweepQuery, visit func(T) float64) {
	switch {
	case !t.meets(&e.bounds):
	case e.isLeaf():
		t.limit = visit(e.item)
	case t.move.Along(e.axis) >= 0:
		e.children[0].along(t, visit)
		e.children[1].along(t, visit)
	default:
		e.children[1].along(t, visit)
		e.children[0].along(t, visit)
	}
}
