package modelfile

import (
	"fmt"
	"strconv"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// A builder makes the tree that either format's reader describes.
type builder struct {
	Decoder
	file      string
	root      *tree.Instance
	fields    fields
	instances int
	values    int
	links     []link
	warned    map[string]bool
}

// A link is a reference whose target has no ID yet.
type link struct {
	from, to *tree.Instance
	property string
}

func newBuilder(file string, options Decoder) *builder {
	return &builder{Decoder: options, file: file, root: &tree.Instance{Name: "Game", Class: "DataModel"}, fields: fields{}, warned: map[string]bool{}}
}

// reserve counts what is about to be made against the limits.
func (b *builder) reserve(instances, values int) error {
	b.instances += instances
	b.values += values
	if b.instances <= maxInstances && b.values <= maxValues {
		return nil
	}
	return &diag.Diagnostic{
		File:    b.file,
		Message: fmt.Sprintf("it holds more than the limit of %d instances or %d property values", maxInstances, maxValues),
		Fix:     fixBySplitting,
	}
}

func (b *builder) tooDeep(line int) error {
	return &diag.Diagnostic{File: b.file, Line: line, Message: fmt.Sprintf("nested more than %d levels deep", maxDepth), Fix: "Flatten it."}
}

// warn says each thing once.
func (b *builder) warn(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if b.Warn != nil && !b.warned[message] {
		b.warned[message] = true
		b.Warn(&diag.Diagnostic{File: b.file, Message: message, Fix: "A newer rbxls may know it."})
	}
}

// set takes a value in its stored type.
func (b *builder) set(instance *tree.Instance, f *field, v any) {
	name := f.name
	switch name {
	case nameProperty, tagsProperty, attributesProperty:
		if text, isText := textOf(v); isText && b.setIntrinsic(instance, name, text) {
			return
		}
	}
	v = f.fromStored(v)
	if f.shownAs != "" {
		name, v = f.shown(v)
	}
	if b.OmitDefaults && f.hasDefault && value.Equal(v, f.fallback) {
		return
	}
	instance.SetProperty(name, v)
}

// setIntrinsic sets what a tree keeps apart from the properties.
func (b *builder) setIntrinsic(instance *tree.Instance, name, text string) bool {
	switch name {
	case nameProperty:
		instance.Name = text
	case tagsProperty:
		instance.Tags = decodeTags(text)
	default:
		var err error
		instance.Attributes, err = decodeAttributes(text)
		if err != nil {
			b.warn("the attributes of a %s are kept as bytes, unseen by scripts: %v", instance.Class, err)
			return false
		}
	}
	return true
}

// link sets a reference. Its target is nil if the file does not hold it.
func (b *builder) link(from *tree.Instance, f *field, to *tree.Instance) {
	if to == nil {
		b.set(from, f, value.Ref{})
	} else {
		b.links = append(b.links, link{from, to, f.name})
	}
}

// finish names each target by its position in the tree, so that both formats give the same IDs.
func (b *builder) finish() (*tree.Instance, error) {
	const unnamed = "?"
	for _, l := range b.links {
		l.to.ID = unnamed
	}
	reached, depth := 0, 0
	b.root.Walk(func(path []*tree.Instance) bool {
		if instance := path[len(path)-1]; instance.ID == unnamed {
			instance.ID = b.file + "#" + strconv.Itoa(reached)
		}
		reached++
		depth = max(depth, len(path))
		return depth <= maxDepth
	})
	if depth > maxDepth {
		return nil, b.tooDeep(0)
	}
	if reached != b.instances {
		return nil, b.damaged("%d instances have no parent, or are their own ancestors", b.instances-reached)
	}
	for _, l := range b.links {
		l.from.SetProperty(l.property, value.Ref{ID: l.to.ID})
	}
	return b.root, nil
}

func (b *builder) damaged(format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{File: b.file, Message: "the file is damaged: " + fmt.Sprintf(format, args...), Fix: fixBySaving}
}
