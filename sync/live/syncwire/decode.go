package syncwire

import (
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Decode converts a value to the form that a tree holds, or returns nil. A plain number
// gets the Go type of kind, and a reference holds its target's id in decimal.
func Decode(v Value, kind api.TypeKind) any {
	switch v := v.(type) {
	case bool, string:
		return v
	case float64:
		return kind.Convert(v)
	case []any:
		if len(v) > 0 {
			return parts(v[1:]).decode(parts(v).text(0), kind)
		}
	}
	return nil
}

// parts is the list after a value's type name. A part that is missing or of the wrong type reads as zero.
type parts []any

func (p parts) text(i int) (text string) {
	if i < len(p) {
		text, _ = p[i].(string)
	}
	return text
}

func (p parts) number(i int) float64 {
	if i >= len(p) {
		return 0
	}
	n, ok := p[i].(float64)
	if !ok {
		n, _ = strconv.ParseFloat(p.text(i), 64)
	}
	return n
}

func (p parts) f(i int) float32 { return float32(p.number(i)) }

func (p parts) decode(typeName string, kind api.TypeKind) any {
	switch typeName {
	case "Number":
		return kind.Convert(p.number(0))
	case "Bytes":
		data, _ := base64.StdEncoding.DecodeString(p.text(0))
		return string(data)
	case "Ref":
		return value.Ref{ID: strconv.Itoa(int(p.number(0)))}
	case "Enum":
		if item, found := api.ItemOf(p.text(0), int(p.number(1))); found {
			return item
		}
		return value.Enum(p.number(1))
	case "Content":
		return value.Content{URI: p.text(0)}
	case "Font":
		return value.Font{Family: p.text(0), Weight: uint16(p.number(1)), Style: uint8(p.number(2))}
	case "PhysicalProperties":
		return value.PhysicalProperties{
			Custom: len(p) > 0, Density: p.f(0), Friction: p.f(1), Elasticity: p.f(2),
			FrictionWeight: p.f(3), ElasticityWeight: p.f(4), AcousticAbsorption: p.f(5),
		}
	case "Attributes":
		styles := value.Attributes{}
		for k := range slices.Chunk(p, 2) {
			if v := Decode(k[len(k)-1], api.Float64); v != nil {
				styles[k.text(0)] = v
			}
		}
		return styles
	case "MaterialColors":
		colors := value.MaterialColors{}
		for k := range slices.Chunk(p, 4) {
			colors[k.text(0)] = value.Color3uint8{R: uint8(k.f(1)), G: uint8(k.f(2)), B: uint8(k.f(3))}
		}
		return colors
	}
	numbers := make([]float64, len(p))
	for i := range p {
		numbers[i] = p.number(i)
	}
	return value.FromNumbers(typeName, numbers)
}
