package project

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// typeNames lists the types that a value can name, as in {"Vector3": [1, 2, 3]}.
var typeNames = strings.Fields(`Attributes Axes BinaryString Bool BrickColor CFrame Color3 Color3uint8
	ColorSequence Content ContentId Enum EnumItem Faces Float32 Float64 Font Int32 Int64 MaterialColors
	NumberRange NumberSequence OptionalCFrame PhysicalProperties Ray Rect Region3 Region3int16
	SecurityCapabilities String Tags UDim UDim2 UniqueId Vector2 Vector2int16 Vector3 Vector3int16`)

// splitExplicit takes apart a value that names its type. Any other is its own payload.
func splitExplicit(v jsonValue) (typeName string, payload jsonValue, ok bool) {
	if object, isObject := v.node.Value.(*hujson.Object); isObject && len(object.Members) == 1 {
		if field := v.fields()[0]; slices.Contains(typeNames, field.key) {
			return field.key, jsonValue{v.doc, field.node, v.key}, true
		}
	}
	return "", v, false
}

func explicitValue(typeName string, v jsonValue) any {
	switch typeName {
	case "Bool":
		return v.bool()
	case "String":
		return v.string()
	case "Float32":
		return v.float32()
	case "Float64":
		return v.number()
	case "Int32":
		return int32(v.integer(math.MinInt32, math.MaxInt32))
	case "Int64":
		return v.integer(math.MinInt64, math.MaxInt64)
	case "Enum":
		return value.Enum(v.integer(0, math.MaxUint32))
	case "EnumItem":
		return explicitEnumItem(v.object())
	case "BrickColor":
		number := v.integer(0, math.MaxUint16)
		if int64(value.BrickColorFromNumber(int(number))) != number {
			v.mismatch("the number of a BrickColor")
		}
		return value.BrickColor(number)
	case "SecurityCapabilities":
		bits, err := strconv.ParseUint(string(v.literal("a whole number", '0')), 10, 64)
		if err != nil {
			v.mismatch("a whole number that is not negative")
		}
		return value.SecurityCapabilities(bits)
	case "UniqueId":
		return uniqueID(v)
	case "BinaryString":
		data, err := base64.StdEncoding.DecodeString(v.string())
		if err != nil {
			v.mismatch("base64 text")
		}
		return value.BinaryString(data)
	case "ContentId":
		return value.ContentID(v.string())
	case "Content":
		if v.kind() == '"' && v.string() == "None" {
			return value.Content{}
		} else if v.kind() == '"' {
			return value.Content{URI: v.string()} // as projects for Rojo 7.4 have it
		} else if v.kind() != '{' {
			v.mismatch(`"None" or {"Uri": "…"}`)
		}
		return value.Content{URI: v.object().require("Uri").string()}
	case "Tags":
		return value.Tags(each(v, jsonValue.string))
	case "Attributes":
		return parseAttributes(v)
	case "Axes":
		return value.Axes(bitSet(v, "X", "Y", "Z"))
	case "Faces":
		return value.Faces(bitSet(v, "Right", "Top", "Back", "Left", "Bottom", "Front"))
	case "Color3uint8":
		return tupleOf[value.Color3uint8](v)
	case "MaterialColors":
		colors := value.MaterialColors{}
		for _, field := range v.fields() {
			if _, found := api.Enum("Material").Item(field.key); !found {
				field.fail("Use the name of a terrain material, such as Grass.", "%q is not a material", field.key)
			}
			colors[field.key] = tupleOf[value.Color3uint8](field)
		}
		return colors
	case "NumberSequence":
		return value.NumberSequence{Keypoints: keypoints(v, func(point *jsonObject, time float32) value.NumberSequenceKeypoint {
			keypoint := value.NumberSequenceKeypoint{Time: time, Value: point.require("value").float32()}
			optional(point, "envelope", &keypoint.Envelope, jsonValue.float32)
			return keypoint
		})}
	case "ColorSequence":
		return value.ColorSequence{Keypoints: keypoints(v, func(point *jsonObject, time float32) value.ColorSequenceKeypoint {
			return value.ColorSequenceKeypoint{Time: time, Value: tupleOf[value.Color3](point.require("color"))}
		})}
	case "Font":
		return font(v.object())
	case "PhysicalProperties":
		return physicalProperties(v)
	case "CFrame":
		return cframe(v.object())
	case "OptionalCFrame":
		if v.kind() == 'n' {
			return value.OptionalCFrame{}
		}
		return value.OptionalCFrame{CFrame: cframe(v.object()), Present: true}
	case "Ray":
		fields := v.object()
		return value.Ray{Origin: tupleOf[value.Vector3](fields.require("origin")), Direction: tupleOf[value.Vector3](fields.require("direction"))}
	}
	// Every other type is a tuple.
	result := reflect.New(reflect.TypeOf(value.FromNumbers(typeName, nil))).Elem()
	readTuple(v, result)
	return result.Interface()
}

