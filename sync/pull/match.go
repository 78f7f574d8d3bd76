package pull

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/sync/project"
)

// An item is one instance, as the files should give it.
type item struct {
	name, class string
	path        string         // as "ignoreTrees" writes it
	properties  map[string]any // canonical, and without references
	attributes  map[string]any
	tags        []string
	parent      *item
	children    []*item

	old    *tree.Instance   // what the files give now, or nil
	next   *tree.Instance   // what the place has, or nil
	gone   []*tree.Instance // the children of old that the place lacks
	frozen bool             // it must stay as old is

	// References, by property.
	isTarget         bool
	placeID          string
	pointers         map[string]pointer
	refs, formerRefs map[string]*item
	id, formerID     string // by which the files name it, if they do

	// These are set by arrange.
	placed bool
	at     tree.Origin
	naming project.Naming
	// Each of at.Projects has a node, and a naming.
	nodes   []object
	namings []project.Naming
	holder  *item // the root of the model file that it is in
	// One that moves to other files takes the style and comments of these along.
	formerFile, formerMeta string
	// isOrdered is true if its folder lists its children in order.
	isOrdered   bool
	needsFolder *bool // nil until it is known
}

func pathOf(names ...string) string { return strings.Join(names, "/") }

func (it *item) pathTo(child string) string {
	if it.parent == nil {
		return child
	}
	return pathOf(it.path, child)
}

func (it *item) String() string {
	if it.parent == nil {
		return it.name
	}
	return it.parent.nameOf(it.name)
}

// nameOf returns the full name of a child or a property.
func (it *item) nameOf(member string) string {
	if it.class == "DataModel" {
		return member
	}
	return it.String() + "." + member
}

// walk visits an item and its descendants, parents first.
func (it *item) walk(visit func(*item)) {
	visit(it)
	for _, child := range it.children {
		child.walk(visit)
	}
}

func (p *planner) newItem(parent *item, old, from *tree.Instance) *item {
	it := &item{name: from.Name, class: from.Class, parent: parent, old: old, properties: map[string]any{}}
	if old != nil {
		it.name = old.Name // a service or a root may have another in the place
	}
	if parent != nil {
		it.path = parent.pathTo(it.name)
	}
	p.items = append(p.items, it)
	return it
}

func (it *item) take(name string, v any, fromFiles bool) {
	if ref, isRef := v.(value.Ref); !isRef {
		it.properties[name] = v
	} else if ref.ID != "" {
		lazymap.Set(&it.pointers, name, pointer{ref.ID, fromFiles})
	}
}

// keep returns the item for an instance that stays as the files have it.
func (p *planner) keep(parent *item, old *tree.Instance) *item {
	it := p.newItem(parent, old, old)
	it.frozen = true
	it.attributes = old.Attributes
	it.tags = old.Tags
	for name, v := range modelfile.Canonical(old) {
		it.take(name, v, true)
	}
	for _, child := range old.Children {
		it.children = append(it.children, p.keep(it, child))
	}
	return it
}

// match returns the item for one of the place's instances. Old may be nil.
func (p *planner) match(parent *item, old, next *tree.Instance) *item {
	it := p.newItem(parent, old, next)
	it.next = next
	it.placeID = next.ID
	p.mergeSettings(it, next)
	p.keepUnsyncedEdit(it, next)
	if old == nil {
		old = &tree.Instance{}
	}

	counterparts := map[*tree.Instance]bool{}
	for i, match := range diff.Match(p.siblings(old), p.siblings(next)) {
		var was *tree.Instance
		if match != diff.None {
			was = old.Children[match]
		}
		child := next.Children[i]
		if p.ignoresTree(it.pathTo(child.Name)) || p.isCamera(next, child) {
			continue
		}
		if was == nil && p.absent[it.pathTo(child.Name)] {
			p.warn(it.nameOf(child.Name), `left out, because its "$path" does not exist and is not one that a pull creates`, "Install or build it, or create that path.")
			continue
		}
		if was == nil && it.old != nil && p.isAsSynced(it.pathTo(child.Name), child) && old.Child(child.Name) == nil {
			p.warn(it.nameOf(child.Name), causeUnsynced, fixUnsynced)
			continue
		}
		counterparts[was] = true
		it.children = append(it.children, p.match(it, was, child))
	}
	for _, was := range old.Children {
		switch {
		case counterparts[was]:
		case p.ignoresTree(it.pathTo(was.Name)), p.isCamera(old, was), it.class == "DataModel" && api.IsEngineMade(was.Class):
			it.children = append(it.children, p.keep(it, was))
		case isNode(old, was):
			it.children = append(it.children, p.keep(it, was))
			p.warn(it.nameOf(was.Name), "not in the place, but a project file describes it, so it stays", "Remove its node from the project file.")
		case p.Synced != nil && !p.isAsSynced(it.pathTo(was.Name), was):
			it.children = append(it.children, p.keep(it, was))
			p.warn(it.nameOf(was.Name), causeUnsynced, fixUnsynced)
		default:
			it.gone = append(it.gone, was)
		}
	}
	return it
}

