package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Selection narrows a run to the tests that are under any of its paths or ids,
// and that also match its name. The zero Selection is every test.
type Selection struct {
	Paths []Path
	IDs   []string
	Name  string // part of a test's name, as plain text
}

// Path is a file or folder, relative to the project's folder with "/".
type Path struct {
	File string
	Line int // when not 0, only the test or block around this line
}

func (s Selection) isPartial() bool {
	return len(s.Paths)+len(s.IDs) > 0 || s.Name != ""
}

func (p Path) holds(file string) bool {
	return file == p.File || strings.HasPrefix(file, p.File+"/") || p.File == "." ||
		// A folder above the project holds all that is in the project.
		(strings.Trim(p.File, "./") == "" && !strings.HasPrefix(file, p.File+"/.."))
}

var scenarioFolder = Path{File: project.ScenarioFolder}

// names reports whether the file itself was asked for, and not only a folder around it.
func (s Selection) names(file string) bool {
	return slices.ContainsFunc(s.Paths, func(p Path) bool { return p.File == file }) ||
		slices.ContainsFunc(s.IDs, func(id string) bool { return FileOf(id) == file })
}

// covers reports whether a test in the file could be selected.
func (s Selection) covers(file string) bool {
	return len(s.Paths)+len(s.IDs) == 0 || s.names(file) || slices.ContainsFunc(s.Paths, func(p Path) bool { return p.holds(file) })
}

// Enters reports whether a folder lies in a selected path, or on the way to one.
func (s Selection) Enters(folder string) bool {
	return s.covers(folder) || slices.ContainsFunc(s.Paths, func(p Path) bool { return Path{File: folder}.holds(p.File) })
}

// namesOnlyScenarios reports whether no spec can be meant, so that no runner script need start.
func (s Selection) namesOnlyScenarios() bool {
	return len(s.Paths)+len(s.IDs) > 0 &&
		!slices.ContainsFunc(s.Paths, func(p Path) bool { return !scenarioFolder.holds(p.File) }) &&
		!slices.ContainsFunc(s.IDs, func(id string) bool { return !scenarioFolder.holds(parseID(id).File) })
}

// withoutScenarios drops the paths and ids that lead to scenarios and to no spec.
func (s Selection) withoutScenarios(scenarios []scenario.Scenario, specs []found) Selection {
	leadsToScenariosAlone := func(p Path) bool {
		return slices.ContainsFunc(scenarios, func(s scenario.Scenario) bool { return p.holds(s.File) }) &&
			!slices.ContainsFunc(specs, func(spec found) bool { return p.holds(spec.file()) })
	}
	s.Paths = slices.DeleteFunc(slices.Clone(s.Paths), leadsToScenariosAlone)
	s.IDs = slices.DeleteFunc(slices.Clone(s.IDs), func(id string) bool { return leadsToScenariosAlone(Path{File: parseID(id).File}) })
	return s
}

// selected is a Selection in terms of one place.
type selected struct {
	picks []pick          // nil for every spec
	files map[string]bool // the files of the picks
	// runners holds the runner scripts that were named, which selects all that they run.
	runners map[string]bool
}

func (s *selected) add(p pick, spec found) {
	if p.Line > 0 {
		outline := OutlineOf(Script{p.File, spec.instance().Source()})
		p.Within = outline.linesAround(p.Line)
		if len(p.Within) > 0 {
			p.Line = p.Within[len(p.Within)-1]
		}
	}
	s.picks = append(s.picks, p)
	s.files[p.File] = true
}

func (s Selection) resolve(specs, runners []found, options TestOptions) (selected, error) {
	// The place of a rerun may hold only the files that it needs.
	dependencies := options.Dependencies
	isRerun := options.Rerun != nil
	if len(s.Paths)+len(s.IDs) == 0 {
		return selected{}, nil
	}
	chosen := selected{picks: []pick{}, files: map[string]bool{}, runners: map[string]bool{}}
	isRunner := func(file string) bool {
		return slices.ContainsFunc(runners, func(runner found) bool { return runner.file() == file })
	}

	for _, path := range s.Paths {
		before := len(chosen.picks)
		// A package's own specs run only for a path that leads into the package.
		inDependency := locate.IsDependency(path.File+"/*", dependencies)
		for _, spec := range specs {
			if file := spec.file(); path.holds(file) && (inDependency || !locate.IsDependency(file, dependencies)) {
				chosen.add(pick{File: file, Line: path.Line}, spec)
			}
		}
		if isRunner(path.File) {
			chosen.runners[path.File] = true
		} else if len(chosen.picks) == before && !isRerun && !slices.ContainsFunc(runners, func(r found) bool { return path.holds(r.file()) }) {
			return chosen, noSpecAt(path.File)
		}
	}

	for _, id := range s.IDs {
		picked := parseID(id)
		if at := slices.IndexFunc(specs, func(spec found) bool { return spec.file() == picked.File }); at >= 0 {
			chosen.add(picked, specs[at])
		} else if isRunner(picked.File) {
			chosen.runners[picked.File] = true
		} else if !isRerun {
			return chosen, noSpecAt(picked.File)
		}
	}
	return chosen, nil
}

const includeSpec = "Add it to a $path, or choose another project file with --project."

func noSpecAt(file string) error {
	fix := "A spec is a file named like Cart.spec.luau that the project file includes."
	if scenarioFolder.holds(file) {
		fix = fmt.Sprintf(`A scenario is a Luau file in %s, outside %s, whose name does not start with "_".`, project.ScenarioFolder, scenario.HelperFolder)
	} else if IsSpecFile(file) {
		fix = "The project file does not include this spec. " + includeSpec
	}
	return &diag.Diagnostic{Message: fmt.Sprintf("no tests found in %s", file), Fix: fix}
}
