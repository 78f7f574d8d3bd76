package modelfile

import (
	"crypto/md5"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

type binaryReader struct {
	*builder
	classes    map[uint32]*instancesOfClass
	byReferent map[referent]*tree.Instance
	parented   map[referent]bool
	shared     sharedStrings
}

type instancesOfClass struct {
	name      string
	instances []tree.Instance
	// columns wait until all are known, so that each instance's map is made once, at its full size.
	columns []column
}

func decodeBinary(b *builder, data []byte) error {
	chunks, err := splitChunks(b, data)
	if err != nil {
		return err
	}
	r := &binaryReader{builder: b, classes: map[uint32]*instancesOfClass{}, byReferent: map[referent]*tree.Instance{}, parented: map[referent]bool{}}
	readers := map[string]func(*stream) error{"SSTR": r.sharedStrings, "INST": r.instances, "PROP": r.column, "PRNT": r.parents}
	var scratch []byte
	if err := reserveAhead(b, chunks, &scratch); err != nil {
		return err
	}
	for i, c := range chunks {
		read := readers[c.name]
		if read == nil {
			continue
		}
		s := &stream{shared: &r.shared}
		s.data, s.err = c.content(&scratch)
		if s.err == nil {
			if err := read(s); err != nil {
				return err
			}
		}
		if s.err != nil {
			return b.damaged("chunk %d (%s): %v", i+1, c.name, s.err)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(r.classes)) {
		r.fill(r.classes[id])
	}
	return nil
}

// reserveAhead refuses, before any value is made, a file that declares too many values.
// Decompressing twice costs little beside making the values.
func reserveAhead(b *builder, chunks []chunk, scratch *[]byte) error {
	counts, ahead := map[uint32]int{}, builder{file: b.file}
	for _, c := range chunks {
		if c.name != "INST" && c.name != "PROP" {
			continue
		}
		var id uint32
		s := &stream{}
		s.data, s.err = c.content(scratch)
		if s.err != nil {
			return nil // the reader will say so
		}
		little(s, 4, &id)
		instances, values := 0, counts[id]
		if c.name == "INST" {
			s.string(new(string))
			s.next(1)
			instances, values = s.count(0, 4), 0
			counts[id] = instances
		}
		if err := ahead.reserve(instances, values); err != nil {
			return err
		}
	}
	return nil
}

func (r *binaryReader) fill(class *instancesOfClass) {
	for i := range class.instances {
		instance := &class.instances[i]
		if len(class.columns) > 0 {
			instance.Properties = make(map[string]any, len(class.columns))
		}
		for _, c := range class.columns {
			r.setOrLink(instance, c.field, c.values[i])
		}
		if len(instance.Properties) == 0 {
			instance.Properties = nil
		}
	}
}

func (r *binaryReader) setOrLink(instance *tree.Instance, f *field, v any) {
	if target, isReference := v.(referent); isReference {
		r.link(instance, f, r.byReferent[target])
	} else {
		r.set(instance, f, v)
	}
}

func (r *binaryReader) sharedStrings(s *stream) error {
	s.next(4) // the version
	list(s, &r.shared.list, md5.Size+4, func(text *string) {
		s.next(md5.Size)
		s.string(text)
	})
	return nil
}

func (r *binaryReader) instances(s *stream) error {
	var id uint32
	class := &instancesOfClass{}
	little(s, 4, &id)
	s.string(&class.name)
	s.next(1) // whether it is a service
	n := s.count(0, 4)
	if err := r.reserve(n, 0); err != nil {
		return err
	}
	numbers := make([]referent, n)
	referents(s, numbers)
	class.instances = make([]tree.Instance, n)
	for i, number := range numbers {
		if r.byReferent[number] != nil || number == noReferent {
			s.fail(fmt.Errorf("the number %d is taken", number))
		}
		class.instances[i] = tree.Instance{Name: class.name, Class: class.name}
		r.byReferent[number] = &class.instances[i]
	}
	r.classes[id] = class
	return nil
}

func (r *binaryReader) column(s *stream) error {
	var id uint32
	var name string
	little(s, 4, &id)
	s.string(&name)
	class, declared := r.classes[id]
	if !declared {
		s.fail(fmt.Errorf("there is no class number %d", id))
	} else if name == "" {
		s.fail(errors.New("a property has no name"))
	}
	// Studio has saved columns that end before their type.
	if len(s.data) == 0 {
		return nil
	}
	typeID := s.next(1)[0]
	t := columnWithID(typeID)
	if t == nil {
		r.warn("%s.%s is left out, because rbxls does not know its type, number %d", class.name, name, typeID)
		return nil
	}
	if err := r.reserve(0, len(class.instances)); err != nil {
		return err
	}
	f := r.fields.get(class.name, name)
	if r.OmitDefaults {
		t.read(s, len(class.instances), func(i int, v any) { r.setOrLink(&class.instances[i], f, v) })
	} else {
		values := make([]any, len(class.instances))
		t.read(s, len(values), func(i int, v any) { values[i] = v })
		class.columns = append(class.columns, column{field: f, values: values})
	}
	if s.err != nil {
		s.err = fmt.Errorf("%s.%s: %w", class.name, name, s.err)
	}
	return nil
}

func (r *binaryReader) parents(s *stream) error {
	s.constant(0, "version")
	n := s.count(0, 8)
	if n > r.builder.instances {
		s.fail(fmt.Errorf("it places %d instances of %d", n, r.builder.instances))
		return nil
	}
	children, parents := make([]referent, n), make([]referent, n)
	referents(s, children)
	referents(s, parents)
	for i, number := range children {
		child, parent := r.byReferent[number], r.byReferent[parents[i]]
		if parents[i] == noReferent {
			parent = r.root
		}
		if child == nil || parent == nil || r.parented[number] {
			s.fail(fmt.Errorf("instance %d cannot be a child of instance %d", number, parents[i]))
			return nil
		}
		r.parented[number] = true
		parent.Children = append(parent.Children, child)
	}
	return nil
}
