package modelfile

import (
	"crypto/md5"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// A column holds a property's stored value for each instance of a class, or nil where one has none.
type column struct {
	*field
	*columnType
	values []any
	first  referent // an instance that has the property
}

type binaryWriter struct {
	*document
	chunkWriter
	values int // in all columns so far
}

func encodeBinary(d *document) ([]byte, error) {
	members := map[string][]referent{}
	sourceBytes := 0
	for at, item := range d.items {
		sourceBytes += len(item.Source())
		members[item.Class] = append(members[item.Class], referent(at))
	}
	classes := slices.Sorted(maps.Keys(members))

	// Code compresses to less than half, and room that stays unused costs no memory.
	w := &binaryWriter{document: d, chunkWriter: chunkWriter{file: make([]byte, 0, sourceBytes/2)}}
	columns := make([][]*column, len(classes))
	for id, class := range classes {
		var err error
		columns[id], err = w.columns(class, members[class])
		if err != nil {
			return nil, err
		}
	}

	w.header(len(classes), len(d.items))
	if !d.isPlace {
		w.add("META", func(s *stream) {
			s.count(1, 0)
			s.string(new(explicitJoints))
			s.string(new("true"))
		})
	}
	if len(w.shared.list) > 0 {
		w.add("SSTR", w.sharedStrings)
	}
	for id, class := range classes {
		w.add("INST", func(s *stream) { w.instances(s, id, class, members[class]) })
	}
	for id := range classes {
		for _, c := range columns[id] {
			w.add("PROP", func(s *stream) {
				little(s, 4, new(uint32(id)))
				s.string(&c.storedName)
				little(s, 1, new(c.id))
				c.write(s, c.values)
			})
		}
	}
	w.add("PRNT", w.parents)
	return w.end(), nil
}

// explicitJoints is the setting of a model that stops Studio from welding its touching parts.
const explicitJoints = "ExplicitAutoJoints"

// columns returns a class's properties, sorted and without gaps.
func (w *binaryWriter) columns(class string, members []referent) ([]*column, error) {
	migrating := w.mixedSpellings(class, members)
	migrates := func(name string) bool { return migrating[name] }
	byName := map[string]*column{}
	var properties []storedProperty
	for i, at := range members {
		var err error
		properties, err = w.stored(properties[:0], at, migrates)
		if err != nil {
			return nil, err
		}
		for _, p := range properties {
			v, c := forColumn(p.value), byName[p.storedName]
			if c == nil {
				w.values += len(members)
				if w.values > maxValues {
					return nil, w.problem(at, "Write an XML file, which stores only the properties that are set.",
						"with %s on every %s, the file would pass the limit of %d property values", p.name, class, maxValues)
				}
				c = &column{p.field, columnFor(v), make([]any, len(members)), at}
				byName[p.storedName] = c
			}
			if c.columnType == nil {
				return nil, w.unwritable(at, p)
			}
			if !sameType(v, c.empty) {
				return nil, w.problem(at, "Give it one type everywhere, or write an XML file.",
					"%s has one type here, and another in the %s named %q", p.name, class, w.items[c.first].Name)
			}
			c.values[i] = v
		}
	}

	var columns []*column
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		c := byName[name]
		if !w.fillGaps(class, c) {
			continue
		}
		columns = append(columns, c)
		if _, isShared := c.empty.(value.SharedString); isShared {
			for _, v := range c.values {
				w.shared.add(string(v.(value.SharedString)))
			}
		}
	}
	return columns, nil
}

// mixedSpellings returns the properties that must give way to their successors:
// were both written, the default that fills a gap in one would undo the other.
func (w *binaryWriter) mixedSpellings(class string, members []referent) map[string]bool {
	hasGaps := func(name string) bool {
		users := 0
		for _, at := range members {
			if _, set := w.items[at].Properties[name]; set {
				users++
			}
		}
		return 0 < users && users < len(members)
	}
	mixed := map[string]bool{}
	for _, member := range replaceable(classOf(class)) {
		if newer := successors(member); newer != nil {
			mixed[member.Name] = hasGaps(member.Name) || slices.ContainsFunc(newer, hasGaps)
		}
	}
	return mixed
}

