package api

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite saved.txt from the reflection database")

const savedPreamble = `# What files can hold beyond the other tables, in the form of supplement.txt.
# Derived from rbx-dom's reflection database (MIT, see NOTICE) by
# ` + "`go test -run SavedTable -update`" + `. DO NOT EDIT.
`

func TestSavedTableIsCurrent(t *testing.T) {
	want := savedTableFrom(loadReflection(t))
	if *update {
		if err := os.WriteFile("saved.txt", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if savedTable != want {
		t.Error("saved.txt is out of date: run this test with -update")
	}
}

func TestSavedClassesHaveEveryDefaultOfStudios(t *testing.T) {
	database := loadReflection(t)
	for name, class := range database.Classes {
		for property, tagged := range class.DefaultProperties {
			for typeName, want := range tagged {
				if slices.Contains(typesWithNoDefault, typeName) || database.isStandIn(name, property) || want == unknownDefault {
					continue
				}
				got, known := SavedClass(name).Default(property)
				if !known || !slices.EqualFunc(flatten(got), flatten(want), sameScalar) {
					t.Errorf("%s.%s starts as %v (known: %t), want %v", name, property, got, known, want)
				}
			}
		}
	}
}

// typesWithNoDefault start empty in every class, or are kept apart from the properties.
var typesWithNoDefault = []string{"Attributes", "MaterialColors", "OptionalCFrame", "Region3int16", "Tags", "UniqueId", "Vector3int16"}

// isStandIn is true for a name under which another property is stored.
func (r *reflection) isStandIn(class, name string) bool {
	property, found := r.property(class, name)
	return !found || property.Kind.Canonical.Serialization == nil
}

func savedTableFrom(database *reflection) string {
	sections := map[string]string{}
	for name, enum := range database.Enums {
		for _, item := range slices.Sorted(maps.Keys(enum.Items)) {
			if known := Enum(name); known != nil {
				if _, found := known.Item(item); !found {
					sections["Enum."+name] += fmt.Sprintf("\n\t%s %d", item, enum.Items[item])
				}
			}
		}
	}
	for name, class := range database.Classes {
		var heading string
		if Class(name) == nil {
			heading = " <" + class.Superclass
			if slices.Contains(class.Tags, "Service") {
				heading += " service"
			}
		}
		lines := append(database.propertyLines(name), database.defaultLines(name)...)
		if heading != "" || len(lines) > 0 {
			sections[name] = strings.Join(append([]string{heading}, lines...), "\n\t")
		}
	}
	text := savedPreamble
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		text += "\n" + name + sections[name] + "\n"
	}
	return text
}

// nearest returns a class, or the nearest one above it that the other tables have.
func (r *reflection) nearest(name string) *ClassInfo {
	for Class(name) == nil {
		name = r.Classes[name].Superclass
	}
	return Class(name)
}

func (r *reflection) propertyLines(class string) (lines []string) {
	properties := r.Classes[class].Properties
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		property, known := properties[name], r.nearest(class).Property(name)
		typeName, spelled := property.typeName(), strings.ReplaceAll(name, " ", "+")
		isSaved := property.Kind.Canonical.Serialization != "DoesNotSerialize"
		switch {
		case class == "Instance" && (typeName == "Attributes" || typeName == "Tags" || name == "AttributesSerialize"):
		case known == nil && isSaved:
			lines = append(lines, "property "+spelled+" "+typeName)
		case known == nil:
			lines = append(lines, "property "+spelled+" "+typeName+" unstored")
		case known.Type.Kind == Number && typeName != "float32" && isSaved:
			lines = append(lines, "property "+spelled+" "+typeName)
		}
	}
	return lines
}

func (p reflectedProperty) typeName() string {
	switch name := p.DataType.Value; name {
	case "":
		return "Enum." + p.DataType.Enum
	case "Ref":
		return "&Instance"
	case "Bool", "String", "Float32", "Float64", "Int32", "Int64":
		return strings.ToLower(name)
	default:
		return name
	}
}

// defaultLines leaves out what the other tables give, and what the class above does.
func (r *reflection) defaultLines(class string) (lines []string) {
	own, inherited := r.defaults(class), r.defaults(r.Classes[class].Superclass)
	var zero, unknown []string
	for _, name := range slices.Sorted(maps.Keys(own)) {
		spelled := strings.ReplaceAll(name, " ", "+")
		if member := r.nearest(class).Property(name); member != nil && member.StoredAs == name {
			spelled = member.Name
		}
		above, isInherited := inherited[name]
		_, known := r.nearest(class).Default(name)
		switch text := own[name]; {
		case isInherited && above == text:
		case known && Class(class) != nil && !isInherited:
		case text == "":
			zero = append(zero, spelled)
		case text != unknownDefault:
			lines = append(lines, spelled+" = "+text)
		case Class(class) != nil && Class(class).described && !isInherited && Class(class).Property(name) == nil:
			unknown = append(unknown, spelled)
		}
	}
	if zero != nil {
		lines = append(lines, "zero "+strings.Join(zero, " "))
	}
	if unknown != nil {
		lines = append(lines, "unknown "+strings.Join(unknown, " "))
	}
	return lines
}

// defaults spells the default of each property of a class. One that Studio cannot
// make takes those of the first class below it.
func (r *reflection) defaults(class string) map[string]string {
	texts := map[string]string{}
	for above := class; above != ""; above = r.Classes[above].Superclass {
		for name, property := range r.Classes[above].Properties {
			if !r.isStandIn(class, name) && property.DataType.Value != "Attributes" && name != "Tags" {
				texts[name] = r.spellDefault(property, r.defaultOf(class, name))
			}
		}
	}
	return texts
}

func (r *reflection) defaultOf(class, name string) map[string]any {
	tagged := r.Classes[class].DefaultProperties[name]
	for _, below := range r.subclasses[class] {
		if tagged == nil {
			tagged = r.defaultOf(below, name)
		}
	}
	return tagged
}

func (r *reflection) spellDefault(property reflectedProperty, tagged map[string]any) string {
	typeName := cmp.Or(property.DataType.Value, "Enum")
	v, given := tagged[typeName]
	if !given || slices.Contains(typesWithNoDefault, typeName) {
		return unknownDefault
	}
	var words []string
	for _, scalar := range flatten(v) {
		switch scalar := scalar.(type) {
		case nil:
			words = append(words, "inf")
		case float64:
			if typeName == "Color3" {
				scalar = math.Round(scalar*255*100) / 100
			}
			bits := 32
			if strings.HasPrefix(typeName, "Int") || typeName == "Float64" {
				bits = 64
			}
			words = append(words, strconv.FormatFloat(scalar, 'g', -1, bits))
		default:
			words = append(words, fmt.Sprint(scalar))
		}
	}
	text := strings.Join(words, " ")
	switch {
	case typeName == "Enum":
		items := r.Enums[property.DataType.Enum].Items
		names := slices.Sorted(maps.Keys(items))
		if i := slices.IndexFunc(names, func(name string) bool { return float64(items[name]) == v }); i >= 0 {
			return names[i]
		}
		return unknownDefault
	case typeName == "Axes" || typeName == "Faces":
		return strconv.Itoa(1<<len(words) - 1) // all of them, or none
	case typeName == "Font":
		return strings.TrimSuffix(strings.TrimPrefix(text, "rbxasset://fonts/families/"), ".json")
	case typeName == "String":
		return text
	case text == "false", text == "None", text == "Default", strings.Trim(text, "0 ") == "":
		return ""
	}
	return text
}
