package modelfile

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// The stored properties that a tree keeps in fields of their own.
const (
	nameProperty       = "Name"
	tagsProperty       = "Tags"
	attributesProperty = "AttributesSerialize"
)

// The stored types that package value has no use for.
type (
	protectedString string
	// A referent is an instance's number in a file, or noReferent.
	referent int32
)

const noReferent referent = -1

// A field is one property of one class: its two names, and its two types.
type field struct {
	name, storedName string
	member           *api.Member // nil when the table does not know it
	// saved is the property as files know it, which may be without a member. It is nil for one newer than rbxls.
	saved *api.Member
	enum  *api.EnumInfo
	// shownAs is set when scripts see this property as another: see twins.
	shownAs string
	// fallback is the default, in the tree's type.
	fallback   any
	hasDefault bool
}

// fields remembers lookups for one file.
type fields map[[2]string]*field

// get takes either of a property's names.
func (all fields) get(className, name string) *field {
	f := all[[2]string{className, name}]
	if f == nil {
		f = newField(className, strings.Clone(name))
		all[[2]string{className, name}] = f
	}
	return f
}

// classOf returns Instance for a class that is newer than the table.
func classOf(name string) *api.ClassInfo { return cmp.Or(api.Class(name), api.Class("Instance")) }

func savedClassOf(name string) *api.ClassInfo {
	return cmp.Or(api.SavedClass(name), api.SavedClass("Instance"))
}

func newField(className, name string) *field {
	class := classOf(className)
	f := &field{name: name, storedName: name, member: class.Property(name)}
	f.saved = savedClassOf(className).Property(name)
	if f.member != nil {
		f.name = f.member.Name
		f.storedName = cmp.Or(f.member.StoredAs, f.member.Name)
		if f.member.Type.Kind == api.EnumType {
			f.enum = api.Enum(f.member.Type.Name)
		}
	}
	for _, twin := range twins {
		if twin.stored == name && class.IsA(twin.class) {
			f.shownAs = twin.shown
		}
	}
	f.fallback, f.hasDefault = class.Default(cmp.Or(f.shownAs, name))
	if f.hasDefault && f.fallback == nil {
		f.fallback = value.Ref{}
	}
	return f
}

// fromStored converts a value to the type that a tree holds. One that does not
// fit the property stays as it is.
func (f *field) fromStored(v any) any {
	text, isText := textOf(v)
	if f.member == nil {
		// The binary format has one type for text and bytes, where XML has two.
		switch v.(type) {
		case string, protectedString:
			if !isPlainText(text) {
				return value.BinaryString(text)
			}
			return text
		}
		return v
	}

	t := f.member.Type
	switch v := v.(type) {
	case value.Enum:
		if f.enum != nil {
			if item, found := f.enum.ItemByValue(int(v)); found {
				return f.enum.Value(item)
			}
		}
	case value.Color3uint8:
		return v.Color3()
	case int32:
		if t.Name == "BrickColor" {
			return value.BrickColor(v)
		}
	}
	switch {
	case !isText:
		return withWidth(v, t.Kind, api.Float64)
	case t.Name == "Content":
		return value.Content{URI: text}
	case t.Name == "NetAssetRef":
		return value.NetAssetRef(text)
	case t.Name == "MaterialColors":
		return decodeMaterialColors(text)
	case t.Name == "Attributes":
		return DecodeStyles(text)
	}
	return text
}

// toStored is the inverse of fromStored, for all but references.
func (f *field) toStored(v any) any {
	switch v := v.(type) {
	case value.EnumItem:
		return value.Enum(v.Value)
	case value.MaterialColors:
		return value.BinaryString(encodeMaterialColors(v))
	case value.Tags:
		return value.BinaryString(encodeTags(v))
	case value.Attributes:
		// Studio refuses a StyleRule with no bytes, so even none are written with their count.
		if blob, err := encodeAttributes(v); err == nil {
			return value.BinaryString(blob)
		}
	case value.Color3:
		if f.storedName == "Color3uint8" {
			return v.Uint8()
		}
	}
	if f.member == nil {
		return v
	}
	text, isText := textOf(v)
	if !isText {
		return withWidth(v, f.saved.Type.Kind, api.Float32)
	}
	switch f.member.Type.Name {
	case "ProtectedString":
		return protectedString(text)
	case "ContentId":
		return value.ContentID(text)
	case "BinaryString":
		return value.BinaryString(text)
	case "Content":
		return value.Content{URI: text}
	case "Attributes":
		return value.BinaryString(text)
	}
	return v
}

// withWidth converts a number to a property's kind. Where the table gives no
// width, a float takes the one given here and an integer keeps its own.
func withWidth(v any, kind, unknownFloat api.TypeKind) any {
	var number float64
	var has api.TypeKind
	switch v := v.(type) {
	case float32:
		number, has = float64(v), api.Float32
	case float64:
		number, has = v, api.Float64
	case int32:
		number, has = float64(v), api.Int32
	case int64:
		number, has = float64(v), api.Int64
	default:
		return v
	}
	if kind == api.Number && (has == api.Float32 || has == api.Float64) {
		kind = unknownFloat
	}
	switch {
	case kind == has || kind == api.Number || !kind.IsNumber():
		return v
	case kind == api.Int32 || kind == api.Int64:
		number = math.Round(number)
	}
	return kind.Convert(number)
}

func textOf(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case protectedString:
		return string(v), true
	case value.BinaryString:
		return string(v), true
	case value.SharedString:
		return string(v), true
	case value.NetAssetRef:
		return string(v), true
	case value.ContentID:
		return string(v), true
	case value.Content:
		return v.URI, true
	}
	return "", false
}

func isPlainText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' })
}
