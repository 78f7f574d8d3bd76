package run

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/allow"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/nearby"
	"github.com/rbxls/rbxls/testing/scenario"
)

// maxNamedApart is how many files that did not run for one reason get a warning each. The rest share one.
const maxNamedApart = 3

// seenTests is what the worlds of a run have reported about its files.
type seenTests struct {
	// found has the files that a framework came across, and ours those of them that this run is responsible for.
	found, ours map[string]bool
	hasTests    map[string]bool
	// broken has the files that failed as a whole.
	broken map[string]bool
	// unmet has the picks, by file, that no test has met yet.
	unmet map[string][]pick
}

func newSeenTests(picks []pick) seenTests {
	s := seenTests{found: map[string]bool{}, ours: map[string]bool{}, hasTests: map[string]bool{}, broken: map[string]bool{}, unmet: map[string][]pick{}}
	for _, p := range picks {
		if p.Line > 0 || len(p.Path) > 0 {
			s.unmet[p.File] = append(s.unmet[p.File], p)
		}
	}
	return s
}

func (s seenTests) addFound(others, ours []string) {
	for _, file := range others {
		s.found[file] = true
	}
	for _, file := range ours {
		s.found[file] = true
		s.ours[file] = true
	}
}

func (s seenTests) addTest(at site) {
	s.hasTests[at.File] = true
	if picks := s.unmet[at.File]; len(picks) > 0 {
		s.unmet[at.File] = slices.DeleteFunc(picks, func(p pick) bool { return p.meets(at) })
	}
}

// meets reports whether a case lies within the pick, or is a failure of what lies around it.
func (p pick) meets(at site) bool {
	if p.Line > 0 {
		return len(at.Path) == 0 || slices.Contains(at.Lines, p.Line) || slices.Contains(p.Within, at.line())
	}
	shared := min(len(p.Path), len(at.Path))
	return slices.Equal(p.Path[:shared], at.Path[:shared]) && slices.Equal(p.Ordinals[:shared], at.Ordinals[:shared])
}

// unrun is a file that looks like a test, and why it did not run.
type unrun struct{ file, why, fix string }

// nameWhatDidNotRun warns of each selected file that looks like a test and did not run, unless `allow` lists it.
// One that the user asked for by name, or by a folder with no other test, is an error.
func (t *testRun) nameWhatDidNotRun() error {
	selection := t.options.Selection
	all := slices.Concat(t.unrunSpecs(), t.unrunScenarios(), t.filesOutsideTheProject())
	inVain := t.foldersWithOnly(all)
	var refusal error
	var missed []unrun
	for _, u := range all {
		isAskedFor := selection.names(u.file) || slices.ContainsFunc(inVain, func(folder Path) bool { return folder.holds(u.file) })
		if refusal == nil && isAskedFor {
			refusal = &diag.Diagnostic{File: u.file, Message: "this cannot run, since " + u.why, Fix: u.fix}
		} else if selection.covers(u.file) {
			missed = append(missed, u)
		}
	}
	isAllowed := func(u unrun) bool { return allow.List(t.options.Engine.Allow).HasNotRun(u.file) }
	t.warnOf(slices.DeleteFunc(append(missed, t.emptySpecs()...), isAllowed))
	return refusal
}

// foldersWithOnly returns the selected paths that hold no test but those that did not run.
func (t *testRun) foldersWithOnly(missed []unrun) []Path {
	if t.options.Rerun != nil {
		return nil // its place may lack the other tests
	}
	others := maps.Clone(t.seen.found)
	maps.Copy(others, t.seen.hasTests)
	for _, s := range t.options.Scenarios {
		others[s.File] = true
	}
	for _, u := range missed {
		delete(others, u.file)
	}
	files := slices.Collect(maps.Keys(others))
	return slices.DeleteFunc(slices.Clone(t.options.Selection.Paths), func(p Path) bool { return slices.ContainsFunc(files, p.holds) })
}

