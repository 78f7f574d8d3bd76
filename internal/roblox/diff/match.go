// Package diff compares instances one level at a time: which siblings of two
// lists are the same instance, and which settings of an instance differ.
//
// It never descends. Snapshots share what did not change, so a caller that
// stops at equal pointers pays for the change and not for the tree.
package diff

// Siblings describes the children of one instance.
type Siblings struct {
	Len  int
	Name func(i int) string
	// Traits is asked only about siblings that share a name.
	Traits func(i int) Traits
}

// Traits tell siblings of one name apart.
type Traits struct {
	Class   string
	File    string
	Content string // a digest
}

// None marks a sibling that has no counterpart.
const None = -1

// matchLevels are tried in order. Each blanks the traits that may differ.
var matchLevels = []func(Traits) Traits{
	func(t Traits) Traits { return t },
	func(t Traits) Traits { return Traits{Class: t.Class, File: t.File} },
	func(t Traits) Traits { return Traits{Class: t.Class, Content: t.Content} },
	func(t Traits) Traits { return Traits{Class: t.Class} },
	func(Traits) Traits { return Traits{} },
}

// Match returns, for each of after, the index of its counterpart in before, or
// None. Counterparts have the same name. If several share a name, the most similar are paired, in order.
func Match(before, after Siblings) []int {
	matches := make([]int, after.Len)
	if sameDistinctNames(before, after) {
		for i := range matches {
			matches[i] = i
		}
		return matches
	}
	olds := byName(before)
	for name, news := range byName(after) {
		for _, i := range news {
			matches[i] = None
		}
		if old := olds[name]; len(old) == 1 && len(news) == 1 {
			matches[news[0]] = old[0]
		} else if len(old) > 0 {
			matchSameName(traitsOf(before, old), traitsOf(after, news), matches)
		}
	}
	return matches
}

// sameDistinctNames spots the usual case with no allocation: a folder's files come in order.
func sameDistinctNames(before, after Siblings) bool {
	if before.Len != after.Len {
		return false
	}
	for i := range after.Len {
		if before.Name(i) != after.Name(i) || i > 0 && after.Name(i-1) >= after.Name(i) {
			return false
		}
	}
	return true
}

func byName(siblings Siblings) map[string][]int {
	groups := make(map[string][]int, siblings.Len)
	for i := range siblings.Len {
		name := siblings.Name(i)
		groups[name] = append(groups[name], i)
	}
	return groups
}

type candidate struct {
	index int
	Traits
}

func traitsOf(siblings Siblings, indexes []int) []candidate {
	group := make([]candidate, len(indexes))
	for i, index := range indexes {
		group[i] = candidate{index, siblings.Traits(index)}
	}
	return group
}

func matchSameName(olds, news []candidate, matches []int) {
	taken := map[int]bool{}
	for _, level := range matchLevels {
		free := map[Traits][]int{}
		for _, old := range olds {
			if key := level(old.Traits); !taken[old.index] {
				free[key] = append(free[key], old.index)
			}
		}
		for _, next := range news {
			if key := level(next.Traits); matches[next.index] == None && len(free[key]) > 0 {
				matches[next.index] = free[key][0]
				taken[free[key][0]] = true
				free[key] = free[key][1:]
			}
		}
	}
}
