package live

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// references tracks the properties that point at instances, so that they can be set again when their
// target is replaced. Old entries stay in its maps, and are checked when they are read.
type references struct {
	targets    map[string]*link
	holders    map[string]set[*link]
	retargeted set[string]
}

// index adds l's file, which has just replaced old.
func (r references) index(l *link, old *tree.Instance) {
	if l.file == nil {
		return
	}
	if l.file.ID != "" {
		r.targets[l.file.ID] = l
	}
	if old != nil && old.ID != l.file.ID {
		r.retarget(old)
		r.retarget(l.file)
	}
	for _, v := range l.file.Properties {
		if ref, ok := v.(value.Ref); ok && ref.ID != "" {
			if r.holders[ref.ID] == nil {
				r.holders[ref.ID] = set[*link]{}
			}
			r.holders[ref.ID].add(l)
		}
	}
}

func (r references) retarget(file *tree.Instance) {
	if file != nil && file.ID != "" {
		r.retargeted.add(file.ID)
	}
}

func (r references) target(ref value.Ref) *link {
	if l := r.targets[ref.ID]; l != nil && l.file != nil && l.file.ID == ref.ID {
		return l
	}
	return nil
}

// affected returns the links that point at a replaced target, and clears the list of those targets.
func (r references) affected() (links []*link) {
	for id := range r.retargeted {
		for l := range r.holders[id] {
			if l.file != nil {
				links = append(links, l)
			}
		}
	}
	clear(r.retargeted)
	return links
}

func refKeys(file *tree.Instance) (keys []string) {
	for key, v := range file.Properties {
		if _, ok := v.(value.Ref); ok {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
