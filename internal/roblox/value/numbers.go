package value

import "reflect"

// numeric holds a zero of each type that is made only of numbers, by its TypeName.
var numeric = map[string]any{
	"Axes": Axes(0), "Faces": Faces(0), "BrickColor": BrickColor(0), "CFrame": CFrame{}, "Color3": Color3{},
	"ColorSequence": ColorSequence{}, "NumberRange": NumberRange{}, "NumberSequence": NumberSequence{},
	"Ray": Ray{}, "Rect": Rect{}, "Region3": Region3{}, "Region3int16": Region3int16{}, "UDim": UDim{}, "UDim2": UDim2{},
	"Vector2": Vector2{}, "Vector2int16": Vector2int16{}, "Vector3": Vector3{}, "Vector3int16": Vector3int16{},
}

// IsNumeric reports whether a type is made only of numbers.
func IsNumeric(typeName string) bool { return numeric[typeName] != nil }

// Numbers lists the numbers in a value of a numeric type, or in an array, in the order of its fields.
func Numbers(v any) []float64 { return appendNumbers(make([]float64, 0, 12), reflect.ValueOf(v)) }

func appendNumbers(list []float64, v reflect.Value) []float64 {
	switch {
	case v.CanFloat():
		return append(list, v.Float())
	case v.CanInt():
		return append(list, float64(v.Int()))
	case v.CanUint():
		return append(list, float64(v.Uint()))
	}
	for i := range PartCount(v) {
		list = appendNumbers(list, Part(v, i))
	}
	return list
}

// FromNumbers is the inverse of Numbers. Numbers left out are zero. It returns nil for a type that is not numeric.
func FromNumbers(typeName string, numbers []float64) any {
	if !IsNumeric(typeName) {
		return nil
	}
	v := reflect.New(reflect.TypeOf(numeric[typeName])).Elem()
	fill(v, numbers)
	return v.Interface()
}

func fill(v reflect.Value, numbers []float64) (rest []float64) {
	switch {
	case len(numbers) == 0:
		return nil
	case v.CanFloat():
		v.SetFloat(numbers[0])
	case v.CanInt():
		v.SetInt(int64(numbers[0]))
	case v.CanUint():
		v.SetUint(uint64(numbers[0]))
	default:
		for i := 0; i < PartCount(v) || v.Kind() == reflect.Slice && len(numbers) > 0; i++ {
			if v.Kind() == reflect.Slice {
				v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			}
			numbers = fill(Part(v, i), numbers)
		}
		return numbers
	}
	return numbers[1:]
}

// PartCount returns the number of a struct's fields, or of a list's items.
func PartCount(v reflect.Value) int {
	if v.Kind() == reflect.Struct {
		return v.NumField()
	}
	return v.Len()
}

// Part returns a struct's field, or a list's item.
func Part(v reflect.Value, i int) reflect.Value {
	if v.Kind() == reflect.Struct {
		return v.Field(i)
	}
	return v.Index(i)
}
