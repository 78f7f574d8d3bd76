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
		if item, found := ItemOf(t.Name, 0); found {
			return item, true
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

// ItemOf returns the item of an enum that has this number. It has no name if the table lacks it.
func ItemOf(enumName string, number int) (item value.EnumItem, found bool) {
	var known EnumItem
	if enum := Enum(enumName); enum != nil {
		known, found = enum.ItemByValue(number)
	}
	return value.EnumItem{Enum: enumName, Name: known.Name, Value: int32(number)}, found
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
	if !t.Kind.IsNumber() {
		return nil, false
	}
	number, _ := strconv.ParseFloat(text, 64)
	return t.Kind.Convert(number), true
}

func parseDataType(name, text string) (any, bool) {
	var n [12]float64
	words := strings.Fields(text)
	for i, word := range words {
		n[i], _ = strconv.ParseFloat(word, 32)
	}
	color := value.Color3FromRGB(float32(n[0]), float32(n[1]), float32(n[2])) // written in bytes, as Studio shows it
	switch name {
	case "Vector2", "Vector3", "UDim", "UDim2", "Rect", "NumberRange", "Axes", "Faces":
		return value.FromNumbers(name, n[:]), true
	case "CFrame":
		cframe := value.FromNumbers(name, n[:]).(value.CFrame)
		if len(words) < len(n) {
			cframe.Rotation = value.IdentityCFrame.Rotation
		}
		return cframe, true
	case "Color3":
		return color, true
	case "NumberSequence":
		return value.FromNumbers(name, []float64{0, n[0], 0, 1, n[0], 0}), true
	case "ColorSequence":
		return value.ColorSequence{Keypoints: []value.ColorSequenceKeypoint{{Value: color}, {Time: 1, Value: color}}}, true
	case "Content":
		return value.Content{URI: text}, true
	case "SharedString":
		data, _ := base64.StdEncoding.DecodeString(text)
		return value.SharedString(data), true
	case "BrickColor":
		return value.BrickColor(n[0]), text != ""
	case "Font":
		return value.Font{Family: value.FontFamily(text), Weight: value.WeightRegular}, text != ""
	}
	return nil, false
}
