package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/robloxts"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// TestRequest selects the tests that are under any of its paths or ids, and
// that also match its name. With none of these it selects every test.
type TestRequest struct {
	Paths []string // each a file, a folder or "file:line"
	IDs   []string
	Name  string
	// Runner is the path of the script that starts the tests.
	Runner string
	// Context, unless empty, is the side on which specs run.
	Context event.Side
	// List sends an event.Listed for each test, and runs none.
	List  bool
	Shard run.Shard
	// Rerun, unless nil, narrows the selected tests to those in these files, as events name them.
	Rerun []string
	// MinCoverage is the percentage of lines, of functions and of branches below which Cover fails.
	MinCoverage float64
	// InCI, unless nil, is used instead of the environment's CI.
	InCI *bool
	Settings
}

// Tests returns the outline of one spec or scenario, or nil when the file is neither. It
// reads that file alone, so it is as quick in a large project as in a small one.
func (w *Workspace) Tests(path string) (*run.Outline, error) {
	file := w.Rel(path)
	if !run.IsLuauFile(file) && !w.Compiles(path) {
		return nil, nil
	}
	source, err := w.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return OutlineOf(file, source), nil
}

// OutlineOf is Tests for a text. It takes the file as events name it.
func OutlineOf(file, source string) *run.Outline {
	if name, isScenario := scenario.NameOf(file); isScenario {
		return run.ScenarioOutline(scenario.Scenario{Name: name, File: file, Source: source})
	}
	if robloxts.IsSource(file) {
		return typeScriptOutline(file, source)
	}
	if !run.IsLuauFile(file) {
		return nil
	}
	return run.SpecOutline(run.Script{File: file, Source: source})
}

// Test runs tests on the files as they are now. Whatever happens, the sink gets
// suite_start first and one suite_end last, which is also returned.
//
// Failed tests are no error. The error is a *diag.Diagnostic for wrong usage, a
// broken project or no tests found. Any other means that the run did not finish.
func (w *Workspace) Test(ctx context.Context, request TestRequest, sink event.Sink) (event.SuiteEnd, error) {
	return w.report(ctx, w.testCommand(request), request.Settings, sink, func(s *snapshot, stream *run.Stream) error {
		return w.runTests(ctx, request, s, stream)
	})
}

func (w *Workspace) runTests(ctx context.Context, request TestRequest, s *snapshot, stream *run.Stream) (err error) {
	options := run.TestOptions{
		Options: s.options, List: request.List, Shard: request.Shard, Rerun: request.Rerun,
		Selection: run.Selection{IDs: request.IDs, Name: request.Name}, FailOnFocus: *cmp.Or(request.InCI, new(inCI())),
	}
	options.Context = cmp.Or(request.Context, event.Side(s.config.Context))
	options.Nearby = w.nearby(s)
	for _, argument := range request.Paths {
		path, err := w.selectionPath(argument, s.overlays)
		if err != nil {
			return err
		}
		options.Selection.Paths = append(options.Selection.Paths, path)
	}
	if err := w.selectInOutput(&options.Selection, s); err != nil {
		return err
	}
	if request.Rerun == nil {
		options.FilesOnDisk = w.findTestFiles(options.Selection, options.Dependencies)
	}
	if request.Runner != "" {
		options.Runner, err = w.script(w.absolute(request.Runner), s.overlays, "--runner")
	} else if s.config.Runner != "" {
		options.Runner, err = w.script(w.Abs(s.config.Runner), s.overlays, "`runner` in rbxls.toml")
	}
	if err != nil {
		return err
	}
	options.Scenarios, err = w.readScenarios(s.overlays)
	if err != nil {
		return err
	}
	options.ScenarioPlace = sync.OnceValues(func() (*tree.Instance, error) { return w.gamePlace(s.options.Place, request.Settings) })
	return run.Tests(ctx, options, stream)
}

// inCI reads the variable that every CI service sets.
func inCI() bool {
	return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(os.Getenv("CI")))
}

func (w *Workspace) testCommand(request TestRequest) []string {
	words := []string{"test"}
	for _, argument := range request.Paths {
		if path, err := w.selectionPath(argument, nil); err == nil {
			argument = artifact.PathArgument(path.File, path.Line)
		}
		words = append(words, argument)
	}
	for _, id := range request.IDs {
		if file := artifact.PathArgument(run.FileOf(id), 0); !slices.Contains(words, file) {
			words = append(words, file)
		}
	}
	if request.List {
		words = append(words, listFlag)
	}
	if request.Name != "" {
		words = append(words, "--name="+request.Name)
	}
	if request.Runner != "" {
		words = append(words, runnerFlag+w.Rel(request.Runner))
	}
	if request.Context != "" {
		words = append(words, contextFlag+string(request.Context))
	}
	if request.Shard.Count > 1 {
		words = append(words, fmt.Sprintf("--shard=%d/%d", request.Shard.Index, request.Shard.Count))
	}
	return words
}

// A column may follow the line, as editors and compilers write it.
var lineSuffix = regexp.MustCompile(`^(.+?):(\d+)(?::\d+)?$`)

func (w *Workspace) selectionPath(argument string, overlays map[string]string) (run.Path, error) {
	exists := func(path string) bool {
		_, unsaved := overlays[w.absolute(path)]
		_, err := os.Stat(w.absolute(path))
		return unsaved || err == nil || errors.Is(err, fs.ErrPermission)
	}
	path, line := argument, 0
	if match := lineSuffix.FindStringSubmatch(argument); match != nil && !exists(argument) {
		path = match[1]
		line, _ = strconv.Atoi(match[2])
		if line == 0 {
			return run.Path{}, &diag.Diagnostic{Message: fmt.Sprintf("%s names no line", argument), Fix: "Lines count from 1."}
		}
	}
	// Results name files from the project's folder, so one can be pasted back from anywhere.
	if !exists(path) && exists(w.Abs(path)) {
		path = w.Abs(path)
	}
	if !exists(path) {
		return run.Path{}, &diag.Diagnostic{
			Message: fmt.Sprintf("%s does not exist", path),
			Fix:     "Give a spec file, a folder or FILE:LINE. To select tests by name, use --name.",
		}
	}
	return run.Path{File: w.Rel(path), Line: line}, nil
}