// fillGaps gives the default to the instances that lack a property. It reports
// whether the column is to be written.
func (w *binaryWriter) fillGaps(class string, c *column) bool {
	if !slices.Contains(c.values, nil) {
		return true
	}
	const fix = "Set it on every instance of that class, or write an XML file."
	if c.saved != nil && c.saved.NotStored {
		w.warn(w.problem(c.first, fix, "%s is left out, because Roblox does not save it", c.name))
		return false
	}
	fallback, known := c.fallback, c.hasDefault
	if !known {
		fallback, known = savedClassOf(class).Default(c.name)
	}
	filler := forColumn(w.toStored(c.first, c.field, fallback))
	if !known || !sameType(filler, c.empty) {
		filler = emptyValue(c.empty)
		if c.mayBeHarmedByEmpty() {
			w.warn(w.problem(c.first, fix, "rbxls does not know the default of %s, so it is empty in each %s that does not set it", c.name, class))
		}
	}
	for i, v := range c.values {
		if v == nil {
			c.values[i] = filler
		}
	}
	return true
}

// mayBeHarmedByEmpty is true for what scripts read, and for bytes in a format that is newer
// than rbxls: Studio refuses a whole file when it cannot parse those.
func (c *column) mayBeHarmedByEmpty() bool {
	if c.saved == nil && c.name != attributesProperty && c.name != tagsProperty {
		return slices.ContainsFunc(c.values, func(v any) bool {
			text, isText := v.(string)
			return isText && !isPlainText(text)
		})
	}
	return c.member != nil && !c.member.NotScriptable && c.member.Read == api.Open
}

// emptyValue fixes the zero values that Roblox would refuse, or take for something.
func emptyValue(zero any) any {
	switch zero.(type) {
	case referent:
		return noReferent
	case value.CFrame:
		return value.IdentityCFrame
	case value.BrickColor:
		return value.DefaultBrickColor
	case value.Font:
		return value.Font{Family: value.FontFamily("SourceSansPro"), Weight: value.WeightRegular}
	case value.NumberSequence:
		return value.NumberSequence{Keypoints: []value.NumberSequenceKeypoint{{}, {Time: 1}}}
	case value.ColorSequence:
		return value.ColorSequence{Keypoints: []value.ColorSequenceKeypoint{{}, {Time: 1}}}
	}
	return zero
}

func (w *binaryWriter) sharedStrings(s *stream) {
	little(s, 4, new(uint32(0))) // the version
	list(s, new(w.shared.list), 0, func(text *string) {
		sum := md5.Sum([]byte(*text))
		copy(s.next(len(sum)), sum[:])
		s.string(text)
	})
}

// instances marks the services, or Studio would make a second of each.
func (w *binaryWriter) instances(s *stream, id int, name string, members []referent) {
	isTop := func(at referent) bool { return w.items[at].parent == noReferent }
	class := api.SavedClass(name)
	isService := class != nil && class.Service ||
		w.isPlace && (api.Class(name) == nil || !class.Creatable && name != "Instance") && slices.ContainsFunc(members, isTop)
	little(s, 4, new(uint32(id)))
	s.string(&name)
	s.bool(&isService)
	s.count(len(members), 0)
	referents(s, members)
	if isService {
		for _, at := range members {
			s.bool(new(isTop(at)))
		}
	}
}

// parents lists children before their parents, as Studio does: it parents in this order.
func (w *binaryWriter) parents(s *stream) {
	var children, parents []referent
	for i := range w.items {
		for at := referent(i); at != noReferent && w.items[at].end == referent(i+1); at = w.items[at].parent {
			children, parents = append(children, at), append(parents, w.items[at].parent)
		}
	}
	s.constant(0, "version")
	s.count(len(children), 0)
	referents(s, children)
	referents(s, parents)
}