func (t *testRun) warnOf(missed []unrun) {
	counts := map[string]int{}
	var rest []unrun
	for _, u := range missed {
		counts[u.why]++
		if counts[u.why] > maxNamedApart {
			rest = append(rest, u)
			continue
		}
		t.stream.log(warningLog(&diag.Diagnostic{File: u.file, Line: 1, Message: path.Base(u.file) + " did not run, since " + u.why + ".", Fix: u.fix}))
	}
	for len(rest) > 0 {
		why := rest[0].why
		var files []string
		rest = slices.DeleteFunc(rest, func(u unrun) bool {
			if u.why == why {
				files = append(files, u.file)
			}
			return u.why == why
		})
		t.stream.log(warningLog(&diag.Diagnostic{Message: fmt.Sprintf("%d more did not run, since %s: %s", len(files), why, strings.Join(files, ", "))}))
	}
}

func (t *testRun) unrunSpecs() (missed []unrun) {
	if !t.hasSpecsToRun() {
		return nil
	}
	specs := slices.Concat(t.specs, t.jest.specs, t.lookalikes)
	isSpec := map[string]bool{}
	named := map[string]bool{}
	for _, spec := range specs {
		isSpec[spec.file()] = true
	}
	for file := range t.seen.broken {
		if !isSpec[file] {
			return nil // a runner script or a jest.config failed before it could report
		}
	}
	isJests := instancesOf(t.jest.specs)
	for _, spec := range specs {
		file := spec.file()
		if named[file] || !IsLuauFile(file) {
			continue
		}
		named[file] = true
		if why, fix := t.whyUnrun(spec, isJests[spec.instance()]); why != "" {
			missed = append(missed, unrun{file, why, fix})
		}
	}
	return missed
}

// whyUnrun returns nothing for a file that ran, or that nobody would expect to.
func (t *testRun) whyUnrun(spec found, isJests bool) (why, fix string) {
	file := spec.file()
	module := spec.instance()
	if locate.IsDependency(file, t.options.Dependencies) && !t.selected.files[file] {
		folder := ownPackageFolder(file, t.options.Dependencies)
		if folder == "" || t.seen.hasTests[file] {
			return "", ""
		}
		return fmt.Sprintf("%s is taken for a folder of other people's packages", folder),
			fmt.Sprintf("If the code is yours, rename the folder, or run `rbxls test %s`.", folder)
	}
	runners := t.runnersThatAnswered(isJests)
	switch {
	case t.seen.found[file]:
		return "", ""
	case t.isHiddenFromContext(spec):
		return "a client does not see " + spec[0].Name, "Move it, or choose another --context."
	case t.runtimeOf(file).Name != "":
		return "it is " + writtenFor(t.runtimeOf(file)), runWith(t.runtimeOf(file), file)
	case module.Class != "ModuleScript":
		return "it is a " + module.Class + ", and only a ModuleScript can be a spec", "Take .server or .client out of its name."
	case isJests && !t.selected.files[file] && !hasTestSuffix(module.Name) && SpecOutline(Script{file, module.Source()}) == nil:
		return "", "" // a helper of the tests
	case t.hasOwnFramework:
		return runners + " has a framework of its own, which did not load it", "Add it to what that script runs, or run it without that script."
	case !isJests && !isSpec(module):
		return "only Jest runs a .test file, and no jest.config lies above it", "For TestEZ, end its name in .spec. For Jest, add a jest.config.luau. For another framework, name its script with --runner."
	case !isJests:
		return "it is not under the roots that " + runners + " gives to TestBootstrap:run", "Add its folder to those roots, or move it."
	case runners != "":
		return "Jest does not select it when " + runners + " starts it", "Check the projects that it gives to runCLI, and testMatch in jest.config."
	case !t.jest.hasConfigAbove(spec):
		return "no jest.config lies in its folder or above", "Add a jest.config.luau that says `return {}`, or move it."
	}
	return "its jest.config does not select it", "Check testMatch and testPathIgnorePatterns there."
}

