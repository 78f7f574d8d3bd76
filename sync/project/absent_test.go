package project

import (
	"slices"
	"testing"
)

func TestAbsentPaths(t *testing.T) {
	files := disk{
		mainFile: `{"tree": {"$className": "DataModel", "ReplicatedStorage": {
			"Dev": {"$path": "DevPackages", "Lib": {"$path": "src"}},
			"Empty": {"$path": "modules/empty"},
			"Inside": {"$path": "modules/empty/src"},
			"Maybe": {"$path": {"optional": "maybe"}, "Child": {"$className": "Part"}},
			"Typo": {"$path": "sorc/deep"}},
			"ServerStorage": {"$path": "ServerPackages"}}}`,
		"wally.toml":                   "",
		".gitmodules":                  "[submodule \"e\"]\r\n\tpath = modules/empty\r\n",
		"modules/empty/":               "",
		"sourc/":                       "",
		"src/bare/":                    "",
		"src/pkg/default.project.json": `{"name": "Pkg", "tree": {"$path": "Packages/A.lua"}}`,
		"src/pkg/wally.toml":           "",
	}
	files.refuse(t, mainFile+":2: \"$path\" \"DevPackages\" does not exist\n  Run `wally install`.")

	project := files.loadWith(t, Options{TolerateAbsentPaths: true})
	expect(t, outline(project.Root), "game:DataModel(ReplicatedStorage:ReplicatedStorage(Dev:Folder(Lib:Folder(bare:Folder))) ServerStorage:ServerStorage)")
	for i := range project.Absent {
		absent := &project.Absent[i]
		expect(t, slices.Contains(project.Warnings, absent.Fault), !absent.Optional)
		absent.Fault = nil
		absent.Install = ""
	}
	expect(t, project.Absent, []Absent{
		{Instance: []string{"ReplicatedStorage", "Dev"}, Path: "DevPackages"},
		{Instance: []string{"ReplicatedStorage", "Dev", "Lib", "Pkg"}, Path: "src/pkg/Packages/A.lua"},
		{Instance: []string{"ReplicatedStorage", "Empty"}, Path: "modules/empty"},
		{Instance: []string{"ReplicatedStorage", "Inside"}, Path: "modules/empty/src"},
		{Instance: []string{"ReplicatedStorage", "Maybe"}, Path: "maybe", Optional: true},
		{Instance: []string{"ReplicatedStorage", "Typo"}, Path: "sorc/deep"},
		{Instance: []string{"ServerStorage"}, Path: "ServerPackages"},
	})
	expectWarnings(t, project,
		mainFile+":2: \"$path\" \"DevPackages\" does not exist\n  Run `wally install`.",
		mainFile+":4: \"$path\" \"modules/empty/src\" does not exist\n  Run `git submodule update --init`.",
		mainFile+":6: \"$path\" \"sorc/deep\" does not exist\n  Did you mean \"sourc\"?",
		mainFile+":7: \"$path\" \"ServerPackages\" does not exist",
		"modules/empty: this git submodule is empty\n  Run `git submodule update --init`.",
		"src/pkg/default.project.json:1: \"$path\" \"Packages/A.lua\" does not exist\n  Run `wally install` in src/pkg.",
	)
}

func TestAbsentPathsThatRojoLetsPass(t *testing.T) {
	root := disk{
		mainFile:         `{"tree": {"$className": "DataModel", "Workspace": {"$path": "gone"}, "Sub": {"$path": "sub"}}}`,
		"sub/":           "",
		"../.gitmodules": "path = game/sub",
	}.load(t, mainFile+`:1: "$path" "gone" does not exist`, "sub: this git submodule is empty")
	expect(t, outline(root), "game:DataModel(Sub:Folder Workspace:Workspace)")
}

func TestAnAbsentRootIsNeverTolerated(t *testing.T) {
	if _, err := Load(disk{}.write(t), Options{TolerateAbsentPaths: true}); err == nil {
		t.Error("a project without its root's files was loaded")
	}
}
