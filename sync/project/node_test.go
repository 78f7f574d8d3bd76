package project

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestNodes(t *testing.T) {
	root := disk{
		mainFile: `{"tree": {"$className": "DataModel",
			"Workspace": {"Terrain": {}},
			"StarterPlayer": {"StarterPlayerScripts": {"$path": "src"}},
			"ReplicatedStorage": {"$path": "src", "a": {"$className": "Part"}, "$ignoreUnknownInstances": true},
			"Lighting": {"$path": "src\\a.lua"},
			"Tool": {"$className": "Tool", "$path": "src", "$id": "tool"}}}`,
		"src/a.lua": "",
	}.load(t)
	expect(t, outline(root), "game:DataModel(Lighting:ModuleScript ReplicatedStorage:ReplicatedStorage(a:ModuleScript a:Part) "+
		"StarterPlayer:StarterPlayer(StarterPlayerScripts:StarterPlayerScripts(a:ModuleScript)) "+
		"Tool:Tool(a:ModuleScript) Workspace:Workspace(Terrain:Terrain))")
	expect(t, root.Child("Tool").ID, "tool")
	for name, want := range map[string]bool{"Workspace": true, "ReplicatedStorage": true, "Tool": false} {
		expect(t, root.Child(name).KeepsUnknownChildren, want)
	}
}

func TestNestedProjectNames(t *testing.T) {
	const unnamed = `{"tree": {"$className": "Model"}}`
	root := disk{
		mainFile:                      `{"tree": {"$path": "src", "Key": {"$path": "src/c"}}}`,
		"src/a.project.jsonc":         unnamed,
		"src/b/default.project.jsonc": unnamed,
		"src/b/init.lua":              "",
		"src/c/default.project.json":  `{"name": "Named", "tree": {"$className": "Model"}}`,
	}.load(t)
	expect(t, outline(root), "game:Folder(a:Model b:Model Named:Model Key:Model)")
}

func TestBrokenNodes(t *testing.T) {
	for node, want := range map[string]string{
		`"ReplicatedStorge": {}`:                        "\"ReplicatedStorge\" has no class: it has no \"$className\" or \"$path\", and is no service\n  Did you mean \"ReplicatedStorage\"?",
		`"A": {"$className": "Part", "$path": "a.lua"}`: `"A" has "$className" Part, but its "$path" already makes a ModuleScript`,
		`"A": {"$path": "a.md"}`:                        `"$path" "a.md" makes no instance`,
		`"A": {"$path": "init.lua"}`:                    "\"$path\" \"init.lua\" makes no instance\n  Name the init file's folder",
		`"A": {"$path": 1}`:                             `"$path" cannot hold 1`,
		`"A": {"$path": {}}`:                            `"optional" is missing`,
		`"A": "src"`:                                    `"A" cannot hold "src"`,
		`"A": {"$classname": "Part"}`:                   "unknown key \"$classname\"\n  Did you mean \"$className\"?",
	} {
		disk{mainFile: "{\"tree\": {\"$className\": \"DataModel\",\n" + node + "}}", "a.lua": "", "a.md": "", "init.lua": ""}.refuse(t, mainFile+":2: "+want)
	}
}

func TestSuspiciousNodes(t *testing.T) {
	root := disk{mainFile: `{"tree": {"$className": "Folder",
		"A": {"$className": "Foldr"},
		"$B": {"$className": "Part"},
		"C": {"$className": "Part"},
		"C": {"$className": "Model"}}}`}.load(t,
		mainFile+":2: \"Foldr\" is not a class that rbxls knows\n  Did you mean \"Folder\"?",
		mainFile+`:3: "$B" is taken as a child's name`,
		mainFile+`:4: "C" is given twice`)
	expect(t, outline(root), "game:Folder($B:Part A:Foldr C:Model)")
}

func TestProjectsThatIncludeThemselves(t *testing.T) {
	disk{mainFile: `{"tree": {"$path": "."}}`}.refuse(t, mainFile+": the project includes itself")
	disk{
		"src/a.project.json": `{"tree": {"$path": "../b.project.json"}}`,
		"b.project.json":     `{"tree": {"$path": "src"}}`,
	}.refuse(t, "src/a.project.json: the project includes itself: src/a.project.json -> b.project.json -> src/a.project.json")
}

func TestProjectsThatMultiply(t *testing.T) {
	files := disk{"40.project.json": `{"tree": {"$className": "Folder"}}`}
	for i := range 40 {
		files[fmt.Sprintf("%d.project.json", i)] = fmt.Sprintf(`{"tree": {"$path": "%d.project.json", "B": {"$path": "%[1]d.project.json"}}}`, i+1)
	}
	l := loader{loadState: newLoadState(filepath.Dir(files.write(t)), Options{}), part: &part{}}
	l.entries.Store(maxEntries - 1000) // a head start keeps the test quick
	_, err := l.nestedProject(scope{}, source{path: "0.project.json"})
	if err == nil || !strings.HasPrefix(err.Error(), "the project covers more than 500000 ") {
		t.Errorf("got %v", err)
	}
}
