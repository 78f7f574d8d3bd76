package pull

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/sync/project"
)

const metaSuffix = ".meta.json"

// A description is the JSON objects that give an item its settings. Each
// overrides those before it: a model's own, then meta files, then project nodes.
type description struct {
	*planner
	item   *item
	layers []layer
	home   int // the layer for what none states yet, or -1 in a binary model
}

type layer struct {
	object
	prefix string // of its keys
	meta   string // its file, if that is a meta file
}

func (l layer) propertyKeys() []string {
	return []string{l.prefix + "properties", l.prefix + "Properties"}
}

func (l layer) properties() object { return l.find(l.propertyKeys()...) }

// metaFile returns the meta file that an instance of this name has, or would have.
func metaFile(origin tree.Origin, name string) string {
	switch {
	case len(origin.Meta) > 0:
		return origin.Meta[len(origin.Meta)-1]
	case origin.Dir != "":
		return path.Join(origin.Dir, "init"+metaSuffix)
	}
	return path.Join(path.Dir(origin.File), name+metaSuffix)
}

// description starts from nothing for an item that is new to its files, but for comments and the like.
func (p *planner) description(it *item, isNew bool) description {
	d := description{planner: p, item: it, home: -1}
	switch format := it.at.Format; {
	case isBinaryModel(format):
	case format == "jsonModel":
		if isNew {
			p.documents[it.at.File] = newDocument()
			p.document(it.at.File).top().set("className", quote(it.class))
		}
		d.layers = []layer{{object: p.document(it.at.File).top()}}
		d.home = 0
	default:
		d.addMetas(isNew)
	}
	// A meta file is read before a node gives the folder its class, and so knows only a Folder's properties.
	if len(it.nodes) > 0 && !isBinaryModel(it.at.Format) && (d.home < 0 || it.at.File == "" && !d.layers[d.home].has("className")) {
		d.home = len(d.layers)
	}
	for _, node := range it.nodes {
		d.layers = append(d.layers, layer{object: node, prefix: "$"})
	}
	for _, l := range d.layers {
		if isNew {
			l.remove(append(l.propertyKeys(), l.prefix+"attributes")...)
		}
	}
	return d
}

func (d *description) addMetas(isNew bool) {
	it, files := d.item, d.item.at.Meta
	needsClass := isNew && it.at.File == "" && it.class != "Folder"
	if file := metaFile(it.at, it.name); len(files) == 0 && (len(it.nodes) == 0 || needsClass) {
		files = []string{file}
		if it.formerMeta != "" {
			d.documents[file] = d.readDocument(it.formerMeta)
			d.documents[file].edited = true
		} else if d.documents[file] == nil {
			d.documents[file] = newDocument()
		}
	}
	for _, file := range files {
		d.layers, d.home = append(d.layers, layer{object: d.document(file).top(), meta: file}), len(d.layers)
		if isNew {
			d.layers[d.home].remove("className")
		}
		if it.at.Dir == "" {
			d.layers[d.home].remove(project.OrderKey)
		}
	}
	if needsClass {
		d.layers[d.home].set("className", quote(it.class))
	}
}

// finish removes the meta files that are now empty.
func (d description) finish() {
	for _, l := range d.layers {
		if l.meta == "" || !l.doc.edited {
			continue
		}
		if len(l.Members) > 0 || strings.Contains(l.doc.text(), "/") {
			d.fill(path.Dir(l.meta))
			continue
		}
		l.doc.edited = false
		if d.isFile(l.meta) && d.allows(l.meta, false) {
			d.remove(l.meta)
		}
	}
}

// update edits the layers, and returns what is left for a binary model to hold.
func (d description) update(changed difference) (rest difference) {
	for _, name := range d.withSharedKeys(changed.properties) {
		if !d.updateProperty(name) {
			rest.properties = append(rest.properties, name)
		}
	}
	if changed.tags {
		var v any
		if len(d.item.tags) > 0 {
			v = value.Tags(d.item.tags)
		}
		rest.tags = !d.state("Tags", "Tags", v) || v == nil
	}
	if len(changed.attributes) > 0 && !d.updateAttributes(changed.attributes) {
		rest.attributes = changed.attributes
	}
	return rest
}

