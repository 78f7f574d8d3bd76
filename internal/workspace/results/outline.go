package results

import (
	"slices"

	"github.com/rbxls/rbxls/testing/run"
)

// outlineIndex finds tests in one file's outline without searching all of it.
type outlineIndex struct {
	root     *run.Outline
	children map[childKey][]int // positions in the parent's Children
}

// childKey has a line for a child whose name is computed, and otherwise the child's id without its file.
type childKey struct {
	parent *run.Outline
	id     string
	line   int
}

// indexOutline returns nil for nil.
func indexOutline(root *run.Outline) *outlineIndex {
	if root == nil {
		return nil
	}
	index := &outlineIndex{root, map[childKey][]int{}}
	Walk(root, func(parent *run.Outline) {
		for at, child := range parent.Children {
			if !child.Source.Dynamic {
				_, id := run.SplitID(child.ID)
				index.children[childKey{parent: parent, id: id}] = []int{at}
				continue
			}
			for line := child.Source.Range.Start.Line; line <= child.Source.Range.End.Line; line++ {
				key := childKey{parent: parent, line: int(line)}
				index.children[key] = append(index.children[key], at)
			}
		}
	})
	return index
}

// pathTo returns the nodes from the file down to a test, or nil if the test is gone.
// A test whose name is computed is found by its line.
func (x *outlineIndex) pathTo(id string, line int) []*run.Outline {
	if x == nil {
		return nil
	}
	_, id = run.SplitID(id)
	return x.pathFrom(x.root, id, line)
}

func (x *outlineIndex) pathFrom(node *run.Outline, id string, line int) []*run.Outline {
	candidates := slices.Clone(x.children[childKey{parent: node, line: line}])
	for _, outer := range run.Enclosing(id) {
		candidates = append(candidates, x.children[childKey{parent: node, id: outer}]...)
	}
	slices.Sort(candidates)
	for _, at := range candidates {
		if below := x.pathFrom(node.Children[at], id, line); below != nil {
			return append([]*run.Outline{node}, below...)
		}
	}
	_, own := run.SplitID(node.ID)
	if run.Contains(id, own) || node.Source != nil && node.Source.Dynamic {
		return []*run.Outline{node}
	}
	return nil
}

// Walk visits an outline's nodes, parents first.
func Walk(node *run.Outline, visit func(*run.Outline)) {
	visit(node)
	for _, child := range node.Children {
		Walk(child, visit)
	}
}
