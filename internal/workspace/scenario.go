package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// AllScenarios, as a name, selects every scenario.
const AllScenarios = "all"

// ScenarioFolder returns the path of the folder that holds the scenarios.
func (w *Workspace) ScenarioFolder() string { return w.Abs(project.ScenarioFolder) }

// Scenarios returns the scenarios with these names, in their order. It is an error when there is none.
// "Name::test" and "Name:line" ask for one test in a file. The path of a finding's scenario is a name too.
func (w *Workspace) Scenarios(names ...string) ([]scenario.Scenario, error) {
	all, err := w.readScenarios(w.overlays.freeze())
	if err != nil {
		return nil, err
	}
	if len(all) == 0 && !slices.ContainsFunc(names, isFinding) {
		return nil, &diag.Diagnostic{
			Message: "no scenarios found",
			Fix:     fmt.Sprintf("Add %s/Name.luau beside the project file, which returns function(world).", project.ScenarioFolder),
		}
	}
	var known []string
	for _, s := range all {
		known = append(known, s.Name)
	}
	var chosen []scenario.Scenario
	for _, argument := range names {
		name, test, _ := strings.Cut(argument, scenario.TestSeparator)
		line := 0
		if match := lineSuffix.FindStringSubmatch(name); match != nil && !slices.Contains(known, scenarioName(name)) {
			name = match[1]
			line, _ = strconv.Atoi(match[2])
		}
		switch at := slices.Index(known, scenarioName(name)); {
		case isFinding(argument):
			finding, err := w.readFinding(argument)
			if err != nil {
				return nil, err
			}
			chosen = append(chosen, finding)
		case at >= 0:
			file := all[at]
			file.Test = test
			file.Line = line
			chosen = append(chosen, file)
		case argument == AllScenarios:
			chosen = append(chosen, all...)
		default:
			return nil, &diag.Diagnostic{Message: fmt.Sprintf("there is no scenario named %q", name), Fix: "There are: " + strings.Join(known, ", ") + "."}
		}
	}
	return chosen, nil
}

// scenarioName takes a name, or the path of a scenario's file as a shell completes it.
func scenarioName(argument string) string {
	name := strings.ReplaceAll(strings.TrimSpace(argument), `\`, "/")
	if at := strings.LastIndex("/"+name, "/"+project.ScenarioFolder+"/"); at >= 0 {
		name = name[at+len(project.ScenarioFolder)+1:]
	}
	return strings.TrimSuffix(strings.TrimSuffix(path.Clean(name), ".luau"), ".lua")
}

// scenarioFiles lists the Luau files in the folder of scenarios, saved or not, in order.
func (w *Workspace) scenarioFiles(overlays map[string]string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(w.dir), project.ScenarioFolder, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, &diag.Diagnostic{File: project.ScenarioFolder, Message: "cannot be read: " + err.Error(), Fix: "It must be a folder that you may read."}
	}
	for unsaved := range overlays {
		files = append(files, w.Rel(unsaved))
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool {
		return !strings.HasPrefix(file, project.ScenarioFolder+"/") || !run.IsLuauFile(file) || strings.Contains(file, "/.")
	}), nil
}

// readHelpers returns the files that scenarios may require. One scenario may require another.
func (w *Workspace) readHelpers(overlays map[string]string) ([]run.Script, error) {
	files, err := w.scenarioFiles(overlays)
	var helpers []run.Script
	for _, file := range files {
		source, err := readText(w.Abs(file), overlays)
		if err != nil {
			return nil, &diag.Diagnostic{File: file, Message: "cannot be read: " + err.Error()}
		}
		helpers = append(helpers, run.Script{File: file, Source: source})
	}
	return helpers, err
}

// readScenarios returns them all, sorted by file.
func (w *Workspace) readScenarios(overlays map[string]string) ([]scenario.Scenario, error) {
	files, err := w.scenarioFiles(overlays)
	if err != nil {
		return nil, err
	}
	var scenarios []scenario.Scenario
	fileOf := map[string]string{}
	for _, file := range files {
		name, isScenario := scenario.NameOf(file)
		if !isScenario {
			continue
		}
		if other, isTaken := fileOf[name]; isTaken {
			return nil, &diag.Diagnostic{File: file, Message: "this scenario has the same name as " + other, Fix: "Rename or delete one of the two."}
		}
		fileOf[name] = file
		source, err := readText(w.Abs(file), overlays)
		if err != nil {
			return nil, &diag.Diagnostic{File: file, Message: "cannot be read: " + err.Error()}
		}
		scenarios = append(scenarios, scenario.Scenario{Name: name, File: file, Source: source})
	}
	return scenarios, nil
}

// A count in the pattern would cost every command 10 ms and 4 MB at its start.
const longestName = 100

var plainName = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)

// SaveScenario writes a new scenario, and overwrites none.
func (w *Workspace) SaveScenario(name, source string) (scenario.Scenario, error) {
	saved := scenario.Scenario{Name: name, File: path.Join(project.ScenarioFolder, name+".luau"), Source: source}
	if !plainName.MatchString(name) || utf8.RuneCountInString(name) > longestName || name == AllScenarios || !filepath.IsLocal(name) {
		return saved, &diag.Diagnostic{Message: fmt.Sprintf("%q cannot name a scenario", name), Fix: "Start with a letter, and use only letters, digits, _ and -, as in BuySword."}
	}
	if err := w.mayWrite(w.Abs(saved.File), nil); err != nil {
		return saved, err
	}
	err := os.MkdirAll(w.ScenarioFolder(), 0o777)
	if err != nil {
		return saved, err
	}
	err = atomicfile.Create(w.Abs(saved.File), []byte(source), 0o666)
	if errors.Is(err, fs.ErrExist) {
		return saved, &diag.Diagnostic{File: saved.File, Message: "already exists", Fix: "Choose another name, or delete that file first."}
	}
	return saved, err
}

// PlayScenarios is Test for the given scenarios alone.
func (w *Workspace) PlayScenarios(ctx context.Context, scenarios []scenario.Scenario, settings Settings, sink event.Sink) (event.SuiteEnd, error) {
	var names []string
	for _, s := range scenarios {
		names = append(names, s.Argument())
	}
	if list := strings.Join(names, ","); !strings.Contains(list, scenario.TestSeparator) {
		names = []string{list}
	}
	return w.report(ctx, append([]string{"run"}, names...), settings, sink, func(s *snapshot, stream *run.Stream) error {
		if !s.options.Target.Capabilities().Scenarios {
			return &diag.Diagnostic{Message: "scenarios need a clock and players that only the simulator can control", Fix: "Use --on sim."}
		}
		if err := run.Scenarios(ctx, s.options, scenarios, stream); err != nil {
			return err
		}
		return run.SuggestSignals(ctx, run.TestOptions{Options: s.options, Scenarios: scenarios}, stream)
	})
}
