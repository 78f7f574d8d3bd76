package project

import (
	"cmp"
	"slices"
)

// OrderKey, in a folder's meta file, lists its files and folders in the order of their instances. Rojo ignores it.
const OrderKey = "childOrder"

// inOrder returns the parts of a folder's entries with those that are listed first. The rest stay in the order of their names.
func inOrder(parts []*part, entries listing, order []string) []*part {
	if len(order) == 0 {
		return parts
	}
	positions := map[string]int{}
	for i, name := range slices.Backward(order) {
		positions[name] = i - len(order) // below that of any entry which is not listed
	}
	ranks := map[*part]int{}
	for i, e := range entries {
		ranks[parts[i]] = positions[e.name]
	}
	return slices.SortedStableFunc(slices.Values(parts), func(a, b *part) int { return cmp.Compare(ranks[a], ranks[b]) })
}
