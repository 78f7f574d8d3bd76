package run

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/locate"
)

const specSuffix = ".spec"

// survey is what a place holds that bears on testing.
type survey struct {
	specs   []found // TestEZ's
	runners []found // the user's enabled scripts that call TestBootstrap:run or runCLI
	jest    jestSurvey
	// lookalikes are named like tests, and no framework of ours takes them.
	lookalikes []found
	// testEZ lists the places where those, or modules that make the call, require it.
	testEZ []address
}

// found is an instance, after its ancestors below the DataModel.
type found []*tree.Instance

func (f found) instance() *tree.Instance { return f[len(f)-1] }
func (f found) file() string             { return f.instance().Origin.File }

func (f found) names() []string {
	names := make([]string, len(f))
	for i, instance := range f {
		names[i] = instance.Name
	}
	return names
}

func isSpec(instance *tree.Instance) bool {
	return instance.Class == "ModuleScript" && strings.HasSuffix(instance.Name, specSuffix)
}

func surveyOf(place *tree.Instance, dependencies []string) survey {
	var s survey
	var named []found // as Jest's tests are, and TestEZ's are not
	place.Walk(func(path []*tree.Instance) bool {
		at := found(path)
		instance := at.instance()
		isDependency := func() bool { return locate.IsDependency(at.file(), dependencies) }
		isModule := instance.Class == "ModuleScript"
		switch {
		case !instance.IsScript(), isModule && s.jest.consider(at, isDependency):
		case isSpec(instance):
			s.specs = append(s.specs, slices.Clone(at))
		case isModule && isJestFile(at.file()) && !isDependency():
			named = append(named, slices.Clone(at))
			fallthrough
		default:
			testEZ, calls := testEZPlaces(instance.Source(), at.names)
			if (calls > 0 || !isModule && jestCalls(instance.Source()) > 0) && !isDependency() {
				s.testEZ = append(s.testEZ, testEZ...)
				if !isModule && isEnabled(instance) {
					s.runners = append(s.runners, slices.Clone(at))
				}
			} else if hasTestSuffix(instance.Name) && !isDependency() {
				s.lookalikes = append(s.lookalikes, slices.Clone(at))
			}
		}
		return true
	})

	for _, module := range slices.Concat(s.specs, named) {
		if s.jest.claims(module) {
			s.jest.specs = append(s.jest.specs, module)
		}
	}
	isJests := instancesOf(s.jest.specs)
	isJestSpec := func(spec found) bool { return isJests[spec.instance()] }
	s.specs = slices.DeleteFunc(s.specs, isJestSpec)
	s.lookalikes = slices.DeleteFunc(s.lookalikes, isJestSpec)
	return s
}

func jestCalls(source string) int {
	if !strings.Contains(source, "runCLI") {
		return 0
	}
	return discover.JestCalls(syntax.Parse(source))
}

// testEZPlaces returns where a script looks for TestEZ, and how many calls of TestBootstrap:run it has.
func testEZPlaces(source string, names func() []string) (places []address, calls int) {
	// Parsing every script of a large game would cost more than most runs.
	if !strings.Contains(source, "TestBootstrap") {
		return nil, 0
	}
	paths, calls := discover.Runner(syntax.Parse(source))
	for _, path := range paths {
		// Anything above a child of a service is no module.
		if resolved, ok := path.Resolve(names()); ok && len(resolved) > 1 {
			places = append(places, addressByName(resolved...))
		}
	}
	return places, calls
}

func isEnabled(script *tree.Instance) bool {
	return script.Properties["Disabled"] != true && script.Properties["Enabled"] != false
}

var clientServices = []string{"ReplicatedFirst", "StarterGui", "StarterPack", "StarterPlayer"}

// side is where a script runs, or where a module is meant to be required.
func (f found) side() event.Side {
	instance := f.instance()
	context, _ := instance.Properties["RunContext"].(value.EnumItem)
	switch {
	case instance.Class == "LocalScript", context.Name == "Client":
		return event.Client
	case context.Name == "Plugin":
		return event.Edit
	case instance.Class == "ModuleScript" && slices.Contains(clientServices, f[0].Name):
		return event.Client
	default:
		return event.Server
	}
}

// findFile returns the first script that a file makes, or nil.
func findFile(place *tree.Instance, file string) found {
	var first found
	place.Walk(func(path []*tree.Instance) bool {
		if at := found(path); first == nil && at.instance().IsScript() && at.file() == file {
			first = slices.Clone(at)
		}
		return first == nil
	})
	return first
}
