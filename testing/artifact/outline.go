package artifact

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/testing/report"
)

const (
	maxOutlineLines    = 1500
	maxOutlineSiblings = 100
	maxOutlineDepth    = 40
	maxValueLength     = 200
)

// Changes outlines how a DataModel differs from what it was at the start. A map
// that nothing touched takes no room, so what the game did stands out.
func Changes(start, now *tree.Instance) []string {
	var o outline
	o.children(start, now, 0)
	if len(o.lines) >= maxOutlineLines {
		return append(o.lines[:maxOutlineLines], "  ... the rest is left out")
	}
	return o.lines
}

type outline struct{ lines []string }

func (o *outline) add(mark string, depth int, text string) {
	o.lines = append(o.lines, mark+" "+strings.Repeat("  ", depth)+strings.ReplaceAll(report.Printable(text), "\n", `\n`))
}

func siblings(parent *tree.Instance) diff.Siblings {
	return diff.Siblings{
		Len:  len(parent.Children),
		Name: func(i int) string { return parent.Children[i].Name },
		Traits: func(i int) diff.Traits {
			return diff.Traits{Class: parent.Children[i].Class, Content: diff.SettingsOf(parent.Children[i]).Digest()}
		},
	}
}

func (o *outline) children(before, after *tree.Instance, depth int) {
	if depth == maxOutlineDepth || len(o.lines) >= maxOutlineLines || after.Folded != nil {
		return
	}
	if before.Folded != nil {
		before = &tree.Instance{Children: before.Folded}
	}
	shown := 0
	remains := map[int]bool{}
	// show keeps the lines that write adds, until there are too many siblings.
	show := func(write func()) {
		from := len(o.lines)
		write()
		if len(o.lines) > from {
			shown++
			if shown > maxOutlineSiblings {
				o.lines = o.lines[:from]
			}
		}
	}
	for i, match := range diff.Match(siblings(before), siblings(after)) {
		if child := after.Children[i]; match == diff.None || before.Children[match].Class != child.Class {
			show(func() { o.made(child, depth) })
		} else {
			remains[match] = true
			show(func() { o.kept(before.Children[match], child, depth) })
		}
	}
	for i, gone := range before.Children {
		if !remains[i] {
			show(func() { o.add("-", depth, label(gone)) })
		}
	}
	if shown > maxOutlineSiblings {
		o.add(" ", depth, fmt.Sprintf("... %d more", shown-maxOutlineSiblings))
	}
}

func label(instance *tree.Instance) string {
	if instance.Name == instance.Class {
		return instance.Name
	}
	return instance.Name + " (" + instance.Class + ")"
}

func (o *outline) made(instance *tree.Instance, depth int) {
	// A service is made by asking for it, so an empty one is no change.
	if depth == 0 && len(instance.Children)+len(instance.Attributes) == 0 {
		return
	}
	if isCharacter(instance) {
		instance = withoutRig(instance)
	}
	o.add("+", depth, label(instance)+settingsText(instance.Class, nil, diff.SettingsOf(instance), false))
	o.children(&tree.Instance{}, instance, depth+1)
}

func (o *outline) kept(before, after *tree.Instance, depth int) {
	from := len(o.lines)
	changed := settingsText(after.Class, diff.SettingsOf(before), diff.SettingsOf(after), true)
	if changed != "" {
		o.add("~", depth, label(after)+changed)
	} else {
		o.add(" ", depth, label(after))
	}
	o.children(before, after, depth+1)
	if changed == "" && len(o.lines) == from+1 {
		o.lines = o.lines[:from]
	}
}

func settingsText(class string, before, after diff.Settings, withOld bool) string {
	var parts []string
	for _, key := range before.Changed(after) {
		held := func(settings diff.Settings) string {
			v, has := settings[key]
			if info := api.Class(class); !has && info != nil {
				v, _ = info.Default(key)
			}
			return valueText(v)
		}
		switch was, is := held(before), held(after); {
		case was == is:
		case withOld:
			parts = append(parts, fmt.Sprintf("%s = %s (was %s)", key, is, was))
		case strings.HasPrefix(key, diff.TagMark):
			parts = append(parts, key)
		default:
			parts = append(parts, key+" = "+is)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return ": " + strings.Join(parts, ", ")
}

func valueText(v any) string {
	switch v := v.(type) {
	case nil:
		return "nil"
	case string:
		return fmt.Sprintf("%.*q", maxValueLength, v)
	case value.Ref:
		if v.ID == "" {
			return "nil"
		}
		return v.ID
	case value.EnumItem:
		return v.Name
	case value.CFrame:
		if v.Rotation == value.IdentityCFrame.Rotation {
			return valueText(v.Position)
		}
		look := value.Vector3{X: -v.Rotation[0][2], Y: -v.Rotation[1][2], Z: -v.Rotation[2][2]}
		return valueText(v.Position) + " facing " + valueText(look)
	}

	switch held := reflect.ValueOf(v); held.Kind() {
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(math.Round(held.Float()*1e4)/1e4+0, 'g', -1, held.Type().Bits())
	case reflect.Struct:
		var fields []string
		for i := range held.NumField() {
			if field := held.Field(i); field.CanInterface() {
				fields = append(fields, valueText(field.Interface()))
			}
		}
		return "(" + strings.Join(fields, ", ") + ")"
	}
	return fmt.Sprintf("%.*s", maxValueLength, fmt.Sprint(v))
}
