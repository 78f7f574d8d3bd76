package project

import (
	"cmp"
	"slices"

	"github.com/tailscale/hujson"
)

// fields returns an object's values, sorted by key. Of a repeated key the last counts.
func (v jsonValue) fields() []jsonValue {
	object, ok := v.node.Value.(*hujson.Object)
	if !ok {
		v.mismatch("an object")
		return nil
	}
	var fields []jsonValue
	for i := range slices.Backward(object.Members) {
		member := &object.Members[i]
		fields = append(fields, jsonValue{v.doc, &member.Value, member.Name.Value.(hujson.Literal).String()})
	}
	slices.SortStableFunc(fields, func(a, b jsonValue) int { return cmp.Compare(a.key, b.key) })
	warned := false
	return slices.CompactFunc(fields, func(a, b jsonValue) bool {
		if a.key == b.key && !warned {
			warned = true
			a.warn("Merge the two, or rename one.", "%q is given twice, and only the last counts", shorten(a.key))
		}
		return a.key == b.key
	})
}

// A jsonObject is an object with known keys. It remembers which were asked
// for, so that it can list the others.
type jsonObject struct {
	jsonValue
	all   []jsonValue
	known []string
}

func (v jsonValue) object() *jsonObject { return &jsonObject{jsonValue: v, all: v.fields()} }

// get returns the field with any of these keys. A null counts as left out.
func (o *jsonObject) get(keys ...string) (jsonValue, bool) {
	o.known = append(o.known, keys...)
	for _, field := range o.all {
		if slices.Contains(keys, field.key) && field.kind() != 'n' {
			return field, true
		}
	}
	return o.jsonValue, false
}

func (o *jsonObject) require(keys ...string) jsonValue {
	field, ok := o.get(keys...)
	if !ok {
		o.fail("Add it, or check its spelling.", "%q is missing", keys[0])
	}
	return field
}

// others returns the fields that were not asked for.
func (o *jsonObject) others() []jsonValue {
	return slices.DeleteFunc(slices.Clone(o.all), func(field jsonValue) bool { return slices.Contains(o.known, field.key) })
}

func (o *jsonObject) refuseOthers() {
	for _, field := range o.others() {
		field.fail(fixByChoosing(field.key, o.known), "unknown key %q", shorten(field.key))
		return
	}
}

// warnOfOthers is for the objects in which Rojo ignores unknown keys.
func (o *jsonObject) warnOfOthers() {
	for _, field := range o.others() {
		field.warn(fixByChoosing(field.key, o.known), "unknown key %q has no effect", shorten(field.key))
	}
}

// optional sets *target from a field, if the object has it.
func optional[T any](o *jsonObject, key string, target *T, convert func(jsonValue) T) {
	if field, ok := o.get(key); ok {
		*target = convert(field)
	}
}

// optionalList is optional for an array.
func optionalList[T any](o *jsonObject, key string, target *[]T, convert func(jsonValue) T) {
	optional(o, key, target, func(v jsonValue) []T { return each(v, convert) })
}
