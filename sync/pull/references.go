package pull

import (
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/sync/project"
)

// A pointer is a reference by its target's ID in the place, or in the files.
type pointer struct {
	id        string
	fromFiles bool
}

// resolveReferences turns IDs into items, before arrange clears any item's old instance.
func (p *planner) resolveReferences(old *tree.Instance) {
	p.filesIDs = map[string]bool{old.ID: true}
	old.Walk(func(path []*tree.Instance) bool {
		p.filesIDs[path[len(path)-1].ID] = true
		return true
	})
	inPlace, inFiles := map[string]*item{}, map[string][]*item{}
	for _, it := range p.items {
		inPlace[it.placeID] = it
		if it.old != nil && it.old.ID != "" {
			inFiles[it.old.ID] = append(inFiles[it.old.ID], it)
			it.formerID = statedID(it.old)
		}
	}
	for _, it := range p.items {
		for name, pointer := range it.pointers {
			target := inPlace[pointer.id]
			if pointer.fromFiles {
				target = nearest(it, inFiles[pointer.id])
			}
			if target != nil {
				lazymap.Set(&it.refs, name, target)
				target.isTarget = true
			}
		}
		if it.old == nil {
			continue
		}
		for name, v := range it.old.Properties {
			if ref, isRef := v.(value.Ref); isRef && ref.ID != "" {
				lazymap.Set(&it.formerRefs, name, nearest(it, inFiles[ref.ID]))
			}
		}
	}
}

// nearest chooses among instances with one ID, as a model that is mounted twice has them.
func nearest(from *item, targets []*item) *item {
	for above := from; above != nil && len(targets) > 1; above = above.parent {
		for _, target := range targets {
			for step := target; step != nil; step = step.parent {
				if step == above {
					return target
				}
			}
		}
	}
	if len(targets) == 0 {
		return nil
	}
	return targets[0]
}

func attributeText(attributes map[string]any, name string) string {
	text, _ := plain(attributes[name]).(string)
	return text
}

// statedID leaves out the IDs that were made up in reading a model file.
func statedID(instance *tree.Instance) string {
	if file := instance.Origin.File; file != "" && strings.HasPrefix(instance.ID, file+"#") {
		return ""
	}
	return instance.ID
}

// sharesModel reports whether a file can hold a reference without naming its target.
func sharesModel(a, b *item) bool {
	return a.holder != nil && a.holder == b.holder && isBinaryModel(a.holder.at.Format)
}

// link states, in Rojo's attributes, each reference that its file cannot hold.
func (p *planner) link() {
	if p.rules.IgnoreReferents {
		return
	}
	// The first to have an ID keeps it, and those that the files name so come first.
	owners := map[string]*item{}
	for _, it := range p.items {
		if it.placed && it.formerID != "" && owners[it.formerID] == nil {
			owners[it.formerID] = it
		}
	}
	for _, it := range p.items {
		if id := attributeText(it.attributes, project.IDAttribute); it.placed && owners[id] == nil {
			owners[id] = it
		}
	}
	for _, it := range p.items {
		if it.placed && !it.frozen {
			p.pointFrom(it, owners)
		}
	}
	// Copying in Studio repeats an ID, which would draw the references to the original.
	for _, it := range p.items {
		if id := attributeText(it.attributes, project.IDAttribute); it.id == "" && !it.frozen && owners[id] != nil && owners[id].id != "" && !isSameSource(it, owners[id]) {
			delete(it.attributes, project.IDAttribute)
		}
	}
}

// isSameSource reports whether two items are one instance of a file that is mounted twice.
func isSameSource(a, b *item) bool {
	if a.old == nil || b.old == nil || a.formerID != b.formerID {
		return false
	}
	return a.old.Origin.File == b.old.Origin.File && a.old.Origin.Dir == b.old.Origin.Dir &&
		a.old.Origin.File+a.old.Origin.Dir != "" && (a.holder == nil || a.holder != b.holder)
}

func (p *planner) pointFrom(it *item, owners map[string]*item) {
	var before map[string]any
	if it.old != nil {
		before = it.old.Attributes
	}
	// In the place these attributes are only copies: the properties are the truth.
	maps.DeleteFunc(it.attributes, func(name string, _ any) bool { return strings.HasPrefix(name, project.TargetAttribute) })
	for name, id := range before {
		// A target that the files never had could not reach the place.
		if property, points := strings.CutPrefix(name, project.TargetAttribute); points && !p.filesIDs[attributeText(before, name)] && it.refs[property] == nil {
			lazymap.Set(&it.attributes, name, id)
		}
	}
	for _, property := range slices.Sorted(maps.Keys(it.refs)) {
		target, attribute := it.refs[property], project.TargetAttribute+property
		if sharesModel(it, target) && before[attribute] == nil {
			continue
		}
		if id := p.identify(target, owners); id != "" {
			lazymap.Set(&it.attributes, attribute, any(id))
		} else {
			p.warn(it.nameOf(property), "left empty, because the files cannot name what it points at", "Pull its target too, or set it from a script.")
		}
	}
}

// identify returns the ID that the files will give a target, or "" if they cannot give one.
func (p *planner) identify(it *item, owners map[string]*item) string {
	owns := func(id string) bool {
		return id != "" && owners[id] != nil && (owners[id] == it || isSameSource(it, owners[id]))
	}
	inPlace := attributeText(it.attributes, project.IDAttribute)
	switch {
	case it.id != "" || !it.placed:
		return it.id
	case it.frozen || !p.mayEdit(it):
		if it.old != nil && owns(it.formerID) {
			it.id = it.formerID
		}
		return it.id
	case owns(inPlace):
		it.id = inPlace
	case owns(it.formerID):
		it.id = it.formerID
	default:
		it.id = diff.Digest(it.class + it.path)
		for owners[it.id] != nil {
			it.id = diff.Digest(it.id)
		}
		owners[it.id] = it
	}
	if byKey := it.old != nil && it.old.Attributes[project.IDAttribute] == nil && it.id == it.formerID && inPlace == ""; !byKey {
		lazymap.Set(&it.attributes, project.IDAttribute, any(it.id))
	}
	return it.id
}

// mayEdit reports whether the file for an item's attributes can be written.
func (p *planner) mayEdit(it *item) bool {
	file := metaFile(it.at, it.name)
	if it.holder != nil {
		file = it.holder.at.File
	} else if len(it.nodes) > 0 {
		file = it.at.Projects[0]
	}
	return !p.ignores(file) && p.guard.CheckAhead(file, false) == nil
}
