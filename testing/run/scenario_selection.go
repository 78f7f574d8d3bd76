package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/scenario"
)

// selectScenarios finds the tests in the selected scenario files, and keeps those that this run is responsible for.
func (t *testRun) selectScenarios(ctx context.Context) (err error) {
	options := t.options
	files := options.Selection.scenarioFilesAmong(options.Scenarios)
	if options.Shard.Count <= 1 { // a shard is a share of all the tests
		files = slices.DeleteFunc(files, func(s scenario.Scenario) bool { return !options.reruns(s.File) })
	}
	if len(files) == 0 {
		return nil
	}
	t.scenarioRunner, err = NewScenarioRunner(options.Options, files)
	if err != nil {
		return err
	}
	tests, err := options.Selection.scenariosAmong(t.scenarioRunner.Tests(ctx, files))
	t.scenarios = slices.DeleteFunc(share(tests, options.Shard), func(s scenario.Scenario) bool { return !options.reruns(s.File) })
	return err
}

func (s Selection) scenarioFilesAmong(all []scenario.Scenario) []scenario.Scenario {
	return slices.DeleteFunc(slices.Clone(all), func(file scenario.Scenario) bool { return !s.covers(file.File) })
}

// scenariosAmong takes the tests of the files that the selection covers. It refuses an id or a line that has no test.
func (s Selection) scenariosAmong(tests []scenario.Scenario) ([]scenario.Scenario, error) {
	byFile := map[string][]scenario.Scenario{}
	for _, test := range tests {
		byFile[test.File] = append(byFile[test.File], test)
	}
	var picks []pick
	for _, id := range s.IDs {
		picks = append(picks, parseID(id))
	}
	for _, path := range s.Paths {
		for _, file := range slices.Sorted(maps.Keys(byFile)) {
			if path.holds(file) {
				picks = append(picks, pick{File: file, Line: path.Line})
			}
		}
	}
	chosen := map[[2]string]bool{}
	for _, p := range picks {
		if byFile[p.File] == nil {
			continue
		}
		picked, err := p.scenariosAmong(byFile[p.File])
		if err != nil {
			return nil, err
		}
		for _, test := range picked {
			chosen[[2]string{test.File, test.Test}] = true
		}
	}
	return slices.DeleteFunc(tests, func(test scenario.Scenario) bool {
		// A broken file may have a test of any name.
		mayHaveName := test.Broken || strings.Contains(test.FullName(), s.Name)
		return len(picks) > 0 && !chosen[[2]string{test.File, test.Test}] || !mayHaveName
	}), nil
}

// scenariosAmong takes the tests of one file. A line outside any test picks them all.
func (p pick) scenariosAmong(tests []scenario.Scenario) ([]scenario.Scenario, error) {
	file := tests[0]
	if p.Line > 0 {
		p.Path = nil
		entries := file.Outline().Entries
		at := slices.IndexFunc(entries, func(e scenario.Entry) bool {
			return int(e.Range.Start.Line) <= p.Line && p.Line <= int(e.Range.End.Line)
		})
		switch {
		case at < 0:
			return tests, nil
		case entries[at].Dynamic:
			p.Line = entries[at].Line
		default:
			p.Path = []string{file.Name, entries[at].Name}
		}
	}
	hasName := len(p.Path) > 1
	if file.Broken || !hasName && p.Line == 0 {
		return tests, nil
	}
	picked := slices.DeleteFunc(slices.Clone(tests), func(test scenario.Scenario) bool {
		return hasName && test.Test != p.Path[1] || !hasName && test.Line != p.Line
	})
	switch {
	case len(picked) > 0:
		return picked, nil
	case hasName:
		return nil, &diag.Diagnostic{File: file.File, Message: fmt.Sprintf("there is no test named %q", p.Path[1]), Fix: listTests}
	}
	return nil, &diag.Diagnostic{File: file.File, Line: p.Line, Message: "no test is declared here", Fix: listTests}
}

// Select is Tests for files that may each ask for one test, by its Test or by a Line in it.
func (r *ScenarioRunner) Select(ctx context.Context, files []scenario.Scenario) ([]scenario.Scenario, error) {
	var selected []scenario.Scenario
	for at, tests := range r.testsByFile(ctx, files) {
		picked, err := pick{Path: files[at].Path(), Line: files[at].Line}.scenariosAmong(tests)
		if err != nil {
			return nil, err
		}
		selected = append(selected, picked...)
	}
	return selected, nil
}
