package pull

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// write plans the changes to the files of an item and of all below it.
func (p *planner) write(it *item) {
	if !it.placed || it.frozen {
		return
	}
	if it.holder == nil || it.holder == it {
		p.writeOwn(it)
	}
	for _, child := range it.children {
		p.write(child)
	}
	if it.isOrdered {
		p.writeOrder(it)
	}
	if it.at.Dir != "" {
		p.keepFolder(it.at.Dir)
	}
}

func (p *planner) writeOwn(it *item) {
	was, isNew := it.old, !it.keepsClass()
	if isNew {
		was = cmp.Or(it.naming.Blank(it.at.Format), &tree.Instance{})
	}
	changed := p.compare(it, was)
	_, isInitialFile := p.initialFiles[it.at.File]
	inModel := slices.ContainsFunc(it.children, func(child *item) bool { return child.holder == it }) || len(it.gone) > 0
	if changed.isEmpty() && !isNew && !isInitialFile && !inModel && len(it.refs)+len(it.formerRefs) == 0 {
		return
	}

	d := p.description(it, isNew)
	switch format := it.at.Format; {
	case isBinaryModel(format):
		if rest := d.update(changed); isNew || !rest.isEmpty() || p.modelChanged(it) {
			p.writeModel(it)
		}
		return
	case format == "jsonModel":
		p.describeChildren(it, d.layers[0].object)
	case format != "":
		key := contentKey(it.class)
		if i := slices.Index(changed.properties, key); i >= 0 && d.layerSetting(key) < 0 {
			changed.properties = slices.Delete(changed.properties, i, i+1)
			p.writeContent(it)
		} else if isNew || isInitialFile {
			p.writeContent(it)
		}
	}
	d.update(changed)
	d.finish()
}

func (p *planner) writeContent(it *item) {
	switch text, ok := it.content(); {
	case isData(it.at.Format):
		p.warn(it.at.File, "its module was edited in the place, and Luau cannot be written back as data", "Make the edit in this file.")
	case ok:
		p.putText(it.at.File, text, cmp.Or(it.formerFile, it.at.File))
	case !it.hasSameText():
		p.warn(it, "its text was left out, because this kind of file cannot hold it", "Keep to UTF-8, with LF at the ends of lines.")
	}
}

// modelChanged looks at all in a model file but its root's settings.
func (p *planner) modelChanged(it *item) bool {
	inside := func(refs map[string]*item) map[string]*item {
		refs = maps.Clone(refs)
		maps.DeleteFunc(refs, func(_ string, target *item) bool { return target == nil || target.holder != it.holder })
		return refs
	}
	return len(it.gone) > 0 || !maps.Equal(inside(it.refs), inside(it.formerRefs)) || slices.ContainsFunc(it.children, func(child *item) bool {
		return child.holder == it.holder && (!child.keepsClass() || !p.compare(child, child.old).isEmpty() || p.modelChanged(child))
	})
}

func (p *planner) writeModel(root *item) {
	numbers := map[*item]string{}
	root.walk(func(it *item) { numbers[it] = strconv.Itoa(len(numbers)) })
	var build func(it *item) *tree.Instance
	build = func(it *item) *tree.Instance {
		instance := &tree.Instance{
			Name: it.name, Class: it.class, ID: numbers[it], Tags: it.tags, Attributes: it.attributes, Properties: maps.Clone(it.properties),
		}
		for name, target := range it.refs {
			if target.holder == root {
				instance.Properties[name] = value.Ref{ID: numbers[target]}
			}
		}
		for _, child := range it.children {
			if child.holder == root {
				instance.Children = append(instance.Children, build(child))
			}
		}
		return instance
	}
	data, err := modelfile.Encode(build(root), modelfile.Format(root.at.Format))
	if problem, failed := errors.AsType[*diag.Diagnostic](err); failed && p.err == nil {
		problem.File = root.at.File
		p.err = problem
	} else if root.at.Format == string(modelfile.RBXMX) {
		p.putText(root.at.File, string(data), root.at.File)
	} else {
		p.put(root.at.File, data)
	}
}

// describeChildren brings the children of one object in a .model.json file up to date.
func (p *planner) describeChildren(it *item, o object) {
	keys := []string{"children", "Children"}
	children := slices.DeleteFunc(slices.Clone(it.children), func(child *item) bool { return child.holder != it.holder })
	if len(children)+len(it.gone) == 0 {
		return
	}
	list, positions := o.array(keys...), map[*tree.Instance]int{}
	if it.keepsClass() {
		for i, old := range it.old.Children[:min(len(it.old.Children), len(list.Elements))] {
			positions[old] = i
		}
	}
	stays := make([]bool, len(list.Elements))
	for _, child := range children {
		var entry object
		was := child.old
		if i, listed := positions[was]; listed && child.keepsClass() {
			entry, stays[i] = list.at(i), true
		} else {
			entry, was = list.add(), &tree.Instance{}
			entry.set("name", quote(child.name))
			entry.set("className", quote(child.class))
		}
		d := description{p, child, []layer{{object: entry}}, 0}
		d.update(p.compare(child, was))
		p.describeChildren(child, entry)
	}
	for i, stay := range slices.Backward(stays) {
		if !stay {
			list.remove(i)
		}
	}
	if len(list.Elements) == 0 {
		o.remove(keys...)
	}
}
