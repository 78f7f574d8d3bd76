package api

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

const unknownDefault = "?"

// Default returns the value that a property has in a new instance of c, as one
// of package value's types, or nil for an empty reference. When the table does
// not know it, or the engine computes it (as Position from CFrame), known is false.
func (c *ClassInfo) Default(property string) (v any, known bool) {
	member := c.Property(property)
	if member == nil {
		return nil, false
	}
	for class := c; class != nil; class = class.Super {
		if text, listed := class.defaults[member.Name]; listed {
			if text == "" {
				return member.Type.Zero()
			}
			return parseDefault(member.Type, text)
		}
	}
	switch {
	case member.Name == "Name", member.Name == "ClassName":
		return c.Name, true
	case member.ReadOnly || !c.ancestor(member.Class).described:
		return nil, false
	}
	return member.Type.Zero()
}

// Zero returns the type's empty value: false, 0, "", the identity CFrame, the
// enum item numbered 0, nil for a reference. Some types have none.
func (t Type) Zero() (v any, ok bool) {
	switch t.Kind {
	case Object:
		return nil, true
	case EnumType:
		if enum := Enum(t.Name); enum != nil {
			if item, found := enum.ItemByValue(0); found {
				return enum.Value(item), true
			}
		}
		return nil, false
	case DataType:
		if v, found := zeroValues[t.Name]; found {
			return v, true
		}
	}
	return parseDefault(t, "")
}

var zeroValues = map[string]any{
	"Attributes":           value.Attributes{},
	"NetAssetRef":          value.NetAssetRef(""),
	"SharedString":         value.SharedString(""),
	"Axes":                 value.Axes(0),
	"Faces":                value.Faces(0),
	"PhysicalProperties":   value.PhysicalProperties{},
	"Ray":                  value.Ray{},
	"SecurityCapabilities": value.SecurityCapabilities(0),
}

// Value returns an item of e as a property holds it.
func (e *EnumInfo) Value(item EnumItem) value.EnumItem {
	return value.EnumItem{Enum: e.Name, Name: item.Name, Value: int32(item.Value)}
}

// parseDefault reads a default as supplement.txt writes it. Numbers left out are zero.
func parseDefault(t Type, text string) (any, bool) {
	if text == unknownDefault {
		return nil, false
	}
	switch t.Kind {
	case Bool:
		return text == "true", true
	case String:
		if t.Name == "BinaryString" {
			data, err := base64.StdEncoding.DecodeString(text)
			return string(data), err == nil
		}
		return text, true
	case EnumType:
		enum := SavedEnum(t.Name)
		item, found := enum.Item(text)
		return enum.Value(item), found
	case DataType:
		return parseDataType(t.Name, text)
	}
	number, _ := strconv.ParseFloat(text, 64)
	switch t.Kind {
	case Number, Float64:
		return number, true
	case Float32:
		return float32(number), true
	case Int32:
		return int32(number), true
	case Int64:
		return int64(number), true
	}
	return nil, false
}

func parseDataType(name, text string) (any, bool) {
	var n [12]float32
	words := strings.Fields(text)
	for i, word := range words {
		number, _ := strconv.ParseFloat(word, 32)
		n[i] = float32(number)
	}
	// Colours are written in bytes, as Studio shows them.
	color := value.Color3{R: n[0] / 255, G: n[1] / 255, B: n[2] / 255}
	udim := func(i int) value.UDim { return value.UDim{Scale: n[i], Offset: int32(n[i+1])} }

	switch name {
	case "Vector2":
		return value.Vector2{X: n[0], Y: n[1]}, true
	case "Vector3":
		return value.Vector3{X: n[0], Y: n[1], Z: n[2]}, true
	case "CFrame":
		cframe := value.IdentityCFrame
		cframe.Position = value.Vector3{X: n[0], Y: n[1], Z: n[2]}
		if len(words) == len(n) {
			cframe.Rotation = value.Matrix3{[3]float32(n[3:]), [3]float32(n[6:]), [3]float32(n[9:])}
		}
		return cframe, true
	case "Color3":
		return color, true
	case "UDim":
		return udim(0), true
	case "UDim2":
		return value.UDim2{X: udim(0), Y: udim(2)}, true
	case "Rect":
		return value.Rect{Min: value.Vector2{X: n[0], Y: n[1]}, Max: value.Vector2{X: n[2], Y: n[3]}}, true
	case "NumberRange":
		return value.NumberRange{Min: n[0], Max: n[1]}, true
	case "NumberSequence":
		return value.NumberSequence{Keypoints: []value.NumberSequenceKeypoint{{Value: n[0]}, {Time: 1, Value: n[0]}}}, true
	case "ColorSequence":
		return value.ColorSequence{Keypoints: []value.ColorSequenceKeypoint{{Value: color}, {Time: 1, Value: color}}}, true
	case "Content":
		return value.Content{URI: text}, true
	case "SharedString":
		data, _ := base64.StdEncoding.DecodeString(text)
		return value.SharedString(data), true
	case "BrickColor":
		return value.BrickColor(n[0]), text != ""
	case "Axes":
		return value.Axes(n[0]), true
	case "Faces":
		return value.Faces(n[0]), true
	case "Font":
		return value.Font{Family: "rbxasset://fonts/families/" + text + ".json", Weight: 400}, text != ""
	}
	return nil, false
}
