package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/testenv"
)

func TestPropertiesThatOnlyFilesKnowNeedNoType(t *testing.T) {
	root := withProperties("AssetService", `"AllowInsertFreeAssets": true`).load(t)
	expect(t, root.Properties, map[string]any{"AllowInsertFreeAssets": true})
	withProperties("AssetService", `"AllowInsertFreeAsset": true`).refuse(t, mainFile+":2: AssetService has no property", `Did you mean "AllowInsertFreeAssets"?`)
}

func TestStylesInEachSpelling(t *testing.T) {
	for _, written := range []string{
		`"Properties": {"Attributes": {"A": {"Bool": true}}}`,
		`"Properties": {"A": {"Bool": true}}`,
		`"PropertiesSerialize": {"BinaryString": "AQAAAAEAAABBAwE="}`,
	} {
		root := withProperties("StyleRule", written).load(t)
		expect(t, root.Properties, map[string]any{"Properties": value.Attributes{"A": true}})
		expect(t, len(root.Attributes), 0)
	}
}

// bareValues has a value of each type that Rojo takes without its name.
var bareValues = map[string]string{
	"Bool": "true", "Float32": "1", "Float64": "1", "Int32": "1", "Int64": "1", "String": `"a"`, "Content": `"a"`, "ContentId": `"a"`,
	"Vector2": "[1, 2]", "Vector3": "[1, 2, 3]", "Color3": "[1, 0, 0]", "CFrame": "[0,0,0, 1,0,0, 0,1,0, 0,0,1]",
	"Tags": `["a"]`, "Attributes": `{"a": {"Bool": true}}`, "Font": `{"family": "a"}`, "MaterialColors": `{"Grass": [1, 2, 3]}`,
}

func TestWhateverRojoAcceptsLoadsAndBuilds(t *testing.T) {
	text, err := os.ReadFile(testenv.SharedData(t, "reflection/database.json"))
	if err != nil {
		t.Fatal(err)
	}
	var database struct {
		Classes map[string]struct {
			Tags       []string
			Properties map[string]struct{ DataType struct{ Value, Enum string } }
		}
		Enums map[string]struct{ Items map[string]int }
	}
	if err := json.Unmarshal(text, &database); err != nil {
		t.Fatal(err)
	}

	count := 0
	for name, class := range database.Classes {
		var nodes []string
		add := func(property, text string) {
			nodes = append(nodes, fmt.Sprintf(`"%d": {"$className": %q, "$properties": {%q: %s}}`, len(nodes), name, property, text))
		}
		for property, described := range class.Properties {
			if text, isBare := bareValues[described.DataType.Value]; isBare && property != "Name" {
				add(property, text)
			}
			for item := range maps.Keys(database.Enums[described.DataType.Enum].Items) {
				add(property, `"`+item+`"`)
			}
		}
		if slices.Contains(class.Tags, "Service") {
			nodes = append(nodes, fmt.Sprintf("%q: {}", name))
		}
		count += len(nodes)
		manifest := `{"tree": {` + strings.Join(append(nodes, `"$className": "DataModel"`), ",\n") + "}}"
		loaded, err := Load(mainFile, Options{Overlay: map[string]string{mainFile: manifest}})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		expectWarnings(t, loaded)
		if _, err := modelfile.Encode(loaded.Root, modelfile.RBXL); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if count < 5000 {
		t.Errorf("only %d values were tried", count)
	}
}
