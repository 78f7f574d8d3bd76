// Package projectfile completes classes, properties and their values in Rojo's
// project, meta and model files, while those are half typed.
package projectfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	Project Format = ".project"
	Meta    Format = ".meta"
	Model   Format = ".model"
)

// FormatOf uses a file's name. It returns "" for any other file.
func FormatOf(file string) Format {
	extension := filepath.Ext(file)
	format := Format(filepath.Ext(strings.TrimSuffix(file, extension)))
	if (extension == ".json" || extension == ".jsonc") && formatKeys[format] != nil {
		return format
	}
	return ""
}

var formatKeys = map[Format][]string{
	Project: {"$className", "$path", "$properties", "$attributes", "$id", "$ignoreUnknownInstances"},
	Meta:    {"className", "properties", "attributes", "id", "ignoreUnknownInstances"},
	Model:   {"name", "className", "properties", "attributes", "children", "id"},
}

// Kind is what an Item names.
type Kind uint8

// The kinds of Item.
const (
	Key Kind = iota
	Class
	Property
	Value
)

// Item is one completion. Text replaces the bytes from Start to End.
type Item struct {
	Label, Detail, Text string
	Kind                Kind
	Start, End          int
}

// Document is a file being edited.
type Document struct {
	Format Format
	Text   string
	// ClassOf returns the class of the instance that the project file's node with these
	// names makes, or with none the class that a meta file applies to. It may return "".
	ClassOf func(names []string) string
}

// Complete returns what may be written at a byte offset.
func (d Document) Complete(offset int) []Item {
	at := findCursor(d.Text, offset)
	if at.in == nil || at.in.isArray {
		return nil
	}
	items := slices.DeleteFunc(d.offers(at), func(item Item) bool {
		_, given := at.in.strings[item.Label]
		return at.isKey && given
	})
	for i := range items {
		item := &items[i]
		item.Start, item.End = at.start, at.end
		if at.quoted {
			item.Text = item.Label
		} else {
			item.Text = cmp.Or(item.Text, strconv.Quote(item.Label))
		}
	}
	return items
}

func (d Document) offers(at cursor) (items []Item) {
	switch node := at.in.parent; {
	case node != nil && d.isNode(node) && d.isKey(at.in.key, "properties"):
		class := api.Class(cmp.Or(d.classOf(node), "Instance"))
		if at.isKey {
			return properties(class)
		}
		return values(class, at)
	case !d.isNode(at.in):
	case at.isKey:
		for _, key := range formatKeys[d.Format] {
			items = append(items, Item{Label: key, Kind: Key})
		}
		if d.Format == Project && at.in.strings["$className"] == "DataModel" {
			items = append(items, classes(func(class *api.ClassInfo) bool { return class.Service })...)
		}
	case d.isKey(at.key, "className"):
		return classes(func(class *api.ClassInfo) bool {
			return class.Creatable || d.Format == Project && (class.Service || slices.Contains(placeParts, class.Name))
		})
	}
	return items
}

// placeParts are the classes of a place that are neither services nor creatable.
var placeParts = []string{"DataModel", "StarterPlayerScripts", "StarterCharacterScripts", "Terrain"}

// isKey allows for the "$" of project files, and the capitals of older models.
func (d Document) isKey(key, name string) bool {
	if d.Format == Project {
		return key == "$"+name
	}
	return strings.EqualFold(key, name)
}

// isNode reports whether an object describes an instance.
func (d Document) isNode(c *container) bool {
	switch {
	case c.isArray:
		return false
	case d.Format == Project:
		return c.parent != nil && (c.parent.parent == nil && c.key == "tree" || !strings.HasPrefix(c.key, "$") && d.isNode(c.parent))
	}
	return c.parent == nil || d.Format == Model && c.parent.isArray && d.isKey(c.parent.key, "children")
}

func (d Document) classOf(node *container) string {
	if class := node.first("$className", "className", "ClassName"); class != "" {
		return class
	}
	if class := api.Class(node.key); class != nil && (class.Service || slices.Contains(placeParts, class.Name)) {
		return class.Name
	}
	var names []string
	for ; node.parent != nil && node.parent.parent != nil; node = node.parent {
		names = slices.Insert(names, 0, node.key)
	}
	return d.ClassOf(names)
}

func classes(wanted func(*api.ClassInfo) bool) (items []Item) {
	for _, name := range api.Classes() {
		if class := api.Class(name); wanted(class) && !class.Deprecated && class.Super != nil {
			items = append(items, Item{Label: name, Detail: class.Super.Name, Kind: Class})
		}
	}
	return items
}

func properties(class *api.ClassInfo) (items []Item) {
	for _, m := range class.Members() {
		// A reference, and so the parent, cannot be written as a value.
		if m.Kind == api.Property && m.AliasOf == "" && !m.ReadOnly && !m.Deprecated && m.Type.Kind != api.Object && m.Name != "Name" {
			items = append(items, Item{Label: m.Name, Detail: m.Type.String(), Kind: Property})
		}
	}
	return items
}

func values(class *api.ClassInfo, at cursor) (items []Item) {
	switch property := class.Property(at.key); {
	case property == nil:
	case property.Type.Kind == api.Bool && !at.quoted:
		return []Item{{Label: "true", Text: "true", Kind: Value}, {Label: "false", Text: "false", Kind: Value}}
	case property.Type.Kind == api.EnumType:
		for _, item := range api.Enum(property.Type.Name).Items {
			items = append(items, Item{Label: item.Name, Detail: property.Type.String(), Kind: Value})
		}
	}
	return items
}