// tupleOf reads a type that is written as an array of its fields, as a UDim2 is [[0.5, 10], [0.5, 10]].
func tupleOf[T any](v jsonValue) (result T) {
	readTuple(v, reflect.ValueOf(&result).Elem())
	return result
}

func readTuple(v jsonValue, into reflect.Value) {
	switch into.Kind() {
	case reflect.Float32:
		into.SetFloat(v.number())
	case reflect.Uint8:
		into.SetUint(uint64(v.integer(0, math.MaxUint8)))
	case reflect.Int16:
		into.SetInt(v.integer(math.MinInt16, math.MaxInt16))
	case reflect.Int32:
		into.SetInt(v.integer(math.MinInt32, math.MaxInt32))
	default:
		for i, item := range v.tuple(value.PartCount(into)) {
			readTuple(item, value.Part(into, i))
		}
	}
}

func cframe(fields *jsonObject) value.CFrame {
	return value.CFrame{Rotation: tupleOf[value.Matrix3](fields.require("orientation")), Position: tupleOf[value.Vector3](fields.require("position"))}
}

// bitSet reads a list of names, each of which sets the bit at its index.
func bitSet(v jsonValue, names ...string) (bits uint8) {
	for _, item := range v.array() {
		if i := slices.Index(names, item.oneOf(names)); i >= 0 {
			bits |= 1 << i
		}
	}
	return bits
}

func keypoints[T any](v jsonValue, convert func(point *jsonObject, time float32) T) []T {
	list := v.object().require("keypoints")
	points := each(list, func(v jsonValue) T {
		point := v.object()
		return convert(point, point.require("time").float32())
	})
	if len(points) < 2 {
		list.mismatch("at least two keypoints")
	}
	return points
}

// explicitEnumItem leaves the name empty for an item that is newer than the table.
func explicitEnumItem(fields *jsonObject) value.EnumItem {
	item, _ := api.ItemOf(fields.require("type").string(), int(fields.require("value").integer(0, math.MaxInt32)))
	return item
}

func font(fields *jsonObject) value.Font {
	f := value.Font{Family: fields.require("family").string(), Weight: 400}
	optional(fields, "weight", &f.Weight, func(v jsonValue) uint16 { return uint16(enumItem(v, api.Enum("FontWeight")).Value) })
	optional(fields, "style", &f.Style, func(v jsonValue) uint8 { return uint8(enumItem(v, api.Enum("FontStyle")).Value) })
	optional(fields, "cachedFaceId", &f.CachedFaceID, jsonValue.string)
	return f
}

func physicalProperties(v jsonValue) value.PhysicalProperties {
	if v.kind() == '"' {
		v.oneOf([]string{"Default"})
		return value.PhysicalProperties{}
	}
	fields := v.object()
	properties := value.PhysicalProperties{
		Custom:             true,
		Density:            fields.require("density").float32(),
		Friction:           fields.require("friction").float32(),
		Elasticity:         fields.require("elasticity").float32(),
		FrictionWeight:     fields.require("frictionWeight").float32(),
		ElasticityWeight:   fields.require("elasticityWeight").float32(),
		AcousticAbsorption: 1,
	}
	optional(fields, "acousticAbsorption", &properties.AcousticAbsorption, jsonValue.float32)
	return properties
}

func uniqueID(v jsonValue) value.UniqueID {
	data, err := hex.DecodeString(v.string())
	if err != nil || len(data) != 16 {
		v.mismatch("32 hexadecimal digits")
		return value.UniqueID{}
	}
	order := binary.BigEndian
	return value.UniqueID{Random: int64(order.Uint64(data)), Time: order.Uint32(data[8:]), Index: order.Uint32(data[12:])}
}
