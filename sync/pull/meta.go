package pull

import (
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// MetaText returns a new meta file that gives an instance's properties, attributes
// and tags, or "" if it has none. It also names those that JSON cannot hold.
func MetaText(instance *tree.Instance) (text string, leftOut []string) {
	doc, class := newDocument(), api.Class(instance.Class)
	for _, name := range slices.Sorted(maps.Keys(instance.Properties)) {
		if written, ok := propertyJSON(class.Property(name), instance.Properties[name]); ok {
			doc.top().object("properties").set(name, written)
		} else {
			leftOut = append(leftOut, name)
		}
	}
	if len(instance.Tags) > 0 {
		doc.top().object("properties").set("Tags", listOf(instance.Tags, quote))
	}
	for _, name := range slices.DeleteFunc(slices.Sorted(maps.Keys(instance.Attributes)), isRobloxs) {
		if written, ok := attributeJSON(instance.Attributes[name]); ok && utf8.ValidString(name) {
			doc.top().object("attributes").set(name, written)
		} else {
			leftOut = append(leftOut, name)
		}
	}
	if len(doc.top().keys()) == 0 {
		return "", leftOut
	}
	return doc.text(), leftOut
}