// propertiesSetBy returns the canonical properties that a key sets, as Position sets CFrame.
func (d description) propertiesSetBy(key string) []string {
	member := d.class(d.item.class).Property(key)
	if member == nil || !d.item.keepsClass() || d.item.old.Properties[member.Name] == nil {
		if member != nil {
			key = member.Name
		}
		return []string{key}
	}
	alone := &tree.Instance{Class: d.item.class, Properties: map[string]any{member.Name: d.item.old.Properties[member.Name]}}
	return slices.Sorted(maps.Keys(modelfile.Canonical(alone)))
}

// withSharedKeys adds the properties that share a key with a changed one, since that key will go.
func (d description) withSharedKeys(names []string) []string {
	for _, l := range d.layers {
		for _, key := range l.properties().keys() {
			if all := d.propertiesSetBy(key); slices.ContainsFunc(all, func(name string) bool { return slices.Contains(names, name) }) {
				names = slices.Concat(names, all)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// layerSetting returns the last layer that sets a property, or -1.
func (d description) layerSetting(name string) int {
	for i, l := range slices.Backward(d.layers) {
		if slices.ContainsFunc(l.properties().keys(), func(key string) bool { return slices.Contains(d.propertiesSetBy(key), name) }) {
			return i
		}
	}
	return -1
}

func (d description) updateProperty(name string) bool {
	class := d.class(d.item.class)
	property, v := class.property(name), d.item.properties[name]
	if d.home >= 0 && !d.rules.SyncUnscriptable && (property.member == nil || property.member.NotScriptable) {
		return true
	}
	var implied any
	if blank := d.item.naming.Blank(d.item.at.Format); blank != nil {
		implied = blank.Properties[name]
	}
	switch {
	case d.home >= 0 && property.same(v, implied) && (name != contentKey(d.item.class) || d.item.at.Format == "jsonModel" || d.item.at.File == ""):
		v = nil
	case v == nil:
		v = property.standard
	}
	key := name
	// Every version of Roblox and of Rojo knows an asset's older name.
	if content, isContent := v.(value.Content); isContent {
		for _, member := range class.Members() {
			if member.Successor == name && member.AliasOf == "" && member.Type.Kind == api.String {
				key, v = member.Name, content.URI
			}
		}
	}
	return d.state(name, key, v)
}

// state makes one layer give a property a value under a key, or none for nil.
func (d description) state(name, key string, v any) bool {
	at := d.layerSetting(name)
	if at < 0 {
		at = d.home
		if at < 0 {
			return false
		}
	}
	text, ok := propertyJSON(d.class(d.item.class).Property(key), v)
	if tags, isTags := v.(value.Tags); isTags && name == "Tags" {
		text = listOf(tags, quote)
	}
	if v != nil && !ok {
		d.warnOfValue(name)
		return true
	}
	for i, l := range d.layers {
		// The layers before may have other users, and are overridden anyway.
		if i < at && v != nil {
			continue
		}
		for _, old := range l.properties().keys() {
			if slices.Contains(d.propertiesSetBy(old), name) && (old != key || v == nil) {
				l.properties().remove(old)
			}
		}
		if i == at && v != nil {
			l.object.object(l.propertyKeys()...).set(key, text)
		}
		if l.doc.edited {
			l.prune(l.propertyKeys()...)
		}
	}
	return true
}

func (d description) warnOfValue(name string) {
	d.warn(d.item.nameOf(name), "left out, because JSON cannot hold its value", "Set it from a script, or put the instance in a Model.")
}

// updateAttributes edits the last layer that has any, since it replaces those before it.
func (d description) updateAttributes(names []string) bool {
	at, it := d.home, d.item
	for i, l := range d.layers {
		if l.properties().has("Attributes") || len(l.find(l.prefix+"attributes").keys()) > 0 {
			at = i
		}
	}
	if at < 0 {
		return false
	}
	l, key := d.layers[at], d.layers[at].prefix+"attributes"
	if l.properties().has("Attributes") {
		l.properties().remove("Attributes")
		l.prune(l.propertyKeys()...)
		names = slices.Concat(names, slices.Sorted(maps.Keys(it.attributes)))
	}
	for _, name := range names {
		if v := it.attributes[name]; v == nil || isRobloxs(name) {
			l.find(key).remove(name)
		} else if text, ok := attributeJSON(v); ok && utf8.ValidString(name) {
			l.object.object(key).set(name, text)
		} else {
			d.warnOfValue(name)
		}
	}
	if len(l.find(key).keys()) > 0 {
		return true
	}
	l.prune(key)
	for _, before := range d.layers[:at] {
		before.remove(before.prefix + "attributes")
		before.properties().remove("Attributes")
	}
	return false
}
