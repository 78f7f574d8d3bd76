package pull

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/sync/project"
)

// A class remembers what a pull has worked out about one of Roblox's.
type class struct {
	*api.ClassInfo
	name       string
	ignores    map[string]bool // from "ignoreProperties"
	sees       func(class, property string) bool
	properties map[string]*property
}

type property struct {
	name     string
	member   *api.Member // nil for one that only Roblox's files know
	standard any         // nil when it is not known
	ignored  bool
	identity bool // it differs between copies of an instance, and is never written
	// absenceIsDefault says that a place which does not give it has the default.
	absenceIsDefault bool
}

func newClass(name string, sees func(class, property string) bool) *class {
	return &class{cmp.Or(api.Class(name), api.Class("Instance")), name, map[string]bool{}, sees, map[string]*property{}}
}

func (p *planner) class(name string) *class {
	if known := p.classes[name]; known != nil {
		return known
	}
	c := newClass(name, p.Sees)
	for owner, names := range p.rules.IgnoreProperties {
		if owner != name && !c.IsA(owner) {
			continue
		}
		for _, ignored := range names {
			c.ignores[ignored] = true
			if member := c.Property(ignored); member != nil {
				c.ignores[member.Name], c.ignores[member.Successor] = true, true
			}
		}
	}
	p.classes[name] = c
	return c
}

func (c *class) property(name string) *property {
	if known := c.properties[name]; known != nil {
		return known
	}
	p := &property{name: name, member: c.Property(name), ignored: c.ignores[name]}
	p.identity = name == "UniqueId" || name == "HistoryId" || name == "ScriptGuid"
	p.standard, p.absenceIsDefault = c.Default(name)
	if !p.absenceIsDefault {
		p.standard, _ = api.SavedClass(c.name).Default(name)
	}
	if p.ignored || !modelfile.IsStored(c.name, name) || c.sees != nil && !c.sees(c.name, name) {
		p.absenceIsDefault = false
	}
	c.properties[name] = p
	return p
}

// plain takes from a value the differences that come only from where it was read.
func plain(v any) any {
	switch v := v.(type) {
	case value.BinaryString, value.SharedString, value.ContentID, value.NetAssetRef:
		return reflect.ValueOf(v).String()
	case value.Content:
		return v.URI
	case value.EnumItem:
		return value.Enum(v.Value)
	case value.Font:
		v.CachedFaceID = ""
		return v
	case value.Attributes:
		styles := value.Attributes{}
		for name, style := range v {
			styles[name] = plain(style)
		}
		return styles
	case int32:
		return float64(v)
	}
	return v
}

func (p *property) plain(v any) any {
	if v == nil {
		v = p.standard
	}
	switch v := v.(type) {
	case value.Color3:
		if p.isBytes() {
			return v.Uint8()
		}
	case string:
		if p.name == "Source" {
			return sourceText(v)
		}
		if p.name == "Contents" {
			if table, ok := project.CSV(v); ok {
				return table
			}
		}
	}
	if p.member == nil && p.standard == nil && isBlank(v) {
		return nil // its default is not known, and most likely this
	}
	return plain(v)
}

func (p *property) isBytes() bool { return p.member != nil && p.member.StoredAs == "Color3uint8" }

// sourceText is what a file makes of a script's source, which means the same.
func sourceText(source string) string {
	for strings.Contains(source, "\r\n") {
		source = strings.ReplaceAll(source, "\r\n", "\n")
	}
	return strings.TrimLeft(source, "\uFEFF")
}

func isBlank(v any) bool {
	if pivot, ok := v.(value.OptionalCFrame); ok && pivot.Present {
		v = pivot.CFrame
	}
	cframe, _ := v.(value.CFrame)
	return v == nil || cframe == value.IdentityCFrame || reflect.ValueOf(v).IsZero()
}

// same takes nil for the default.
func (p *property) same(a, b any) bool {
	return p.identity || p.name == "SourceAssetId" || value.Equal(a, b) || same(p.plain(a), p.plain(b))
}

// Roblox's XML keeps six digits of the numbers in ranges and sequences, and angles do not convert exactly.
const tolerance = 1e-5

func same(a, b any) bool {
	if value.Equal(a, b) {
		return true
	}
	switch a := a.(type) {
	case float32:
		if wide, ok := b.(float64); ok {
			b = float32(wide)
		}
	case float64:
		if _, narrow := b.(float32); narrow {
			return same(b, a)
		}
	case value.CFrame:
		if b, ok := b.(value.CFrame); ok && a.Position == b.Position && near(a.Rotation, b.Rotation, 1) {
			return true
		}
	case value.Attributes:
		b, ok := b.(value.Attributes)
		return ok && maps.EqualFunc(a, b, same)
	case value.NumberRange, value.NumberSequence, value.ColorSequence:
		if reflect.TypeOf(a) == reflect.TypeOf(b) && near(a, b, 0) {
			return true
		}
	}
	// The printed form settles NaN, which is not equal to itself.
	return reflect.TypeOf(a) == reflect.TypeOf(b) && fmt.Sprint(a) == fmt.Sprint(b)
}

// near compares two values of one type that are made of floats. Those below scale count as that large.
func near(a, b any, scale float64) bool {
	return slices.EqualFunc(value.Numbers(a), value.Numbers(b), func(x, y float64) bool { return math.Abs(x-y) <= tolerance*max(math.Abs(x), scale) })
}

// A difference lists, sorted, the settings in which an item differs from an instance.
type difference struct {
	properties, attributes []string
	tags                   bool
}

func (d difference) isEmpty() bool { return len(d.properties)+len(d.attributes) == 0 && !d.tags }

// compare leaves out references, and the attributes that Roblox keeps for itself.
func (p *planner) compare(it *item, was *tree.Instance) difference {
	class := p.class(it.class)
	return difference{
		properties: diff.ChangedKeys(modelfile.Canonical(was), it.properties, func(name string, a, b any) bool {
			_, isRef := a.(value.Ref)
			return isRef || class.property(name).same(a, b)
		}),
		attributes: diff.ChangedKeys(was.Attributes, it.attributes, func(name string, a, b any) bool {
			return isRobloxs(name) || same(plain(a), plain(b))
		}),
		tags: !slices.Equal(tagSet(was.Tags), tagSet(it.tags)),
	}
}

func isRobloxs(attribute string) bool { return strings.HasPrefix(attribute, "RBX") }

func tagSet(tags []string) []string { return slices.Compact(slices.Sorted(slices.Values(tags))) }
