package syncwire

import (
	"cmp"
	"encoding/base64"
	"maps"
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Value is a Roblox value as encoding/json holds it: a bool, a finite float64,
// a UTF-8 string, or a []any of a type's name and then its parts.
type Value = any

// Ref returns a reference to an instance, or to none.
func Ref(id ID) Value { return []any{"Ref", float64(id)} }

// Target returns the instance that a value refers to, or 0.
func Target(v Value) ID {
	if list, ok := v.([]any); ok && parts(list).text(0) == "Ref" {
		return ID(parts(list).number(1))
	}
	return 0
}

// Encode converts any value except a value.Ref. A type that no script can hold becomes
// ["Unsupported", name], which the plugin rejects.
func Encode(v any) Value {
	switch v := v.(type) {
	case nil, bool:
		return v
	case string:
		if !utf8.ValidString(v) {
			return []any{"Bytes", base64.StdEncoding.EncodeToString([]byte(v))}
		}
		return v
	case value.BinaryString, value.SharedString, value.ContentID:
		return Encode(reflect.ValueOf(v).String())
	case float32:
		return Encode(float64(v))
	case int32:
		return float64(v)
	case int64:
		return float64(v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return []any{"Number", number(v)}
		}
		return v
	case value.Enum:
		return float64(v) // Roblox accepts an enum item's number
	case value.EnumItem:
		return []any{"Enum", v.Enum, float64(v.Value)}
	case value.Content:
		return []any{"Content", v.URI}
	case value.Font:
		return []any{"Font", v.Family, float64(v.Weight), float64(v.Style)}
	case value.Color3uint8:
		return Encode(v.Color3())
	case value.OptionalCFrame:
		if !v.Present {
			return nil
		}
		return Encode(v.CFrame)
	case value.Attributes:
		parts := []any{"Attributes"}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, name, Encode(v[name]))
		}
		return parts
	case value.MaterialColors:
		parts := []any{"MaterialColors"}
		for _, material := range slices.Sorted(maps.Keys(v)) {
			c := v[material]
			parts = append(parts, material, float64(c.R), float64(c.G), float64(c.B))
		}
		return parts
	case value.PhysicalProperties:
		if !v.Custom {
			return []any{"PhysicalProperties"}
		}
		return withNumbers("PhysicalProperties", [...]float32{v.Density, v.Friction, v.Elasticity, v.FrictionWeight, v.ElasticityWeight, v.AcousticAbsorption})
	}
	name := value.TypeName(v)
	if !value.IsNumeric(name) {
		return []any{"Unsupported", cmp.Or(name, "unknown")}
	}
	return withNumbers(name, v)
}

func withNumbers(typeName string, v any) []any {
	numbers := value.Numbers(v)
	parts := append(make([]any, 0, 1+len(numbers)), typeName)
	for _, n := range numbers {
		parts = append(parts, number(n))
	}
	return parts
}

// number writes NaN and the infinities as strings, since JSON has none.
func number(n float64) any {
	switch {
	case math.IsNaN(n):
		return "NaN"
	case math.IsInf(n, 1):
		return "Infinity"
	case math.IsInf(n, -1):
		return "-Infinity"
	}
	return n
}

// Studio rounds some of what it is given: a part's colour to bytes, other numbers to 32 bits.
const (
	colorTolerance    = 0.51 / 255
	relativeTolerance = 1e-6
)

// Alike reports whether a and b are equal, allowing for Studio's rounding.
func Alike(a, b Value) bool { return alike(a, b, 0) }

func alike(a, b Value, tolerance float64) bool {
	switch a := a.(type) {
	case float64:
		if item, ok := b.([]any); ok && len(item) == 3 && item[0] == "Enum" {
			b = item[2]
		}
		b, ok := b.(float64)
		if a == math.Trunc(a) && b == math.Trunc(b) {
			return ok && a == b // whole numbers, such as asset ids, must match exactly
		}
		return ok && math.Abs(a-b) <= max(tolerance, relativeTolerance*max(1, math.Abs(a)))
	case []any:
		if b == nil {
			return len(a) == 1 || a[0] == "Ref" && a[1] == 0.0 // scripts see an empty value as nil
		}
		b, ok := b.([]any)
		if a[0] == "Color3" {
			tolerance = colorTolerance
		}
		return ok && slices.EqualFunc(a, b, func(a, b any) bool { return alike(a, b, tolerance) })
	}
	return a == b
}
