package pull

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// A valueWriter writes one value as Rojo's JSON has it.
type valueWriter struct{ failed bool }

// propertyJSON leaves out the type where the property gives it. JSON holds no infinity, NaN or mesh.
func propertyJSON(member *api.Member, v any) (text string, ok bool) {
	var s valueWriter
	return s.property(member, v), !s.failed
}

func attributeJSON(v any) (text string, ok bool) {
	var s valueWriter
	switch v := v.(type) {
	case bool, float64:
		text = s.payload(v)
	case string:
		text = quote(v)
		if !utf8.ValidString(v) {
			text = s.explicit(v)
		}
	default:
		text = s.explicit(v)
	}
	return text, !s.failed
}

func (s *valueWriter) property(member *api.Member, v any) string {
	if member == nil {
		return s.explicit(v)
	}
	switch t := member.Type; v := v.(type) {
	case string:
		if t.Name == "BinaryString" {
			return s.explicit(value.BinaryString(v))
		} else if t.Kind == api.String && utf8.ValidString(v) {
			return quote(v)
		}
	case bool, float32, float64, int32, int64:
		if t.Kind == api.Bool || t.Kind.IsNumber() {
			return s.payload(v)
		}
	case value.EnumItem:
		if v.Enum == t.Name && v.Name != "" {
			return quote(v.Name)
		}
	case value.Content:
		if t.Name == "Content" && v.URI != "" {
			return s.text(v.URI)
		}
	case value.Color3:
		if member.StoredAs == "Color3uint8" {
			return s.explicit(v.Uint8())
		} else if t.Name == "Color3" {
			return s.payload(v)
		}
	case value.Vector2, value.Vector3, value.Font:
		if t.Name == value.TypeName(v) {
			return s.payload(v)
		}
	case value.CFrame:
		if t.Name == "CFrame" {
			return s.tuple(reflect.ValueOf(v.Components()))
		}
	}
	return s.explicit(v)
}

func (s *valueWriter) explicit(v any) string {
	if text, isText := v.(string); isText && !utf8.ValidString(text) {
		v = value.BinaryString(text)
	}
	return fields(value.TypeName(v), s.payload(v))
}

func (s *valueWriter) payload(v any) string {
	switch v := v.(type) {
	case bool, int32, int64, value.Enum, value.SecurityCapabilities:
		return fmt.Sprint(v)
	case float32:
		return s.number(float64(v), 32)
	case float64:
		return s.number(v, 64)
	case string:
		return s.text(v)
	case value.ContentID:
		return s.text(string(v))
	case value.BinaryString:
		return quote(base64.StdEncoding.EncodeToString([]byte(v)))
	case value.Content:
		if v.URI == "" {
			return quote("None")
		}
		return fields("Uri", s.text(v.URI))
	case value.BrickColor:
		s.failed = s.failed || value.BrickColorFromNumber(int(v)) != v
		return strconv.Itoa(int(v))
	case value.EnumItem:
		return fields("type", s.text(v.Enum), "value", s.payload(v.Value))
	case value.Tags:
		return listOf(v, s.text)
	case value.Axes:
		return members(uint8(v), "X", "Y", "Z")
	case value.Faces:
		return members(uint8(v), "Right", "Top", "Back", "Left", "Bottom", "Front")
	case value.Color3, value.Color3uint8, value.NumberRange, value.Vector2, value.Vector3, value.Vector2int16, value.Vector3int16,
		value.UDim, value.UDim2, value.Rect, value.Region3, value.Region3int16:
		return s.tuple(reflect.ValueOf(v))
	case value.MaterialColors:
		var pairs []string
		for _, material := range slices.Sorted(maps.Keys(v)) {
			pairs = append(pairs, material, s.payload(v[material]))
		}
		return fields(pairs...)
	case value.Attributes:
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(v)) {
			// Rojo takes no bare values here.
			pairs = append(pairs, name, s.explicit(v[name]))
			s.failed = s.failed || !utf8.ValidString(name)
		}
		return fields(pairs...)
	case value.NumberSequence:
		return keypoints(s, v.Keypoints, func(k value.NumberSequenceKeypoint) string {
			return fields("time", s.payload(k.Time), "value", s.payload(k.Value), "envelope", s.payload(k.Envelope))
		})
	case value.ColorSequence:
		return keypoints(s, v.Keypoints, func(k value.ColorSequenceKeypoint) string {
			return fields("time", s.payload(k.Time), "color", s.payload(k.Value))
		})
	case value.Font:
		return fields("family", s.text(v.Family), "weight", s.itemName("FontWeight", int(v.Weight)), "style", s.itemName("FontStyle", int(v.Style)))
	case value.PhysicalProperties:
		if !v.Custom {
			return quote("Default")
		}
		return fields("density", s.payload(v.Density), "friction", s.payload(v.Friction), "elasticity", s.payload(v.Elasticity),
			"frictionWeight", s.payload(v.FrictionWeight), "elasticityWeight", s.payload(v.ElasticityWeight),
			"acousticAbsorption", s.payload(v.AcousticAbsorption))
	case value.Ray:
		return fields("origin", s.payload(v.Origin), "direction", s.payload(v.Direction))
	case value.CFrame:
		return fields("position", s.payload(v.Position), "orientation", s.tuple(reflect.ValueOf(v.Rotation)))
	case value.OptionalCFrame:
		if v.Present {
			return s.payload(v.CFrame)
		}
	default:
		s.failed = true
	}
	return "null"
}

func (s *valueWriter) number(n float64, bits int) string {
	s.failed = s.failed || math.IsNaN(n) || math.IsInf(n, 0)
	if size := math.Abs(n); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.FormatFloat(n, 'e', -1, bits)
	}
	return strconv.FormatFloat(n, 'f', -1, bits)
}

// tuple writes a value as an array of its fields.
func (s *valueWriter) tuple(v reflect.Value) string {
	switch {
	case v.CanFloat():
		return s.number(v.Float(), 32)
	case v.CanInt(), v.CanUint():
		return fmt.Sprint(v)
	}
	items := make([]string, value.PartCount(v))
	for i := range items {
		items[i] = s.tuple(value.Part(v, i))
	}
	return list(items...)
}

func (s *valueWriter) text(text string) string {
	s.failed = s.failed || !utf8.ValidString(text)
	return quote(text)
}

func (s *valueWriter) itemName(enum string, number int) string {
	item, found := api.ItemOf(enum, number)
	s.failed = s.failed || !found
	return quote(item.Name)
}

func keypoints[T any](s *valueWriter, points []T, spell func(T) string) string {
	s.failed = s.failed || len(points) < 2
	return fields("keypoints", listOf(points, spell))
}

func members(bits uint8, names ...string) string {
	var set []string
	for i, name := range names {
		if bits&(1<<i) != 0 {
			set = append(set, quote(name))
		}
	}
	return list(set...)
}

func list(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }

func listOf[T any](items []T, spell func(T) string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return list(spelled...)
}

// fields takes keys and values in turn.
func fields(pairs ...string) string {
	var spelled []string
	for pair := range slices.Chunk(pairs, 2) {
		spelled = append(spelled, quote(pair[0])+": "+pair[1])
	}
	return "{ " + strings.Join(spelled, ", ") + " }"
}
