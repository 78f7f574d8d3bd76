package simtarget

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// edits is what code has changed in edit. Studio keeps that in its open place. Here each
// call reads the files again, so the changes are kept apart and laid over them.
type edits struct {
	mu      sync.Mutex
	patches []*patch
}

// childKey tells siblings apart.
type childKey struct {
	name, class string
	nth         int
}

// patch is how one instance and its descendants changed.
type patch struct {
	// isFixture is set for what the engine made, such as a service that the project does not list.
	isFixture              bool
	id                     string // if a reference points at it
	properties, attributes map[string]change
	tags                   *[]string
	removed                map[childKey]bool
	changed                []childPatch
	added                  []*tree.Instance
}

type childPatch struct {
	childKey
	*patch
}

// change holds only while the files still give what they gave before it. A nil is no value.
type change struct{ inFiles, to any }

// over returns a place with the edits made.
func (e *edits) over(place *tree.Instance) *tree.Instance {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, p := range e.patches {
		ids := map[string]string{}
		place = p.apply(place, ids).WithReferences(ids)
	}
	return place
}

// eval runs code in edit, and keeps what it changes if asked to.
func (e *edits) eval(ctx context.Context, code sim.Code, options sim.PlayOptions, keep bool) (string, error) {
	var world *engine.World
	opened := options.Opened
	options.Opened = func(w *engine.World) {
		opened(w)
		world = w
	}
	reply, err := sim.EvalInEdit(ctx, code, options)
	if err != nil || !keep || !world.Sides()[0].CanCapture() {
		return reply, err
	}
	options.Opened = opened
	untouched := sim.OpenSide(sim.NewWorld(options.Options), engine.Edit, options.Place)
	e.mu.Lock()
	defer e.mu.Unlock()
	prefix := fmt.Sprint("edit", len(e.patches))
	if p := diff(options.Place, saved(untouched, prefix), saved(world.Sides()[0], prefix)); p != nil {
		e.patches = append(e.patches, p)
	}
	return reply, nil
}

// saved returns a side's place. Each ID is made from its instance's path, so that references can be compared.
func saved(side *engine.Side, prefix string) *tree.Instance {
	game := &tree.Instance{Class: "DataModel", Children: engine.Save(side.Game.Children()...)}
	ids := map[string]string{}
	var name func(parent *tree.Instance, path []childKey)
	name = func(parent *tree.Instance, path []childKey) {
		if parent.ID != "" {
			ids[parent.ID] = fmt.Sprint(prefix, path)
			parent.ID = ids[parent.ID]
		}
		for at, key := range keysOf(parent) {
			name(parent.Children[at], append(path, key))
		}
	}
	name(game, nil)
	return game.WithReferences(ids)
}

func keysOf(parent *tree.Instance) []childKey {
	keys := make([]childKey, len(parent.Children))
	counts := map[childKey]int{}
	for at, child := range parent.Children {
		first := childKey{name: child.Name, class: child.Class}
		keys[at] = childKey{child.Name, child.Class, counts[first]}
		counts[first]++
	}
	return keys
}

func childrenOf(parent *tree.Instance) map[childKey]*tree.Instance {
	children := map[childKey]*tree.Instance{}
	for at, key := range keysOf(parent) {
		children[key] = parent.Children[at]
	}
	return children
}

// diff returns nil if nothing changed. inFiles is nil for what the engine made.
func diff(inFiles, before, after *tree.Instance) *patch {
	p := &patch{isFixture: inFiles == nil, id: after.ID}
	inFiles = cmp.Or(inFiles, &tree.Instance{})
	p.properties = changesOf(inFiles.Properties, before.Properties, after.Properties)
	p.attributes = changesOf(inFiles.Attributes, before.Attributes, after.Attributes)
	if !slices.Equal(before.Tags, after.Tags) {
		p.tags = &after.Tags
	}
	own, old := childrenOf(inFiles), childrenOf(before)
	for at, key := range keysOf(after) {
		child := after.Children[at]
		if old[key] == nil && own[key] == nil {
			p.added = append(p.added, child)
		} else if below := diff(own[key], cmp.Or(old[key], child), child); below != nil {
			p.changed = append(p.changed, childPatch{key, below})
		}
		delete(old, key)
	}
	for key := range old {
		lazymap.Set(&p.removed, key, true)
	}
	if p.id == "" && p.tags == nil && len(p.properties)+len(p.attributes)+len(p.removed)+len(p.changed)+len(p.added) == 0 {
		return nil
	}
	return p
}

// changesOf also replaces what the engine turns into another property, such as Position, which would undo a new CFrame.
func changesOf(inFiles, before, after map[string]any) map[string]change {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	changes := map[string]change{}
	for _, values := range [...]map[string]any{inFiles, before, after} {
		for name := range values {
			if (inFiles[name] == nil) != (after[name] == nil) || !reflect.DeepEqual(before[name], after[name]) {
				changes[name] = change{inFiles[name], after[name]}
			}
		}
	}
	return changes
}

func changed(values map[string]any, changes map[string]change) map[string]any {
	if len(changes) == 0 {
		return values
	}
	result := maps.Clone(values)
	for name, c := range changes {
		switch {
		case !reflect.DeepEqual(values[name], c.inFiles):
		case c.to == nil:
			delete(result, name)
		default:
			lazymap.Set(&result, name, c.to)
		}
	}
	return result
}

// apply notes in ids each of the patch's IDs whose instance has another.
func (p *patch) apply(instance *tree.Instance, ids map[string]string) *tree.Instance {
	result := *instance
	result.Properties = changed(instance.Properties, p.properties)
	result.Attributes = changed(instance.Attributes, p.attributes)
	result.Tags = *cmp.Or(p.tags, &instance.Tags)
	result.ID = cmp.Or(instance.ID, p.id)
	if p.id != "" {
		ids[p.id] = result.ID
	}
	result.Children = nil
	places := map[childKey]int{}
	for at, key := range keysOf(instance) {
		if !p.removed[key] {
			places[key] = len(result.Children)
			result.Children = append(result.Children, instance.Children[at])
		}
	}
	for _, child := range p.changed {
		if at, found := places[child.childKey]; found {
			result.Children[at] = child.apply(result.Children[at], ids)
		} else if child.isFixture {
			result.Children = append(result.Children, child.apply(&tree.Instance{Name: child.name, Class: child.class}, ids))
		}
	}
	result.Children = append(result.Children, p.added...)
	return &result
}
