package pull

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

func lines(text ...string) string { return strings.Join(text, "\n") + "\n" }

func rbxm(t *testing.T, instance *tree.Instance) string {
	data, err := modelfile.Encode(instance, modelfile.RBXM)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEachClassGetsItsKindOfFile(t *testing.T) {
	open(t, disk{}).expect(model(
		module("Cart", "return 1", dir("Empty")),
		in("Script", "Main", "print(1)", with{"Disabled": true, "RunContext": enum("RunContext", "Client"), "ScriptGuid": "{1}"}),
		in("LocalScript", "Input", "print(2)\r\n"),
		in("StringValue", "Motto", "Hi"),
		in("LocalizationTable", "Words", `[{"key":"a","source":"A, b","values":{"es":"B"}}]`),
		in("Sound", "Ding", with{"SoundId": "rbxassetid://1", "Volume": float32(0.5)}, tags{"Loud"}),
		in("Tool", "Sword", in("Part", "Handle"), attributes{"Damage": 2.5, "RBX_Own": true}),
	), disk{
		"src/Cart/init.luau": "return 1", "src/Cart/Empty/.gitkeep": "",
		"src/Main.server.luau":  "print(1)",
		"src/Main.meta.json":    lines(`{`, `  "properties": {`, `    "Disabled": true,`, `    "RunContext": "Client"`, `  }`, `}`),
		"src/Input.client.luau": "print(2)\n",
		"src/Motto.txt":         "Hi",
		"src/Words.csv":         lines("Key,Source,Context,Example,es", `a,"A, b",,,B`),
		"src/Ding.model.json": lines(`{`, `  "className": "Sound",`, `  "properties": {`,
			`    "SoundId": "rbxassetid://1",`, `    "Tags": ["Loud"]`, `  }`, `}`),
		"src/Sword/init.meta.json": lines(`{`, `  "className": "Tool",`, `  "attributes": {`, `    "Damage": 2.5`, `  }`, `}`),
		"src/Sword/Handle.rbxm":    binary,
	})
}

func TestFilesThatMeanTheSameAreLeftAlone(t *testing.T) {
	open(t, disk{
		"src/A.luau":       "\uFEFFone\r\ntwo\n",
		"src/B.txt":        "one\r\ntwo",
		"src/C.csv":        "Source,Key\r\nA,a\r\n",
		"src/D.model.json": `{"ClassName":"Part","Properties":{"Position":[1,2,3],"Color":[0.5,0.5,0.5],"Anchored":false}} // hi`,
		"src/E.json":       `{"a": 1}`,
		"src/F.rbxm":       rbxm(t, in("Model", "Other", in("Part", "P", id("p")), with{"PrimaryPart": to("p")})),
		"src/README.md":    "",
	}).expect(model(
		module("A", "one\r\ntwo\r\n"), in("StringValue", "B", "one\r\ntwo"),
		in("LocalizationTable", "C", `[{"values":{},"source":"A","key":"a"}]`),
		in("Part", "D", with{"CFrame": value.CFrameAt(value.Vector3{X: 1, Y: 2, Z: 3}), "Color": value.Color3FromRGB(128, 128, 128)}),
		module("E", "return {\n\ta = 1,\n}"),
		in("Model", "F", with{"PrimaryPart": to("7"), "UniqueId": value.UniqueID{Index: 1}, "SlimHash": ""}, in("Part", "P", id("7"))),
	), disk{})
}

func TestEditsKeepTheFilesStyle(t *testing.T) {
	open(t, disk{
		"src/A.lua":        "\uFEFFone\r\n",
		"src/B.lua":        "one\r\n",
		"src/B.meta.json":  "// mine\n{}",
		"src/C.model.json": "{\r\n\t\"ClassName\": \"Part\", // solid\r\n\t\"Properties\": {\r\n\t\t// why\r\n\t\t\"Anchored\": true,\r\n\t\t\"Transparency\": 1, // half\r\n\t},\r\n}\r\n",
		"src/D.model.json": `{ "className": "Folder", "children": [{ "name": "X", "className": "Hint" }, { "name": "Y", "className": "Hint" }] }`,
	}).expect(model(
		module("A", "two\n"), module("B", "two\n", module("New")),
		in("Part", "C", with{"Transparency": float32(0.5), "Locked": true}),
		dir("D", in("Hint", "Y", with{"Text": "y"})),
	), disk{
		"src/A.lua": "\uFEFFtwo\r\n",
		"src/B.lua": removed, "src/B.meta.json": removed,
		"src/B/init.lua": "two\r\n", "src/B/init.meta.json": "// mine\n{}\n", "src/B/New.lua": "",
		"src/C.model.json": "{\r\n\t\"ClassName\": \"Part\", // solid\r\n\t\"Properties\": {\r\n\t\t// why\r\n\t\t\"Transparency\": 0.5, // half\r\n\t\t\"Locked\": true,\r\n\t},\r\n}\r\n",
		"src/D.model.json": `{ "className": "Folder", "children": [{ "name": "Y", "className": "Hint", "properties": { "Text": "y" } }] }` + "\n",
	})
}

func TestSettingsGoWhereTheyAreStated(t *testing.T) {
	open(t, disk{
		mainFile: lines(`{"tree": {"$className": "DataModel",`,
			`"Lighting": { "$properties": { "Brightness": 9 } },`,
			`"ServerStorage": { "$path": "src", "Job": { "$path": "Job.server.luau", "$attributes": { "A": 1 } } },`,
			`"Teams": { "Red": { "$className": "Team" } }`, `}}`),
		"Job.server.luau": "", "Job.meta.json": `{ "properties": { "Disabled": true } }`, "src/.gitkeep": "",
	}).expect(game(
		in("Lighting", "Renamed", with{"Brightness": float32(3)}, in("Sky", "Sky")),
		service("ServerStorage", attributes{"rbxls_0a": "mark", "B": true}, in("Script", "Job", attributes{"A": 2.0})),
		service("Teams"), service("CSGDictionaryService"),
	), disk{
		mainFile: lines(`{"tree": {"$className": "DataModel",`,
			`"Lighting": { "$properties": { "Brightness": 3 } },`,
			`"ServerStorage": { "$path": "src", "Job": { "$path": "Job.server.luau", "$attributes": { "A": 2 } }, "$attributes": { "B": true } },`,
			`"Teams": { "Red": { "$className": "Team" } }`, `}}`),
		"Job.meta.json": removed,
	}, "Teams.Red: not in the place", "Lighting.Sky: left out")
}

func TestAFolderChangesClassAroundItsChildren(t *testing.T) {
	open(t, disk{"src/A/init.luau": "", "src/A/B.luau": "b", "src/C/D.luau": "d"}).expect(
		model(in("Model", "A", module("B", "b")), in("Script", "C", "c", module("D", "d"))),
		disk{"src/A/init.luau": removed, "src/A/init.meta.json": lines(`{`, `  "className": "Model"`, `}`), "src/C/init.server.luau": "c"})
}

func TestOnlyThePlacesFilesAreRemoved(t *testing.T) {
	open(t, disk{
		mainFile:     `{"globIgnorePaths": ["**/*.spec.luau"], "tree": {"$path": "src"}}`,
		"src/A.luau": "", "src/A.meta.json": "{}", "src/B/C.luau": "", "src/B/.DS_Store": "",
		"src/D/E.luau": "", "src/D/E.spec.luau": "mine", "src/F.spec.luau": "mine",
		"shared/G.luau": "", "src/Linked": "-> ../shared",
	}).expect(model(module("F.spec", "theirs")), disk{
		"src/A.luau": removed, "src/A.meta.json": removed, "src/B/C.luau": removed, "src/B/.DS_Store": removed,
		"src/D/E.luau": removed, "src/Linked": removed,
	}, "src/D: this folder stays", "F.spec: left out, because the project would not read")
}

func TestPackagesAndBuildOutputAreNeverWritten(t *testing.T) {
	open(t, disk{
		mainFile:     `{"tree": {"$className": "Folder", "P": {"$path": "Packages"}, "D": {"$path": "DevPackages"}, "O": {"$path": "out"}}}`,
		".gitignore": "out\n", "Packages/A.luau": "", "Packages/B.luau": "", "out/C.luau": "", "out/D.luau": "",
	}).expect(model(
		dir("P", module("A", "edited"), module("New")), dir("D", module("New")), dir("O", module("C", "edited", module("Child"))),
	), disk{}, `D: left out, because its "$path" does not exist`, "Packages/B.luau and 2 more: not changed, because this belongs to an installed package", "git ignores this", "O.C: it needs another kind of file")
}

func TestAnyNameSurvivesAndStaysInside(t *testing.T) {
	names := []string{
		"../../escape", "..", ".", "/etc/x", `a\b`, "CON", "nul.txt", "dot.", "space ", "", ".git", ".rbxls", "init", "init.luau",
		"default.project.json", "x.server", "x.meta", "Same.meta.json", "Same", "same", "same", "a:b", "line\nbreak", strings.Repeat("é", 200),
	}
	for _, class := range []string{"ModuleScript", "Folder", "StringValue", "Part"} {
		w, source := open(t, disk{}), model()
		for i, name := range names {
			source.Root.Children = append(source.Root.Children, in(class, name, attributes{"N": float64(i)}))
		}
		w.pull(source)
		expectSameTree(t, source.Root, w.load())
		for file := range w.files() {
			if file != mainFile && !strings.HasPrefix(file, "src/") {
				t.Errorf("%s was written", file)
			}
		}
	}
}

func TestNamesakesGetAModelOrWrappers(t *testing.T) {
	open(t, disk{}).expect(model(
		dir("Map", in("Part", "P"), in("Part", "P")), dir("Code", module("Util", "1"), module("Util", "2")),
	), disk{
		"src/Map.rbxm": binary, "src/Code/Util.luau": "1", "src/Code/Util~1/instance.luau": "2",
		"src/Code/Util~1/default.project.json": lines(`{`, `  "name": "Util",`, `  "tree": {`, `    "$path": "instance.luau"`, `  }`, `}`),
	})
}

func TestWhatNoTextCanHold(t *testing.T) {
	open(t, disk{"src/Data.json": "1"}).expect(model(
		in("NumberValue", "Far", with{"Value": math.Inf(1)}), module("Bytes", "\xff"),
		module("Code", attributes{"Far": math.Inf(1)}), module("Data", "return 2"), module("\xff"),
	), disk{"src/Far.rbxm": binary, "src/Bytes.rbxm": binary, "src/Code.luau": ""},
		"its name is not valid UTF-8", "Code.Far: left out, because JSON", "src/Data.json: its module was edited")
}

func TestSyncRulesDecideWhatAFileMeans(t *testing.T) {
	w := open(t, disk{
		mainFile:     `{"emitLegacyScripts": false, "syncRules": [{"pattern": "*.code", "use": "moduleScript"}], "tree": {"$path": "src"}}`,
		"src/A.code": "",
	})
	w.expect(model(module("A", "a"), in("Script", "B", with{"RunContext": enum("RunContext", "Client")}), in("LocalScript", "C")), disk{
		"src/A.code": "a", "src/B.client.luau": "", "src/C~1/instance.client.luau": "",
		"src/C~1/default.project.json": lines(`{`, `  "name": "C",`, `  "tree": {`, `    "$path": "instance.client.luau"`, `  }`, `}`),
	})
}

func TestAFolderThatNoInitFileFitsIsWrapped(t *testing.T) {
	w := open(t, disk{mainFile: `{"emitLegacyScripts": false, "tree": {"$path": "src"}}`, "src/A/B.luau": "b"})
	source := model(in("LocalScript", "A", module("B", "b")))
	w.pull(source)
	expectSameTree(t, source.Root, w.load())
}

func TestAScriptNamedAsItsFolderKeepsItsSettingsToItself(t *testing.T) {
	w, source := open(t, disk{}), model(module("Shop", module("Shop", tags{"inner"})))
	w.pull(source)
	expectSameTree(t, source.Root, w.load())
}

func TestSyncbackRules(t *testing.T) {
	open(t, disk{
		mainFile: `{"tree": {"$path": "src"}, "syncbackRules": {
			"ignoreTrees": ["Mine", "Gone/Kept"], "ignorePaths": ["src/gen/**", "*.rbxm", "!*/Yes.rbxm"],
			"ignoreProperties": {"ValueBase": ["Value"]}, "syncUnscriptable": false, "ignoreReferents": true}}`,
		"src/Mine.luau": "", "src/Gone/Kept.luau": "", "src/Gone/A.luau": "", "src/gen/B.luau": "",
		"src/N.model.json": `{"className": "IntValue", "properties": {"Value": 1}}`,
	}).expect(model(
		module("Mine", "edited"), dir("gen", module("New")), in("Part", "No"), in("Part", "Yes", id("y")),
		in("IntValue", "N", with{"Value": int64(2)}), in("Sound", "S", with{"Hidden": true, "SoundGroup": to("y")}),
	), disk{"src/Gone/A.luau": removed, "src/Yes.rbxm": binary, "src/S.model.json": lines(`{`, `  "className": "Sound"`, `}`)},
		"src/Gone: this folder stays")
}

func TestTheCameraIsPulledOnlyWhenAskedFor(t *testing.T) {
	const nodes = `"tree": {"$className": "DataModel", "Workspace": {"$path": "src"}}`
	place := game(service("Workspace", with{"CurrentCamera": to("c")}, in("Camera", "View", id("c"))))
	open(t, disk{mainFile: `{` + nodes + `}`}).expect(place, disk{"src/.gitkeep": ""})
	w := open(t, disk{mainFile: `{"syncbackRules": {"syncCurrentCamera": true}, ` + nodes + `}`})
	w.pull(place)
	expectSameTree(t, place.Root, w.load())
}

func TestReferencesKeepTheIDsThatTheFilesGive(t *testing.T) {
	pointer := func(name, target string) *tree.Instance {
		return in("ObjectValue", name, with{"Value": to(target)}, attributes{"Rojo_Target_Value": "stale"})
	}
	w := open(t, disk{"src/T/init.meta.json": `{"id": "mine"}`})
	w.expect(model(dir("T", id("1")), pointer("P", "1")), disk{
		"src/P.model.json": lines(`{`, `  "className": "ObjectValue",`, `  "attributes": {`, `    "Rojo_Target_Value": "mine"`, `  }`, `}`),
	})
	copied := model(dir("A", attributes{"Rojo_Id": "x"}), dir("B", id("2"), attributes{"Rojo_Id": "x"}), pointer("P", "2"))
	w.pull(copied)
	expectSameTree(t, copied.Root, w.load())
}

func TestWhatStudioCannotReadIsKept(t *testing.T) {
	w := open(t, disk{"src/U.rbxm": rbxm(t, in("Part", "U", with{"Secret": "kept", "Anchored": true}))})
	source := model(in("Part", "U", with{"Locked": true}), in("Terrain", "Terrain"))
	source.Sees = func(_, property string) bool { return property != "Secret" }
	w.expect(source, disk{"src/U.rbxm": binary}, "cannot read terrain")
	if got := w.load().Child("U").Properties; got["Secret"] != "kept" || got["Locked"] != true || got["Anchored"] == true {
		t.Errorf("got %v", got)
	}
}

func TestAGameBecomesAProject(t *testing.T) {
	open(t, nil).expect(game(
		service("Workspace", in("Part", "Floor")), service("Lighting", with{"Brightness": float32(7)}),
		service("ServerScriptService"), service("StarterPlayer", service("StarterPlayerScripts", in("LocalScript", "Go"))),
		service("CSGDictionaryService"),
	), disk{
		mainFile: lines(`{`, `  "name": "game",`, `  "tree": {`, `    "$className": "DataModel",`,
			`    "Workspace": {`, `      "$path": "src/Workspace"`, `    },`,
			`    "Lighting": {`, `      "$properties": {`, `        "Brightness": 7`, `      }`, `    },`,
			`    "ServerScriptService": {`, `      "$path": "src/ServerScriptService"`, `    },`,
			`    "StarterPlayer": {`, `      "$path": "src/StarterPlayer"`, `    }`, `  }`, `}`),
		"src/Workspace/Floor.rbxm": binary, "src/ServerScriptService/.gitkeep": "",
		"src/StarterPlayer/StarterPlayerScripts/Go.client.luau": "",
		"src/StarterPlayer/StarterPlayerScripts/init.meta.json": lines(`{`, `  "className": "StarterPlayerScripts"`, `}`),
	})
}

func TestRequiredPathsAreCreated(t *testing.T) {
	open(t, disk{mainFile: `{"tree": {"$className": "Folder", "A": {"$path": "a"}, "B": {"$path": "b.luau"}, "C": {"$path": {"optional": "c"}}}}`}).expect(
		model(module("A", "a"), module("B"), dir("C", module("D"))), disk{"a/init.luau": "a", "b.luau": ""}, `C: left out, because its "$path" does not exist`)
}

func TestAModelProjectIsPulledFromWhereSyncMountsIt(t *testing.T) {
	w := open(t, disk{mainFile: `{"name": "Lib", "tree": {"$path": "src"}}`, "src/init.luau": ""})
	w.expect(game(service("ReplicatedStorage", module("Lib", "new"), module("Other"))), disk{"src/init.luau": "new"})
	if _, err := Make(filepath.Join(w.dir, mainFile), game(service("ReplicatedStorage"))); err == nil || !strings.Contains(err.Error(), "has no Lib in ReplicatedStorage") {
		t.Errorf("got %v", err)
	}
}
