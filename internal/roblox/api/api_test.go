package api

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

func TestTablesAreSortedAndEveryEntryParses(t *testing.T) {
	for _, text := range []string{classTable, enumTable, supplementTable, savedTable} {
		names := table(text).names()
		if !slices.IsSorted(names) || len(slices.Compact(slices.Clone(names))) != len(names) {
			t.Fatalf("sections are unsorted or repeated in the table that starts %.40q", text)
		}
	}
	for _, name := range Enums() {
		if Enum(name) == nil {
			t.Errorf("enum %s is listed and cannot be found", name)
		}
	}
	for _, name := range Classes() {
		class := Class(name)
		if !class.IsA("Object") {
			t.Errorf("%s does not descend from Object", name)
		}
		for _, member := range class.Declared {
			if typ := member.Type; typ.Kind == EnumType && Enum(typ.Name) == nil || typ.Kind == Object && Class(typ.Name) == nil {
				t.Errorf("%s.%s names the unknown type %s", name, member.Name, typ)
			}
		}
		for property, text := range class.defaults {
			if _, known := class.Default(property); class.Property(property) == nil || known == (text == unknownDefault) {
				t.Errorf("%s.%s = %s does not parse", name, property, text)
			}
		}
	}
}

func TestUnknownNames(t *testing.T) {
	for _, name := range []string{"", "part", "Par", "Part ", "Part <FormFactorPart", "#", "\n", "zzz", "Materia"} {
		if Class(name) != nil || Enum(name) != nil {
			t.Errorf("%q was found", name)
		}
	}
}

func TestClasses(t *testing.T) {
	for name, want := range map[string][3]bool{
		"Part": {true, false, false}, "BasePart": {}, "Workspace": {false, true, false},
		"Hint": {true, false, false}, "Selection": {false, true, true},
	} {
		class := Class(name)
		if got := [3]bool{class.Creatable, class.Service, class.Security == PluginSecurity}; got != want {
			t.Errorf("%s: creatable, service, for plugins = %v, want %v", name, got, want)
		}
		if !slices.Contains(Classes(), name) {
			t.Errorf("%s is not listed", name)
		}
	}
	if part := Class("Part"); !part.IsA("BasePart") || part.IsA("Model") {
		t.Error("a Part is a BasePart and no Model")
	}
}

func TestMembers(t *testing.T) {
	text := Type{String, "string"}
	for path, want := range map[string]Member{
		"Part.Size":                     {Class: "BasePart", Type: Type{DataType, "Vector3"}, NotReplicated: true, StoredAs: "size"},
		"Part.ClassName":                {Class: "Object", Type: text, ReadOnly: true, NotReplicated: true},
		"Part.className":                {Class: "Object", Type: text, ReadOnly: true, NotReplicated: true, Deprecated: true, AliasOf: "ClassName"},
		"Part.Changed":                  {Class: "Object", Kind: Event},
		"IntValue.Value":                {Class: "IntValue", Type: Type{Int64, "int64"}},
		"Model.PrimaryPart":             {Class: "Model", Type: Type{Object, "BasePart"}},
		"Script.RunContext":             {Class: "BaseScript", Type: Type{EnumType, "RunContext"}, Write: PluginSecurity},
		"Script.Source":                 {Class: "Script", Type: Type{String, "ProtectedString"}, Read: PluginSecurity, Write: PluginSecurity},
		"Workspace.SignalBehavior":      {Class: "Workspace", Type: Type{EnumType, "SignalBehavior"}, NotScriptable: true, StoredAs: "SignalBehavior2"},
		"Folder.WaitForChild":           {Class: "Instance", Kind: Method, Yields: true},
		"RemoteFunction.OnServerInvoke": {Class: "RemoteFunction", Kind: Callback},
	} {
		class, name, _ := strings.Cut(path, ".")
		want.Name = name
		if diff := cmp.Diff(&want, Class(class).Member(name)); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

func TestMembersPreferTheNearestDeclaration(t *testing.T) {
	var owners []string
	for _, member := range Class("IntValue").Members() {
		if member.Name == "Changed" {
			owners = append(owners, member.Class)
		}
	}
	if !slices.Equal(owners, []string{"IntValue"}) {
		t.Errorf("Changed is declared by %v", owners)
	}
}

func TestPropertyByAnyOfItsNames(t *testing.T) {
	part := Class("Part")
	for name, want := range map[string]string{"Size": "Size", "size": "Size", "Color3uint8": "Color", "brickColor": "BrickColor"} {
		if got := part.Property(name); got != part.Member(want) {
			t.Errorf("%s gave %v, want %s", name, got, want)
		}
	}
	if part.Property("Destroy") != nil || part.Property("") != nil {
		t.Error("found a property that is none")
	}
}

func TestDefaults(t *testing.T) {
	for path, want := range map[string]any{
		"Part.Size":          value.Vector3{X: 4, Y: 1.2, Z: 2},
		"Part.Anchored":      false,
		"Part.Material":      value.EnumItem{Enum: "Material", Name: "Plastic", Value: 256},
		"Part.Name":          "Part",
		"IntValue.Name":      "Value",
		"Frame.Visible":      true,
		"Frame.Active":       false,
		"TextButton.Active":  true,
		"Humanoid.WalkSpeed": float32(16),
		"Model.PrimaryPart":  nil,
	} {
		class, name, _ := strings.Cut(path, ".")
		if got, known := Class(class).Default(name); !known || got != want {
			t.Errorf("%s = %#v, %v; want %#v", path, got, known, want)
		}
	}
	for _, path := range []string{"Part.Position", "Frame.AbsoluteSize", "AudioChorus.Depth", "Part.Nothing"} {
		class, name, _ := strings.Cut(path, ".")
		if got, known := Class(class).Default(name); known {
			t.Errorf("%s = %#v, want it unknown", path, got)
		}
	}
}

func TestEnumItems(t *testing.T) {
	if item, _ := Enum("Material").ItemByValue(288); item.Name != "Neon" {
		t.Errorf("material 288 is %q", item.Name)
	}
	if item, _ := Enum("AssetType").Item("TeeShirt"); item != (EnumItem{"TShirt", 2}) {
		t.Errorf("the old name TeeShirt gave %v", item)
	}
	if _, found := Enum("Material").Item("Cheese"); found {
		t.Error("found the material Cheese")
	}
}

func TestConcurrentLookupsShareOneClass(t *testing.T) {
	classes.entries.Delete("Seat")
	var found [8]*ClassInfo
	var group sync.WaitGroup
	for i := range found {
		group.Go(func() { found[i] = Class("Seat") })
	}
	group.Wait()
	if len(slices.Compact(found[:])) != 1 {
		t.Error("lookups returned different copies")
	}
}

func BenchmarkFirstLookups(b *testing.B) {
	for b.Loop() {
		classes.entries.Clear()
		for _, name := range []string{"DataModel", "Workspace", "ReplicatedStorage", "Folder", "ModuleScript", "Script"} {
			Class(name)
		}
	}
}
