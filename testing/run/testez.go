package run

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/project"
)

// testEZModules are the children of TestEZ that scripts may require directly.
var testEZModules = []string{
	"Expectation", "TestBootstrap", "TestEnum", "TestPlan", "TestPlanner", "TestResults", "TestRunner", "TestSession",
}

var testEZReporters = []string{"TeamCityReporter", "TextReporter", "TextReporterQuiet"}

// isTestEZ goes by shape, since a copy may be called anything.
func isTestEZ(instance *tree.Instance) bool {
	return instance.Class == "ModuleScript" && len(instance.Children) > 2 &&
		instance.Child("TestBootstrap") != nil && instance.Child("TestPlanner") != nil && instance.Child("TestRunner") != nil
}

// link is a module that returns one of the runtime's.
func link(name, runtimePath string) *tree.Instance {
	return &tree.Instance{
		Name: name, Class: "ModuleScript",
		Properties: map[string]any{"Source": "return require(" + runtimeInLuau + "." + runtimePath + ")"},
	}
}

// becomeOurTestEZ makes an instance a link to the runtime's TestEZ. Children that it has no match for stay.
func becomeOurTestEZ(instance *tree.Instance) {
	reporters := &tree.Instance{Name: "Reporters", Class: "Folder"}
	for _, name := range testEZReporters {
		reporters.Children = append(reporters.Children, link(name, "TestEZ.Reporters."+name))
	}
	ours := link(instance.Name, "TestEZ")
	ours.Children = append(ours.Children, reporters)
	for _, name := range testEZModules {
		ours.Children = append(ours.Children, link(name, "TestEZ."+name))
	}
	for _, child := range instance.Children {
		if ours.Child(child.Name) == nil {
			ours.Children = append(ours.Children, child)
		}
	}
	*instance = *ours
}

// absentTestEZ lists where the project file would have put a TestEZ that is missing.
func absentTestEZ(absent []project.Absent) []address {
	var places []address
	for _, node := range absent {
		if len(node.Instance) < 2 {
			continue
		}
		parts := append(strings.Split(node.Path, "/"), node.Instance[len(node.Instance)-1])
		if slices.ContainsFunc(parts, namesTestEZ) {
			places = append(places, addressByName(node.Instance...))
		}
	}
	return places
}

func namesTestEZ(name string) bool {
	return strings.EqualFold(name, "TestEZ")
}

// withOurTestEZ takes over each copy of TestEZ, and supplies one where it is expected.
func withOurTestEZ(place *tree.Instance, expected []address) *tree.Instance {
	hasCopy := false
	place = editEach(place, func(instance *tree.Instance) bool {
		isCopy := isTestEZ(instance)
		hasCopy = hasCopy || isCopy
		// An empty folder is what a submodule leaves until it is checked out.
		return isCopy || (instance.Class == "Folder" && len(instance.Children) == 0 && namesTestEZ(instance.Name))
	}, becomeOurTestEZ)

	for _, at := range expected {
		// Where there is a copy, another module on the way to it is a link or the user's own wrapper.
		if there := at.find(place); there == nil || (there.IsScript() && !hasCopy) || (!there.IsScript() && len(there.Children) == 0) {
			place = at.edit(place, becomeOurTestEZ)
		}
	}
	return place
}
