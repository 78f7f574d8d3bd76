package project

import (
	"cmp"
	"math"
	"reflect"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

func setProperties(instance *tree.Instance, properties jsonValue) {
	class := api.Class(instance.Class)
	for _, field := range properties.fields() {
		typeName, payload, isExplicit := splitExplicit(field)
		switch field.key {
		case "Name", "Parent":
			field.warn("Rename or move the instance itself.", "%s cannot be set as a property, so this has no effect", field.key)
			continue
		case "":
			field.fail("Name it, or remove it.", "a property has no name")
			continue
		case "Tags":
			instance.Tags = each(payload, jsonValue.string)
			continue
		case "Attributes":
			setAttributes(instance, payload)
			continue
		}

		// Every class has what Instance has, even one that is newer than the table.
		member := cmp.Or(class, api.Class("Instance")).Property(field.key)
		switch {
		case member != nil && isExplicit:
			instance.SetProperty(member.Name, conform(field, explicitValue(typeName, payload), member))
		case member != nil:
			instance.SetProperty(member.Name, implicitValue(field, member))
		case isExplicit:
			instance.SetProperty(field.key, explicitValue(typeName, payload))
		default:
			setHiddenProperty(instance, field)
		}
	}
}

// setHiddenProperty reads a bare value for a property that only files know. It gives
// the type that the same value has when it comes from a model file.
func setHiddenProperty(instance *tree.Instance, field jsonValue) {
	class := api.SavedClass(instance.Class)
	member := class.Property(field.key)
	if member == nil {
		if field.doc.err == nil {
			field.fail(fixForUnknownProperty(field.key, class), "%s has no property %q that rbxls knows", instance.Class, field.key)
		}
		return
	}
	v := implicitValue(field, member)
	if item, isItem := v.(value.EnumItem); isItem {
		v = value.Enum(item.Value)
	} else if member.Type.Name == "ContentId" {
		v = value.ContentID(field.string())
	}
	instance.SetProperty(member.Name, v)
}

func fixForUnknownProperty(name string, class *api.ClassInfo) string {
	var names []string
	for _, member := range class.Members() {
		if member.Kind == api.Property && member.AliasOf == "" {
			names = append(names, member.Name)
		}
	}
	return cmp.Or(diag.DidYouMean(name, names), `If Roblox has it, give the value with its type, as in {"Bool": true}.`)
}

// setAttributes replaces all of an instance's attributes, unless there are none to set.
func setAttributes(instance *tree.Instance, v jsonValue) {
	attributes := parseAttributes(v)
	if len(attributes) == 0 {
		return
	}
	unlinkReferences(instance)
	instance.Attributes = attributes
	linkReferences(instance)
}

func parseAttributes(v jsonValue) value.Attributes {
	attributes := value.Attributes{}
	for _, field := range v.fields() {
		if typeName, payload, isExplicit := splitExplicit(field); isExplicit {
			attributes[field.key] = explicitValue(typeName, payload)
			continue
		}
		switch field.kind() {
		case 't', 'f':
			attributes[field.key] = field.bool()
		case '0':
			attributes[field.key] = field.number()
		case '"':
			attributes[field.key] = field.string()
		default:
			field.mismatch(`a bool, a number, a string, or a value with its type, as in {"Vector3": [1, 2, 3]},`)
		}
	}
	return attributes
}

// implicitValue reads a value that does not name its type, using the property's type.
func implicitValue(v jsonValue, member *api.Member) any {
	switch t := member.Type; {
	case t.Kind == api.Bool:
		return v.bool()
	case t.Kind == api.String:
		return v.string()
	case t.Kind == api.Int64 && v.kind() == '0' && v.number() == math.Trunc(v.number()):
		return v.integer(math.MinInt64, math.MaxInt64)
	case t.Kind.IsNumber():
		return asWidth(v.number(), t.Kind)
	case t.Kind == api.EnumType:
		return enumItem(v, api.SavedEnum(t.Name))
	case t.Kind == api.Object:
		v.fail(`Give the target an id, and put that id in this instance's attribute "`+TargetAttribute+member.Name+`".`,
			"%q refers to an instance, so it cannot be written as a value", v.key)
		return nil
	}

	switch name := member.Type.Name; name {
	case "Vector2", "Vector3", "Color3", "Font", "MaterialColors", "Attributes":
		return explicitValue(name, v)
	case "Content":
		return value.Content{URI: v.string()}
	case "CFrame":
		return value.CFrameFromComponents(tupleOf[[12]float32](v))
	default:
		v.fail(`Write it as {"`+name+`": `+cmp.Or(examples[name], "…")+`}.`, "%q is a %s, which must be given with its type", v.key, name)
		return nil
	}
}

var examples = map[string]string{
	"UDim": "[0.5, 10]", "UDim2": "[[0.5, 10], [0.5, 10]]", "BrickColor": "194",
	"NumberRange": "[0, 1]", "Rect": "[[0, 0], [10, 10]]",
}

func enumItem(v jsonValue, enum *api.EnumInfo) value.EnumItem {
	if v.kind() != '"' {
		v.mismatch("the name of an item of Enum." + enum.Name)
	}
	item, found := enum.Item(v.string())
	if !found {
		var names []string
		for _, item := range enum.Items {
			names = append(names, item.Name)
		}
		v.oneOf(names)
	}
	return enum.Value(item)
}

// asWidth rounds a number as a property of that width holds it.
func asWidth(number float64, kind api.TypeKind) any {
	switch kind {
	case api.Int32:
		number = min(max(number, math.MinInt32), math.MaxInt32)
	case api.Int64:
		number = min(max(number, math.MinInt64), math.Nextafter(math.MaxInt64, 0))
	}
	return kind.Convert(number)
}

// conform turns an explicit value into the form in which the property is held.
// One of another type altogether is kept, as Rojo keeps it.
func conform(at jsonValue, v any, member *api.Member) any {
	t := member.Type
	switch given := v.(type) {
	case float32, float64:
		v = conformNumber(v, reflect.ValueOf(v).Float(), t)
	case int32:
		v = conformNumber(v, float64(given), t)
	case int64:
		if t.Kind != api.Int64 {
			v = conformNumber(v, float64(given), t)
		}
	case value.Enum:
		if t.Kind == api.EnumType {
			// An item that is newer than the table stays a number.
			if item, found := api.ItemOf(t.Name, int(given)); found {
				return item
			}
			return v
		}
	case value.Color3uint8:
		v = given.Color3()
	case string, value.ContentID, value.BinaryString:
		v = conformText(v, reflect.ValueOf(v).String(), t)
	case value.Content:
		v = conformText(v, given.URI, t)
	}

	item, _ := v.(value.EnumItem)
	_, isText := v.(string)
	fits := t.Kind == api.Any || strings.EqualFold(value.TypeName(v), t.Name) || t.Kind == api.String && isText ||
		t.Kind == api.Number && value.TypeName(v) == "Float64" || t.Kind == api.EnumType && item.Enum == t.Name
	if !fits {
		at.warn("Give it that type.", "%q is a %s, but is given as a %s", at.key, t, value.TypeName(v))
	}
	return v
}

func conformNumber(v any, number float64, t api.Type) any {
	switch {
	case t.Kind.IsNumber():
		return asWidth(number, t.Kind)
	case t.Name == "BrickColor":
		return value.BrickColor(number)
	}
	return v
}

func conformText(v any, text string, t api.Type) any {
	switch {
	case t.Kind == api.String:
		return text
	case t.Name == "Content":
		return value.Content{URI: text}
	case t.Name == "Attributes":
		return modelfile.DecodeStyles(text)
	}
	return v
}
