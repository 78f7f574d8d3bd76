package api

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/testenv"
)

// reflection is rbx-dom's database, which is made from a running Studio.
type reflection struct {
	Classes map[string]struct {
		Superclass        string
		Tags              []string
		Properties        map[string]reflectedProperty
		DefaultProperties map[string]map[string]any
	}
	Enums map[string]struct{ Items map[string]int }

	subclasses map[string][]string
}

type reflectedProperty struct {
	Scriptability string
	DataType      struct{ Value, Enum string }
	Kind          struct{ Canonical struct{ Serialization any } }
}

func loadReflection(t *testing.T) *reflection {
	text, err := os.ReadFile(testenv.SharedData(t, "reflection/database.json"))
	if err != nil {
		t.Fatal(err)
	}
	var database reflection
	if err := json.Unmarshal(text, &database); err != nil {
		t.Fatal(err)
	}
	database.subclasses = map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(database.Classes)) {
		above := database.Classes[name].Superclass
		database.subclasses[above] = append(database.subclasses[above], name)
	}
	return &database
}

func (r *reflection) property(class, name string) (reflectedProperty, bool) {
	for ; class != ""; class = r.Classes[class].Superclass {
		if property, found := r.Classes[class].Properties[name]; found {
			return property, true
		}
	}
	return reflectedProperty{}, false
}

func TestDescribedPropertiesAgreeWithStudio(t *testing.T) {
	database := loadReflection(t)
	for _, name := range Classes() {
		for _, member := range Class(name).Declared {
			want, found := database.property(name, member.Name)
			if !found || !Class(name).described || member.Kind != Property || member.AliasOf != "" {
				continue
			}
			if kind := member.Type.Kind; kind.IsNumber() && !strings.EqualFold(member.Type.Name, want.DataType.Value) ||
				kind == EnumType && member.Type.Name != want.DataType.Enum {
				t.Errorf("%s.%s is %s, want %v", name, member.Name, member.Type, want.DataType)
			}
			serialization, _ := want.Kind.Canonical.Serialization.(map[string]any)
			if stored, _ := serialization["SerializesAs"].(string); stored != member.StoredAs && stored != member.Name {
				t.Errorf("%s.%s is stored as %q, want %q", name, member.Name, member.StoredAs, stored)
			}
			if member.NotScriptable && want.Scriptability != "None" && want.Scriptability != "Custom" {
				t.Errorf("%s.%s is open to scripts", name, member.Name)
			}
		}
	}
}

func TestKnownDefaultsAgreeWithStudio(t *testing.T) {
	database := loadReflection(t)
	checked := map[*Member]bool{}
	for _, name := range Classes() {
		for property, tagged := range database.Classes[name].DefaultProperties {
			got, known := Class(name).Default(property)
			if !known || got == nil {
				continue
			}
			checked[Class(name).Property(property)] = true
			for _, want := range tagged {
				if !slices.EqualFunc(flatten(got), flatten(want), sameScalar) {
					t.Errorf("%s.%s starts as %v, want %v", name, property, flatten(got), flatten(want))
				}
			}
		}
	}

	// A zero that the database cannot confirm has to be written out, so that none is claimed by accident.
	for _, name := range Classes() {
		class := Class(name)
		for _, member := range class.Declared {
			_, listed := class.defaults[member.Name]
			got, known := class.Default(member.Name)
			if class.described && known && got != nil && !listed && !checked[member] && member.AliasOf == "" && member.Name != "Name" {
				t.Errorf("%s.%s: give its default, or list it as unknown", name, member.Name)
			}
		}
	}
	if len(checked) < 500 {
		t.Errorf("only %d defaults were compared", len(checked))
	}
}

// flatten lists the scalars in one of our values or the database's, in one order for both.
func flatten(v any) []any {
	list := func(parts ...any) []any { return flatten(parts) }
	switch v := v.(type) {
	case []any:
		var scalars []any
		for _, part := range v {
			scalars = append(scalars, flatten(part)...)
		}
		return scalars
	case map[string]any:
		var parts []any
		for _, key := range []string{"position", "orientation", "origin", "direction", "keypoints", "value", "color", "family", "Uri"} {
			if part, found := v[key]; found {
				parts = append(parts, part)
			}
		}
		return flatten(parts)
	case float32:
		return list(float64(v))
	case int32:
		return list(float64(v))
	case int64:
		return list(float64(v))
	case value.Axes:
		return setBits(uint8(v), "X", "Y", "Z")
	case value.Faces:
		return setBits(uint8(v), "Right", "Top", "Back", "Left", "Bottom", "Front")
	case value.SharedString:
		return list(string(v))
	case value.NetAssetRef:
		return list(string(v))
	case value.Attributes:
		return flatten(map[string]any(v))
	case value.BrickColor:
		return list(float64(v))
	case value.SecurityCapabilities:
		return list(float64(v))
	case value.EnumItem:
		return list(v.Value)
	case value.Vector2:
		return list(v.X, v.Y)
	case value.Vector3:
		return list(v.X, v.Y, v.Z)
	case [3]float32:
		return list(v[0], v[1], v[2])
	case value.CFrame:
		return list(v.Position, v.Rotation[0], v.Rotation[1], v.Rotation[2])
	case value.Color3:
		return list(channel(v.R), channel(v.G), channel(v.B))
	case value.UDim:
		return list(v.Scale, v.Offset)
	case value.UDim2:
		return list(v.X, v.Y)
	case value.Rect:
		return list(v.Min, v.Max)
	case value.Ray:
		return list(v.Origin, v.Direction)
	case value.NumberRange:
		return list(v.Min, v.Max)
	case value.NumberSequence:
		return list(v.Keypoints[0].Value, v.Keypoints[1].Value)
	case value.ColorSequence:
		return list(v.Keypoints[0].Value, v.Keypoints[1].Value)
	case value.Font:
		return list(v.Family)
	case value.Content:
		if v.URI == "" {
			return list("None")
		}
		return list(v.URI)
	case value.PhysicalProperties:
		if !v.Custom {
			return list("Default")
		}
	}
	return []any{v}
}

func setBits(bits uint8, names ...string) (set []any) {
	for i, name := range names {
		if bits&(1<<i) != 0 {
			set = append(set, name)
		}
	}
	return set
}

// A channel is part of a colour, which the database holds as a fraction or as a byte.
type channel float32

func sameScalar(ours, theirs any) bool {
	number, _ := theirs.(float64)
	switch ours := ours.(type) {
	case string:
		return ours == theirs || base64.StdEncoding.EncodeToString([]byte(ours)) == theirs
	case channel:
		if number <= 1 {
			number *= 255
		}
		return math.Abs(float64(ours)*255-number) <= 0.51
	case float64:
		// JSON has no infinity, and the database writes null.
		return theirs == nil && math.IsInf(ours, 0) || theirs != nil && float32(ours) == float32(number)
	}
	return ours == theirs
}