// isNode reports whether a child is a key of its parent's node in a project file.
func isNode(parent, child *tree.Instance) bool {
	projects := child.Origin.Projects
	return len(projects) > 0 && slices.Contains(parent.Origin.Projects, projects[len(projects)-1])
}

// ignoresTree takes each entry as a prefix, as Rojo does.
func (p *planner) ignoresTree(path string) bool {
	return slices.ContainsFunc(p.rules.IgnoreTrees, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

// isCamera knows Studio's own view, which moves all the time.
func (p *planner) isCamera(parent, child *tree.Instance) bool {
	if p.rules.SyncCurrentCamera || parent.Class != "Workspace" || child.Class != "Camera" {
		return false
	}
	current, _ := parent.Properties["CurrentCamera"].(value.Ref)
	return current.ID == child.ID && child.ID != "" || current.ID == "" && child.Name == "Camera"
}

// mergeSettings takes each setting from the place, or from the files if the place cannot give it.
func (p *planner) mergeSettings(it *item, next *tree.Instance) {
	class, old := p.class(it.class), it.old
	if !it.keepsClass() {
		old = &tree.Instance{}
	}
	for name, v := range modelfile.Canonical(next) {
		if property := class.property(name); !property.ignored && !property.identity {
			it.take(name, v, false)
		}
	}
	for name, v := range modelfile.Canonical(old) {
		if _, isSet := it.properties[name]; !isSet && it.pointers[name].id == "" && !class.property(name).absenceIsDefault {
			it.take(name, v, true)
		}
	}

	it.tags = next.Tags
	it.attributes = maps.Clone(next.Attributes)
	maps.DeleteFunc(it.attributes, func(name string, _ any) bool { return isSyncMark(name) })
	if class.ignores["Tags"] {
		it.tags = old.Tags
	}
	if class.ignores["Attributes"] {
		it.attributes = maps.Clone(old.Attributes)
	}
}

func (it *item) keepsClass() bool { return it.old != nil && it.old.Class == it.class }

// isSyncMark knows the attributes in which our plugin and Rojo's keep their own state.
func isSyncMark(attribute string) bool {
	return strings.HasPrefix(attribute, "rbxls_") || strings.HasPrefix(attribute, "__Rojo_")
}

// keyOf is what a child is matched by: a service may have been renamed.
func keyOf(parent, child *tree.Instance) string {
	if parent.Class == "DataModel" && api.IsEngineMade(child.Class) {
		return child.Class
	}
	return child.Name
}

func (p *planner) siblings(parent *tree.Instance) diff.Siblings {
	return diff.Siblings{
		Len:  len(parent.Children),
		Name: func(i int) string { return keyOf(parent, parent.Children[i]) },
		Traits: func(i int) diff.Traits {
			return diff.Traits{Class: parent.Children[i].Class, Content: p.digest(parent.Children[i])}
		},
	}
}

// digest distinguishes siblings with the same name by their content, so that each keeps its own file.
func (p *planner) digest(instance *tree.Instance) string {
	if digest, known := p.digests[instance]; known {
		return digest
	}
	class, facts := p.class(instance.Class), slices.Clone(instance.Tags)
	for name, v := range modelfile.Canonical(instance) {
		property := class.property(name)
		if _, isRef := v.(value.Ref); !isRef && property.absenceIsDefault && !property.same(v, nil) {
			facts = append(facts, fmt.Sprint(name, "=", property.plain(v)))
		}
	}
	for name, v := range instance.Attributes {
		if name != project.IDAttribute && !strings.HasPrefix(name, project.TargetAttribute) {
			facts = append(facts, fmt.Sprint(diff.AttributeMark, name, "=", plain(v)))
		}
	}
	for _, child := range instance.Children {
		facts = append(facts, child.Name+child.Class+p.digest(child))
	}
	slices.Sort(facts)
	p.digests[instance] = diff.Digest(strings.Join(facts, "\n"))
	return p.digests[instance]
}
