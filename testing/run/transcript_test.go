package run_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

const defaultProject = `{"name": "Lib", "tree": {"$path": "src"}}`

// Each file in testdata is a project, which runs in the real simulator. The text
// above its files is a transcript: "#" starts a comment, ">" a command, and all
// else is what that command reported. A case with no project file gets defaultProject,
// and one with a wally.toml gets the real Jest-Lua in DevPackages.
func TestTranscripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			got := replay(t, extract(t, archive), string(archive.Comment))
			if *update {
				archive.Comment = []byte(got)
				if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := gocmp.Diff(string(archive.Comment), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func extract(t *testing.T, archive *txtar.Archive) *workspace.Workspace {
	dir, project := t.TempDir(), *archive
	if !slices.ContainsFunc(archive.Files, func(f txtar.File) bool { return strings.HasSuffix(f.Name, ".project.json") }) {
		project.Files = append(slices.Clone(archive.Files), txtar.File{Name: "default.project.json", Data: []byte(defaultProject)})
	}
	if slices.ContainsFunc(archive.Files, func(f txtar.File) bool { return f.Name == "wally.toml" }) {
		for name, text := range testenv.Jest(t) {
			project.Files = append(slices.Clip(project.Files), txtar.File{Name: name, Data: []byte(text)})
		}
	}
	if err := txtar.Write(&project, dir); err != nil {
		t.Fatal(err)
	}
	w, err := workspace.Open(workspace.Options{Dir: dir, PreferTests: true})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

var (
	word    = regexp.MustCompile(`'[^']*'|\S+`)
	pointer = regexp.MustCompile(`0x[0-9a-f]{6,}`)
	// ourFrames would tie a transcript to the runtime's line numbers.
	ourFrames = regexp.MustCompile(`(TestService\.rbxls\.[^|]+\|n)+`)
)

func replay(t *testing.T, w *workspace.Workspace, transcript string) string {
	var out printer
	for line := range strings.Lines(transcript) {
		if strings.HasPrefix(line, "#") || line == "\n" {
			out.WriteString(line)
		} else if command, ok := strings.CutPrefix(line, "> "); ok {
			out.WriteString(line)
			words := word.FindAllString(command, -1)
			for i := range words {
				words[i] = strings.Trim(words[i], "'")
			}
			out.run(t, w, words)
		}
	}
	// Windows has other words for it.
	text := strings.ReplaceAll(out.String(), syscall.ENOENT.Error(), "no such file or directory")
	return pointer.ReplaceAllString(ourFrames.ReplaceAllString(text, "…"), "0x…")
}

type printer struct {
	strings.Builder
	verbose bool // adds ids, stacks and compared values
}

func (p *printer) run(t *testing.T, w *workspace.Workspace, words []string) {
	var request workspace.TestRequest
	flags := flag.NewFlagSet(words[0], flag.ContinueOnError)
	flags.BoolVar(&p.verbose, "v", false, "")
	flags.BoolVar(&request.List, "list", false, "")
	flags.StringVar(&request.Name, "name", "", "")
	flags.StringVar(&request.Runner, "runner", "", "")
	flags.StringVar(&request.Signals, "signals", "", "")
	flags.DurationVar(&request.Timeout, "timeout", 0, "")
	flags.Func("id", "", func(id string) error { request.IDs = append(request.IDs, id); return nil })
	flags.IntVar(&request.Jobs, "jobs", 0, "")
	flags.Func("shard", "", func(text string) error {
		_, err := fmt.Sscanf(text, "%d/%d", &request.Shard.Index, &request.Shard.Count)
		return err
	})
	request.InCI = flags.Bool("ci", false, "")
	flags.StringVar(&request.Warnings, "warnings", "", "")
	flags.Func("rerun", "", func(file string) error { request.Rerun = append(request.Rerun, file); return nil })
	side := flags.String("context", "", "")
	if err := flags.Parse(words[1:]); err != nil {
		t.Fatal(err)
	}
	request.Paths = flags.Args()
	request.Context = event.Side(*side)

	if words[0] == "exec" {
		result, err := w.Exec(t.Context(), workspace.ExecRequest{File: flags.Arg(0), Context: event.Side(*side), Settings: request.Settings}, p.event)
		for _, value := range result.Values {
			p.line("", "= %s", value)
		}
		p.failure(result.Error)
		p.end(cmp.Or(result.Status, "none"), err)
		return
	}

	var kinds []string
	end, err := w.Test(t.Context(), request, func(e event.Event) {
		kinds = append(kinds, e.Kind())
		p.event(e)
	})
	if slices.Index(kinds, "suite_start") != 0 || slices.Contains(kinds[1:], "suite_start") || slices.Index(kinds, "suite_end") != len(kinds)-1 {
		t.Errorf("%s: the events are out of shape: %v", words, kinds)
	}
	if len(end.NotSimulated) > 0 {
		p.line("", "not simulated: %s", end.NotSimulated)
	}
	if err == nil && end.Reason != "" {
		p.line("", "reason: %s", end.Reason)
	}
	p.end(end.Status, err)
}

func (p *printer) line(indent, format string, arguments ...any) {
	text := strings.ReplaceAll(strings.TrimRight(fmt.Sprintf(format, arguments...), "\n"), "\n", "\n"+indent+"  | ")
	p.WriteString(indent + strings.ReplaceAll(text, " \n", "\n") + "\n")
}

func (p *printer) event(e event.Event) {
	switch e := e.(type) {
	case event.SuiteStart:
		if p.verbose {
			p.line("", "start on %s with %d tests", e.Target, e.Tests)
		}
	case event.Listed:
		p.line("", "listed %s:%d %s (%s)", e.File, e.Line, e.Name, e.ID)
	case event.Log:
		p.line("", "[%s %s] %s:%d %s", e.Side, e.Level, e.File, e.Line, e.Message)
		if e.Server > 0 {
			p.line("  ", "on %s", e.ServerName())
		}
		if p.verbose && e.Case != "" {
			p.line("  ", "during %s", e.Case)
		}
	case event.Case:
		p.line("", "%s %s:%d %s", e.Status, e.File, e.Line, e.Name)
		if p.verbose {
			p.line("  ", "id %s", e.ID)
		}
		if p.verbose && e.Reason != "" {
			p.line("  ", "%s", e.Reason)
		}
		p.failure(e.Error)
	}
}

func (p *printer) failure(e *event.Error) {
	if e == nil {
		return
	}
	p.line("  ", "%s:%d: %s", e.File, e.Line, e.Message)
	if e.Server > 0 {
		p.line("  ", "on %s", e.ServerName())
	}
	if !p.verbose {
		return
	}
	for _, frame := range e.Stack {
		p.line("    ", "at %s", strings.TrimSpace(fmt.Sprintf("%s%s:%d %s", frame.File, frame.Script, frame.Line, frame.Function)))
	}
	if e.Expected != "" {
		p.line("  ", "expected %s", e.Expected)
		p.line("  ", "actual %s", e.Actual)
	}
}

func (p *printer) end(status event.Status, err error) {
	if _, wrongInput := errors.AsType[*diag.Diagnostic](err); wrongInput {
		p.line("", "refused: %s", err)
	} else if err != nil {
		p.line("", "crashed: %s", err)
	} else {
		p.line("", "end %s", status)
	}
}