// runnersThatAnswered names the scripts that ran the specs of one framework.
func (t *testRun) runnersThatAnswered(ofJest bool) string {
	var files []string
	for _, runner := range t.runners {
		if starts := callsOf(runner); t.options.Runner != nil || ofJest && starts.jest > 0 || !ofJest && starts.testEZ > 0 {
			files = append(files, runner.file())
		}
	}
	return strings.Join(files, " or ")
}

// ownPackageFolder returns the folder around a file that is named as Wally's are, if nothing else marks the file as a package's.
func ownPackageFolder(file string, dependencies []string) (folder string) {
	if slices.ContainsFunc(dependencies, func(d string) bool { return Path{File: d}.holds(file) }) {
		return ""
	}
	names := strings.Split(file, "/")
	for i, name := range names[:len(names)-1] {
		if slices.Contains([]string{"Packages", "DevPackages", "ServerPackages"}, name) {
			folder = cmp.Or(folder, path.Join(names[:i+1]...))
		} else if locate.IsDependency(name+"/*", nil) {
			return ""
		}
	}
	return folder
}

// emptySpecs are those that were loaded whole, and declared nothing.
func (t *testRun) emptySpecs() (empty []unrun) {
	if t.options.Selection.Name != "" {
		return nil
	}
	for _, spec := range t.specs {
		file := spec.file()
		isWhole := t.seen.ours[file] && t.isSelected(spec) && len(t.seen.unmet[file]) == 0
		// An init.spec, and a spec beside a folder of its name, may hold only the hooks of others.
		if isWhole && !t.seen.hasTests[file] && !hasHooks(spec.instance().Source()) {
			t.seen.hasTests[file] = true // a file that is mounted twice is named once
			empty = append(empty, unrun{file: file, why: "it declares no test"})
		}
	}
	return empty
}

func hasHooks(source string) bool {
	return containsAny(source, []string{"beforeAll", "afterAll", "beforeEach", "afterEach"})
}

func (t *testRun) unrunScenarios() (missed []unrun) {
	if t.options.List || t.options.Target.Capabilities().Scenarios {
		return nil
	}
	for _, s := range t.scenarios {
		missed = append(missed, unrun{s.File, "scenarios run only in the simulator", "Run it with --on sim."})
	}
	return slices.Compact(missed)
}

func howToAllow(file string) string {
	return fmt.Sprintf("add %q to allow in rbxls.toml.", "NotRun:"+file)
}

func (t *testRun) runtimeOf(file string) nearby.Runtime {
	if t.options.Nearby == nil || allow.List(t.options.Engine.Allow).HasNotRun(file) {
		return nearby.Runtime{}
	}
	return t.options.Nearby.RuntimeOf(file)
}

func (t *testRun) filesOutsideTheProject() (missed []unrun) {
	if t.options.FilesOnDisk == nil {
		return nil
	}
	files := t.options.FilesOnDisk()
	if len(files) == 0 {
		return nil
	}
	included := filesOf(t.surveyed)
	for _, file := range files {
		_, isScenario := scenario.NameOf(file)
		top, _, _ := strings.Cut(file, "/")
		switch {
		case included[file] != nil, isScenario:
		case top == project.ScenarioFolder:
			missed = append(missed, unrun{file, `its name or its folder's starts with "_"`, "Rename it. A file that is no scenario belongs in " + scenario.HelperFolder + "."})
		case strings.EqualFold(top, project.ScenarioFolder):
			missed = append(missed, unrun{file, "the folder of scenarios must be spelt " + project.ScenarioFolder, "Rename the folder."})
		case t.runtimeOf(file).Name != "":
			runtime := t.runtimeOf(file)
			missed = append(missed, unrun{file, "it is " + writtenFor(runtime), runWith(runtime, file) + " To hide this, " + howToAllow(file)})
		default:
			missed = append(missed, unrun{file, "the project file does not include it", includeSpec + " If it is not meant to run here, " + howToAllow(file)})
		}
	}
	return missed
}
