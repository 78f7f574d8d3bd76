package modelfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// A document is a tree numbered for writing, parents first.
type document struct {
	items   []item
	isPlace bool
	fields  fields
	targets map[string][]referent
	warn    func(*diag.Diagnostic)
}

type item struct {
	*tree.Instance
	parent referent
	end    referent // one past its last descendant
}

func newDocument(roots []*tree.Instance, isPlace bool, warn func(*diag.Diagnostic)) (*document, error) {
	if warn == nil {
		warn = func(*diag.Diagnostic) {}
	}
	d := &document{isPlace: isPlace, fields: fields{}, targets: map[string][]referent{}, warn: warn}
	return d, d.number(roots, noReferent, 1)
}

// number refuses a tree that would make a file which cannot be read back.
func (d *document) number(instances []*tree.Instance, parent referent, depth int) error {
	for _, instance := range instances {
		at := referent(len(d.items))
		d.items = append(d.items, item{Instance: instance, parent: parent})
		switch {
		case instance.Class == "":
			return d.problem(at, "Give it a class, or remove it.", "it has no class")
		case depth > maxDepth:
			return &diag.Diagnostic{File: instance.Origin.File, Message: fmt.Sprintf("instances are nested more than the limit of %d levels deep", maxDepth), Fix: "Flatten them."}
		case instance.ID != "":
			d.targets[instance.ID] = append(d.targets[instance.ID], at)
		}
		if err := d.number(instance.Children, at, depth+1); err != nil {
			return err
		}
		d.items[at].end = referent(len(d.items))
	}
	return nil
}

// resolve finds a reference's target. A model that a project mounts twice
// repeats its IDs, so the nearest wins.
func (d *document) resolve(from referent, ref value.Ref) referent {
	targets := d.targets[ref.ID]
	if len(targets) == 0 {
		return noReferent
	}
	for at := from; at != noReferent && len(targets) > 1; at = d.items[at].parent {
		if i, _ := slices.BinarySearch(targets, at); i < len(targets) && targets[i] < d.items[at].end {
			return targets[i]
		}
	}
	return targets[0]
}

// A storedProperty has a value of a stored type.
type storedProperty struct {
	*field
	value any
}

// stored appends everything that a file holds of an item, in no order.
func (d *document) stored(list []storedProperty, at referent, migrates func(string) bool) ([]storedProperty, error) {
	instance := d.items[at].Instance
	add := func(name string, v any) {
		f := d.fields.get(instance.Class, name)
		list = append(list, storedProperty{f, d.toStored(at, f, v)})
	}
	add(nameProperty, instance.Name)
	if len(instance.Tags) > 0 {
		add(tagsProperty, value.Tags(instance.Tags))
	}
	if len(instance.Attributes) > 0 {
		blob, err := encodeAttributes(instance.Attributes)
		if err != nil {
			return nil, d.problem(at, "Give it one of the types that Roblox allows for attributes.", "%v", err)
		}
		add(attributesProperty, value.BinaryString(blob))
	}
	for name, v := range saved(instance, migrates) {
		if name == "" {
			return nil, d.problem(at, "Remove the property.", "a property has no name")
		}
		if name != nameProperty && (name != attributesProperty || len(instance.Attributes) == 0) && (name != tagsProperty || len(instance.Tags) == 0) {
			add(name, v)
		}
	}
	return list, nil
}

func (d *document) toStored(at referent, f *field, v any) any {
	switch v := v.(type) {
	case nil:
		return noReferent
	case value.Ref:
		return d.resolve(at, v)
	}
	return f.toStored(v)
}

func (d *document) unwritable(at referent, p storedProperty) error {
	if styles, isStyles := p.value.(value.Attributes); isStyles {
		_, err := encodeAttributes(styles)
		return d.problem(at, "Give it one of the types that Roblox allows for attributes.", "in %s, %v", p.name, err)
	}
	return d.problem(at, "Remove the property, or correct its type.", "%s is a %s, which model files cannot hold", p.name, value.TypeName(p.value))
}

// problem returns an error that names an instance and the file that it came from.
func (d *document) problem(at referent, fix, format string, args ...any) *diag.Diagnostic {
	origin := d.items[at].Origin
	problem := &diag.Diagnostic{File: origin.File, Fix: fix}
	if described := slices.Concat(origin.Meta, origin.Projects); len(described) > 0 {
		problem.File = described[len(described)-1]
	}
	var names []string
	for ; at != noReferent; at = d.items[at].parent {
		names = append(names, d.items[at].Name)
	}
	slices.Reverse(names)
	problem.Message = strings.Join(names, ".") + ": " + fmt.Sprintf(format, args...)
	return problem
}

// sharedStrings lists each distinct string once, in the order of first use.
type sharedStrings struct {
	list  []string
	index map[string]uint32
}

func (s *sharedStrings) add(text string) uint32 {
	i, found := s.index[text]
	if !found {
		i = uint32(len(s.list))
		s.list = append(s.list, text)
		lazymap.Set(&s.index, text, i)
	}
	return i
}
