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
		return narrow(v, kind)
	case []any:
		if len(v) > 0 {
			return parts(v[1:]).decode(parts(v).text(0), kind)
		}
	}
	return nil
}

func narrow(n float64, kind api.TypeKind) any {
	switch kind {
	case api.Float32:
		return float32(n)
	case api.Int32:
		return value.ToInt32(n)
	case api.Int64:
		return value.ToInt64(n)
	}
	return n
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

func (p parts) vector2(i int) value.Vector2 { return value.Vector2{X: p.f(i), Y: p.f(i + 1)} }
func (p parts) vector3(i int) value.Vector3 {
	return value.Vector3{X: p.f(i), Y: p.f(i + 1), Z: p.f(i + 2)}
}
func (p parts) color(i int) value.Color3 {
	return value.Color3{R: p.f(i), G: p.f(i + 1), B: p.f(i + 2)}
}
func (p parts) udim(i int) value.UDim {
	return value.UDim{Scale: p.f(i), Offset: int32(p.number(i + 1))}
}
func (p parts) vector3int16(i int) value.Vector3int16 {
	return value.Vector3int16{X: int16(p.f(i)), Y: int16(p.f(i + 1)), Z: int16(p.f(i + 2))}
}

func (p parts) decode(typeName string, kind api.TypeKind) any {
	switch typeName {
	case "Number":
		return narrow(p.number(0), kind)
	case "Bytes":
		data, _ := base64.StdEncoding.DecodeString(p.text(0))
		return string(data)
	case "Ref":
		return value.Ref{ID: strconv.Itoa(int(p.number(0)))}
	case "Enum":
		if enum := api.Enum(p.text(0)); enum != nil {
			if item, ok := enum.ItemByValue(int(p.number(1))); ok {
				return enum.Value(item)
			}
		}
		return value.Enum(p.number(1))
	case "Content":
		return value.Content{URI: p.text(0)}
	case "Font":
		return value.Font{Family: p.text(0), Weight: uint16(p.number(1)), Style: uint8(p.number(2))}
	case "Axes":
		return value.Axes(p.number(0))
	case "Faces":
		return value.Faces(p.number(0))
	case "BrickColor":
		return value.BrickColor(p.number(0))
	case "CFrame":
		var components [12]float32
		for i := range components {
			components[i] = p.f(i)
		}
		return value.CFrameFromComponents(components)
	case "Color3":
		return p.color(0)
	case "NumberRange":
		return value.NumberRange{Min: p.f(0), Max: p.f(1)}
	case "PhysicalProperties":
		return value.PhysicalProperties{
			Custom: len(p) > 0, Density: p.f(0), Friction: p.f(1), Elasticity: p.f(2),
			FrictionWeight: p.f(3), ElasticityWeight: p.f(4), AcousticAbsorption: p.f(5),
		}
	case "Ray":
		return value.Ray{Origin: p.vector3(0), Direction: p.vector3(3)}
	case "Rect":
		return value.Rect{Min: p.vector2(0), Max: p.vector2(2)}
	case "Region3":
		return value.Region3{Min: p.vector3(0), Max: p.vector3(3)}
	case "Region3int16":
		return value.Region3int16{Min: p.vector3int16(0), Max: p.vector3int16(3)}
	case "UDim":
		return p.udim(0)
	case "UDim2":
		return value.UDim2{X: p.udim(0), Y: p.udim(2)}
	case "Vector2":
		return p.vector2(0)
	case "Vector2int16":
		return value.Vector2int16{X: int16(p.f(0)), Y: int16(p.f(1))}
	case "Vector3":
		return p.vector3(0)
	case "Vector3int16":
		return p.vector3int16(0)
	}
	return p.decodeList(typeName)
}

func (p parts) decodeList(typeName string) any {
	switch typeName {
	case "ColorSequence":
		var sequence value.ColorSequence
		for k := range slices.Chunk(p, 4) {
			sequence.Keypoints = append(sequence.Keypoints, value.ColorSequenceKeypoint{Time: k.f(0), Value: k.color(1)})
		}
		return sequence
	case "NumberSequence":
		var sequence value.NumberSequence
		for k := range slices.Chunk(p, 3) {
			sequence.Keypoints = append(sequence.Keypoints, value.NumberSequenceKeypoint{Time: k.f(0), Value: k.f(1), Envelope: k.f(2)})
		}
		return sequence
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
	return nil
}
