package project

import (
	"math"
	"reflect"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

// geometry reads the explicit types that are made of vectors.
func geometry(typeName string, v jsonValue) any {
	switch typeName {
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
