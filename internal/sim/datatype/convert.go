package datatype

import (
	"math"
	"reflect"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// ToLuau returns a Go value as scripts see it. It takes the types of package
// value and whatever FromLuau gave, and passes a vm.Value through. What scripts
// cannot hold, such as a value.Ref or a value.UniqueID, becomes nil.
func (ts *Types) ToLuau(v any) vm.Value {
	switch v := v.(type) {
	case nil:
		return vm.Nil
	case vm.Value:
		return v
	case bool:
		return vm.Bool(v)
	case string:
		return ts.vm.NewString(v)
	case value.ContentID, value.BinaryString, value.SharedString:
		return ts.vm.NewString(reflect.ValueOf(v).String())
	case float64:
		return vm.Number(v)
	case float32:
		return vm.Number(float64(v))
	case int:
		return vm.Int(v)
	case int32:
		return vm.Int(int(v))
	case int64:
		return vm.Number(float64(v))
	case value.Enum:
		return vm.Number(float64(v))
	case value.Vector3:
		return ts.newVector(v)
	case value.Color3uint8:
		return ts.wrap(v.Color3())
	case value.OptionalCFrame:
		return ts.ToLuau(orNil(v.CFrame, v.Present))
	case value.PhysicalProperties:
		return ts.wrap(orNil(v, v.Custom))
	case value.SecurityCapabilities:
		return ts.wrap(capabilities{stored: v})
	case value.EnumItem:
		return ts.itemOf(v)
	case *api.EnumInfo:
		return ts.enum(v.Name)
	case enumRoot:
		return ts.enumRoot
	}
	return ts.wrap(v)
}

func (ts *Types) newVector(v value.Vector3) vm.Value {
	return ts.vm.NewVector([3]float32{v.X, v.Y, v.Z})
}

func orNil(v any, present bool) any {
	if present {
		return v
	}
	return nil
}

// newList returns a new array of the items.
func newList[T any](ts *Types, items []T) *vm.Table {
	list := ts.vm.NewTable(len(items), 0)
	for i, item := range items {
		list.SetInt(i+1, ts.ToLuau(item))
	}
	return list
}

// dataOf returns the Go value of a vector or any userdata, and otherwise nil.
func dataOf(v vm.Value) any {
	if userdata := v.AsUserdata(); userdata != nil {
		return userdata.Data
	}
	if xyz, isVector := v.AsVector(); isVector {
		return vectorOf(xyz)
	}
	return nil
}

// FromLuau returns nil, a bool, a float64, a string or a data type's Go value.
// For anything else, such as a table or an instance, ok is false.
func (ts *Types) FromLuau(v vm.Value) (converted any, ok bool) {
	switch v.Kind() {
	case vm.KindNil:
		return nil, true
	case vm.KindBoolean:
		return v.Truthy(), true
	case vm.KindNumber:
		return v.AsNumber()
	case vm.KindString:
		return v.AsString()
	}
	data := dataOf(v)
	ok = ts.kindOf(data) != nil
	return orNil(data, ok), ok
}

// Coerce converts v as an assignment to a property of this type does. Numbers
// and strings convert to each other and to enum items, and a bool takes any
// value's truth. Instances, tables and functions are the caller's to check.
func (ts *Types) Coerce(v vm.Value, want api.Type) (converted any, ok bool) {
	switch want.Kind {
	case api.Any:
		return ts.FromLuau(v)
	case api.Bool:
		return v.Truthy(), true
	case api.String:
		return v.ToText()
	case api.EnumType:
		if userdata := v.AsUserdata(); userdata != nil {
			item, _ := userdata.Data.(value.EnumItem)
			return userdata.Data, item.Enum == want.Name // already boxed
		}
		return toItem(v, want.Name)
	case api.DataType:
		return ts.coerceDataType(v, want.Name)
	}
	number, ok := v.ToNumber()
	switch want.Kind {
	case api.Number, api.Float64:
		return number, ok
	case api.Float32:
		return float32(number), ok
	case api.Int32:
		return value.ToInt32(number), ok
	case api.Int64:
		return value.ToInt64(math.Round(number)), ok
	}
	return nil, false
}

func (ts *Types) coerceDataType(v vm.Value, name string) (any, bool) {
	switch {
	case name == "OptionalCFrame":
		cframe, present := as[value.CFrame](v)
		return value.OptionalCFrame{CFrame: cframe, Present: present}, present || v.IsNil()
	case name == "PhysicalProperties" && v.IsNil():
		return value.PhysicalProperties{}, true
	}
	data := dataOf(v)
	if k := ts.kindOf(data); k != nil && k.name == name {
		return data, true
	}
	return nil, false
}
