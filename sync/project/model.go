package project

import (
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// jsonModel fills in the root of a .model.json file. A blank file makes no instance.
func (l *loader) jsonModel(root *tree.Instance, text string) (*tree.Instance, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	v, err := l.parseJSON(root.Origin.File, text)
	if err != nil {
		return nil, err
	}
	fields := v.object()
	if name, ok := fields.get("name", "Name"); ok && name.string() != root.Name {
		name.warn("Remove it, and rename the file if need be.", "the name of a model's root comes from its file, so %q has no effect", name.key)
	}
	describeModel(root, fields)
	return root, v.doc.err
}

func describeModel(instance *tree.Instance, fields *jsonObject) {
	fields.get("$schema")
	instance.Class = className(fields.require("className", "ClassName"))
	optional(fields, "id", &instance.ID, jsonValue.string)
	if properties, ok := fields.get("properties", "Properties"); ok {
		setProperties(instance, properties)
	}
	if attributes, ok := fields.get("attributes"); ok {
		setAttributes(instance, attributes)
	}
	if children, ok := fields.get("children", "Children"); ok {
		instance.Children = each(children, func(v jsonValue) *tree.Instance {
			child, fields := &tree.Instance{Origin: instance.Origin}, v.object()
			name, named := fields.get("name", "Name")
			describeModel(child, fields)
			child.Name = child.Class
			if named {
				child.Name = name.string()
			}
			return child
		})
	}
	fields.warnOfOthers()
}
