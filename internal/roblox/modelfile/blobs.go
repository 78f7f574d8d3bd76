package modelfile

// Tags, attributes, styles and terrain colours are each stored as one string of bytes.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

func encodeTags(tags []string) string { return strings.Join(tags, "\x00") }

func decodeTags(blob string) []string {
	if blob == "" {
		return nil
	}
	return strings.FieldsFunc(blob, func(r rune) bool { return r == 0 })
}

// terrainMaterials gives the order of the colours, after two unused ones, and their defaults.
var terrainMaterials = []struct {
	name    string
	r, g, b uint8
}{
	{"Grass", 106, 127, 63}, {"Slate", 63, 127, 107}, {"Concrete", 127, 102, 63}, {"Brick", 138, 86, 62},
	{"Sand", 143, 126, 95}, {"WoodPlanks", 139, 109, 79}, {"Rock", 102, 108, 111}, {"Glacier", 101, 176, 234},
	{"Snow", 195, 199, 218}, {"Sandstone", 137, 90, 71}, {"Mud", 58, 46, 36}, {"Basalt", 30, 30, 37},
	{"Ground", 102, 92, 59}, {"CrackedLava", 232, 156, 74}, {"Asphalt", 115, 123, 107}, {"Cobblestone", 132, 123, 90},
	{"Ice", 129, 194, 224}, {"LeafyGrass", 115, 132, 74}, {"Salt", 198, 189, 181}, {"Limestone", 206, 173, 148},
	{"Pavement", 148, 148, 140},
}

const unusedColorBytes = 6

func encodeMaterialColors(colors value.MaterialColors) string {
	blob := make([]byte, unusedColorBytes)
	for _, m := range terrainMaterials {
		color, set := colors[m.name]
		if !set {
			color = value.Color3uint8{R: m.r, G: m.g, B: m.b}
		}
		blob = append(blob, color.R, color.G, color.B)
	}
	return string(blob)
}

// decodeMaterialColors leaves a blob of another length as bytes.
func decodeMaterialColors(blob string) any {
	if len(blob) != unusedColorBytes+3*len(terrainMaterials) {
		return value.BinaryString(blob)
	}
	colors := value.MaterialColors{}
	for i, m := range terrainMaterials {
		rgb := blob[unusedColorBytes+3*i:]
		colors[m.name] = value.Color3uint8{R: rgb[0], G: rgb[1], B: rgb[2]}
	}
	return colors
}

// An attributeType reads or writes one value, and returns it.
type attributeType struct {
	id    uint8
	empty any
	code  func(s *stream, v any) any
}

func attribute[T any](id uint8, code func(*stream, *T)) attributeType {
	return attributeType{id, *new(T), func(s *stream, boxed any) any {
		v := boxed.(T)
		code(s, &v)
		return v
	}}
}

var attributeTypes = []attributeType{
	attribute(0x02, (*stream).string),
	attribute(0x03, (*stream).bool),
	attribute(0x04, func(s *stream, v *int32) { little(s, 4, v) }),
	attribute(0x05, func(s *stream, v *float32) { s.floats(v) }),
	attribute(0x06, (*stream).double),
	attribute(0x09, (*stream).udim),
	attribute(0x0a, func(s *stream, v *value.UDim2) { s.udim(&v.X); s.udim(&v.Y) }),
	attribute(0x0e, func(s *stream, v *value.BrickColor) { little(s, 4, v) }),
	attribute(0x0f, func(s *stream, c *value.Color3) { s.floats(&c.R, &c.G, &c.B) }),
	attribute(0x10, func(s *stream, v *value.Vector2) { s.floats(&v.X, &v.Y) }),
	attribute(0x11, (*stream).vector3),
	attribute(0x14, func(s *stream, c *value.CFrame) { s.vector3(&c.Position); s.rotation(&c.Rotation) }),
	attribute(0x15, func(s *stream, item *value.EnumItem) {
		s.string(&item.Enum)
		little(s, 4, &item.Value)
		*item, _ = api.ItemOf(item.Enum, int(item.Value))
	}),
	attribute(0x17, func(s *stream, v *value.NumberSequence) {
		list(s, &v.Keypoints, 12, func(k *value.NumberSequenceKeypoint) { s.floats(&k.Envelope, &k.Time, &k.Value) })
	}),
	attribute(0x19, func(s *stream, v *value.ColorSequence) {
		list(s, &v.Keypoints, 20, func(k *value.ColorSequenceKeypoint) {
			s.floats(new(float32), &k.Time, &k.Value.R, &k.Value.G, &k.Value.B)
		})
	}),
	attribute(0x1b, (*stream).numberRange),
	attribute(0x1c, func(s *stream, r *value.Rect) { s.floats(&r.Min.X, &r.Min.Y, &r.Max.X, &r.Max.Y) }),
	attribute(0x21, func(s *stream, f *value.Font) {
		little(s, 2, &f.Weight)
		little(s, 1, &f.Style)
		s.string(&f.Family)
		s.string(&f.CachedFaceID)
	}),
}

func (s *stream) udim(u *value.UDim) {
	s.floats(&u.Scale)
	little(s, 4, &u.Offset)
}

func encodeAttributes(attributes map[string]any) (string, error) {
	s := &stream{writing: true}
	s.count(len(attributes), 0)
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		v := forColumn(attributes[name])
		switch near := v.(type) {
		case int64:
			v = float64(near)
		case value.Color3uint8:
			v = near.Color3()
		}
		i := slices.IndexFunc(attributeTypes, func(t attributeType) bool { return sameType(t.empty, v) })
		if i < 0 {
			return "", fmt.Errorf("the attribute %q cannot be a %s", name, value.TypeName(v))
		}
		s.string(&name)
		s.constant(attributeTypes[i].id, "type")
		attributeTypes[i].code(s, v)
	}
	return string(s.data), nil
}

// DecodeStyles reads a StyleRule's styles as value.Attributes. A blob with a type
// that rbxls does not know stays as bytes.
func DecodeStyles(blob string) any {
	styles, err := decodeAttributes(blob)
	if err != nil {
		return value.BinaryString(blob)
	}
	return value.Attributes(styles)
}

func decodeAttributes(blob string) (map[string]any, error) {
	if blob == "" {
		return nil, nil
	}
	s := &stream{data: []byte(blob)}
	var attributes map[string]any
	for n := s.count(0, 6); n > 0 && s.err == nil; n-- {
		var name string
		s.string(&name)
		id := s.next(1)[0]
		i := slices.IndexFunc(attributeTypes, func(t attributeType) bool { return t.id == id })
		if i < 0 {
			s.fail(fmt.Errorf("rbxls does not know the type of %q, number %d", name, id))
			break
		}
		lazymap.Set(&attributes, name, attributeTypes[i].code(s, attributeTypes[i].empty))
	}
	if s.err != nil {
		return nil, s.err
	}
	return attributes, nil
}
