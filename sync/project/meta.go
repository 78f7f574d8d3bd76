package project

import (
	"path"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

var metaSuffixes = [...]string{".meta.json", ".meta.jsonc"}

// applyMetaFiles applies dir's NAME.meta.json and then NAME.meta.jsonc, where they exist.
// For a folder it returns the order that they give its entries.
func (l *loader) applyMetaFiles(instance *tree.Instance, dir, name string, hasFile func(string) bool) (order []string, _ error) {
	for _, suffix := range metaSuffixes {
		if !hasFile(name + suffix) {
			continue
		}
		file := path.Join(dir, name+suffix)
		root, err := l.readJSON(file)
		if err != nil {
			return nil, err
		}
		fields := root.object()
		fields.get("$schema")
		if instance.Origin.Dir != "" {
			if class, ok := fields.get("className"); ok {
				if instance.Class != "Folder" {
					class.fail(`Remove "className", or the init file.`, `"className" is for a plain folder, and this one is already a %s`, instance.Class)
				}
				instance.Class = className(class)
			}
			optionalList(fields, OrderKey, &order, jsonValue.string)
		}
		applyOverrides(instance, fields, "")
		fields.warnOfOthers()
		if root.doc.err != nil {
			return nil, root.doc.err
		}
		instance.Origin.Meta = append(instance.Origin.Meta, file)
	}
	return order, nil
}

// changedMetaStems returns the names whose meta files were created or removed since a folder was last read.
func (l *loader) changedMetaStems(dir string) map[string]bool {
	if l.before == nil {
		return nil
	}
	stems := map[string]bool{}
	for _, name := range l.changes.entries[dir] {
		if stem, isMeta := MetaStem(name); isMeta {
			stems[stem] = true
		}
	}
	return stems
}

// applyOverrides applies the keys that meta files share with a project's nodes, where they start with "$".
func applyOverrides(instance *tree.Instance, fields *jsonObject, prefix string) {
	optional(fields, prefix+"id", &instance.ID, jsonValue.string)
	if properties, ok := fields.get(prefix + "properties"); ok {
		setProperties(instance, properties)
	}
	if attributes, ok := fields.get(prefix + "attributes"); ok {
		setAttributes(instance, attributes)
	}
	optional(fields, prefix+"ignoreUnknownInstances", &instance.KeepsUnknownChildren, jsonValue.bool)
}
