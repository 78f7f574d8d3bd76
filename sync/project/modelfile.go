package project

import (
	"cmp"
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// modelFile reads an .rbxm or .rbxmx file, whose one root takes the file's name.
func (l *loader) modelFile(file source) (*tree.Instance, error) {
	var holder *tree.Instance
	var problem error
	err := l.content(file.path, func(data []byte) { holder, problem = modelfile.Decoder{Warn: l.warn}.Decode(file.path, data) })
	err = cmp.Or(err, problem)
	if err != nil {
		return nil, err
	}
	if len(holder.Children) != 1 {
		return nil, &diag.Diagnostic{
			File:    file.path,
			Message: fmt.Sprintf("a model in a project needs one top-level instance, and this has %d", len(holder.Children)),
			Fix:     "In Studio, put its contents in one Folder or Model, and save that.",
		}
	}

	var all []*tree.Instance
	holder.Walk(func(path []*tree.Instance) bool {
		instance := path[len(path)-1]
		instance.Origin = tree.Origin{File: file.path, Format: file.format}
		all = append(all, instance)
		return true
	})
	linkModel(all)
	all[0].Name = file.name
	return all[0], nil
}

// linkModel is linkReferences for instances that also have a file's own
// references. Those win, since copying in Studio repeats an attribute.
func linkModel(all []*tree.Instance) {
	taken, renamed := map[string]bool{}, map[string]string{}
	for _, instance := range all {
		var stated tree.Instance
		stated.Attributes = instance.Attributes
		linkReferences(&stated)
		if stated.ID != "" && !taken[stated.ID] {
			taken[stated.ID] = true
			renamed[instance.ID] = stated.ID
			instance.ID = stated.ID
		}
		for name, ref := range stated.Properties {
			if own, _ := instance.Properties[name].(value.Ref); own.ID == "" {
				instance.SetProperty(name, ref)
			}
		}
	}
	delete(renamed, "")
	if len(renamed) == 0 {
		return
	}
	for _, instance := range all {
		for name, v := range instance.Properties {
			if ref, ok := v.(value.Ref); ok && renamed[ref.ID] != "" {
				instance.Properties[name] = value.Ref{ID: renamed[ref.ID]}
			}
		}
	}
}

// sizeLimit is higher for a model, which may be a whole map.
func sizeLimit(name string) int64 {
	if _, isModel := modelfile.FormatOf(name); isModel {
		return modelfile.MaxSize
	}
	return maxFileSize
}
