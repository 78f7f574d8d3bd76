package pull

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

func storageOnly() disk {
	return disk{mainFile: `{"tree": {"$className": "DataModel", "ReplicatedStorage": {"$path": "src"}}}`, "src/.gitkeep": ""}
}

func TestANewProjectKeepsWhatIsOutsideTheUsualServices(t *testing.T) {
	w := open(t, nil)
	plan, _ := w.pull(game(
		dir("Maps", module("Town", "return 1")), dir("maps"), dir("Lighting"), in("Part", "Stray"),
		service("InsertService", in("StringValue", "InsertionHash", "{1}"), module("Loader", "return 2")),
		service("AssetService", with{"AllowInsertFreeAssets": true}),
		service("CSGDictionaryService", in("BinaryStringValue", "Value")), service("Debris"),
	))
	root := w.load()
	if len(root.Children) != 3 || root.Find("Maps", "Town") == nil || root.Find("InsertService", "Loader") == nil ||
		root.Child("AssetService").Properties["AllowInsertFreeAssets"] != true {
		t.Errorf("the files are %v", w.files())
	}
	if len(plan.Warnings) != 1 || !strings.HasPrefix(plan.Warnings[0].Message, "maps and 2 more: left out") {
		t.Errorf("warnings: %v", plan.Warnings)
	}
}

func TestWhatGetsNoFilesIsNamed(t *testing.T) {
	const noFolder, noNode = ": left out, because the project has no folder", ": its properties were left out"
	for want, source := range map[string]Source{
		"Maps" + noFolder:         game(dir("Maps")),
		"Debris" + noFolder:       game(service("Debris", module("Hidden"))),
		"Teams" + noFolder:        game(service("Teams", in("Camera", "View"))),
		"Lighting" + noNode:       game(service("Lighting", with{"Brightness": float32(7)})),
		"ServerStorage" + noNode:  game(service("ServerStorage", attributes{"Round": 1.0})),
		"Workspace" + noNode:      game(service("Workspace", in("Terrain", "Terrain", with{"SmoothGrid": "\x01\x05hills"}))),
		"StarterPlayer" + noNode:  game(service("StarterPlayer", in("StarterPlayerScripts", "StarterPlayerScripts", tags{"A"}))),
		"HttpService" + noNode:    game(service("HttpService", with{"HttpEnabled": true})),
		"NewerService" + noFolder: game(service("NewerService", module("A"))),
	} {
		open(t, storageOnly()).expect(source, disk{}, want)
	}
}

func TestWhatEveryPlaceHasIsNotNamed(t *testing.T) {
	open(t, storageOnly()).expect(game(
		service("Workspace", with{"Gravity": float32(196.2)}, in("Camera", "Camera", with{"FieldOfView": float32(9)}), in("Terrain", "Terrain")),
		service("ServerStorage", attributes{"rbxls_mark": "1", "RBX_Own": true}),
		service("InsertService", in("StringValue", "InsertionHash", "{1}")), service("NewerService"), in("Instance", "FilteredSelection"),
	), disk{})
}

func TestAFolderUnderTheGameGoesIntoTheRootsFolder(t *testing.T) {
	open(t, disk{mainFile: `{"tree": {"$className": "DataModel", "$path": "src"}}`, "src/.gitkeep": ""}).
		expect(game(dir("Maps", module("Town", "return 1"))), disk{"src/Maps/Town.luau": "return 1"})
}

func TestAZeroThatIsNotTheDefaultIsKept(t *testing.T) {
	w := open(t, disk{"src/A.model.json": `{"className": "Workspace"}`})
	w.pull(model(in("Workspace", "A", with{"StreamingTargetRadius": int32(0), "TerrainWeldsFixed": false})))
	if got := w.load().Child("A").Properties; got["TerrainWeldsFixed"] != false {
		t.Errorf("got %v", got)
	}
}

func TestStylesStayInTheirJSON(t *testing.T) {
	open(t, disk{"src/A.model.json": lines(`{`, `  "className": "StyleRule"`, `}`)}).expect(
		model(in("StyleRule", "A", with{"Properties": value.Attributes{"Text": "Hi", "TextSize": 14.0}})),
		disk{"src/A.model.json": lines(`{`, `  "className": "StyleRule",`, `  "properties": {`,
			`    "Properties": { "Attributes": { "Text": { "String": "Hi" }, "TextSize": { "Float64": 14 } } }`, `  }`, `}`)})
}
