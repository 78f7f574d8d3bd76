package project

import (
	"reflect"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// share returns the old instance if the fresh one equals it. With deep, which
// is for a tree from one file, equal descendants are swapped for the old ones first.
func share(old, fresh *tree.Instance, deep bool) *tree.Instance {
	if old == nil || fresh == nil {
		return fresh
	}
	if deep && len(fresh.Children) > 0 {
		byName := map[string][]*tree.Instance{}
		for _, child := range old.Children {
			byName[child.Name] = append(byName[child.Name], child)
		}
		for i, child := range fresh.Children {
			if sameName := byName[child.Name]; len(sameName) > 0 {
				fresh.Children[i] = share(sameName[0], child, true)
				byName[child.Name] = sameName[1:]
			}
		}
	}
	if !slices.Equal(old.Children, fresh.Children) {
		return fresh
	}
	a, b := *old, *fresh
	a.Children, b.Children = nil, nil
	if reflect.DeepEqual(a, b) {
		return old
	}
	return fresh
}
