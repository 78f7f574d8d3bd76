package main

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
)

const junitUnwritable = "the JUnit report cannot be written: "

// checkOutputs comes before anything is written, and holds even when the project is broken or not found.
func (f *streamFlags) checkOutputs(command *cobra.Command) error {
	if err := checkProfile(command); err != nil {
		return err
	}
	flag := func(name string) string {
		text, _ := command.Flags().GetString(name) // not every command has each
		return text
	}
	others := map[string]string{f.settings.Place: "the place that --place reads", flag("runner"): "the script that --runner reads"}
	for _, output := range []workspace.Output{
		{Kind: workspace.JUnitOutput, Path: f.junit},
		{Kind: workspace.CoverageOutput, Path: flag("coverage")},
		{Kind: workspace.ProfileOutput, Path: f.profile.file},
		{Kind: workspace.ArtifactsOutput, Path: f.settings.Artifacts},
	} {
		if output.Path == "" {
			continue
		}
		// The run says what is wrong with the project.
		ws, _ := workspace.Open(workspace.Options{Project: f.project, PreferTests: command.Name() == "test", TolerateBrokenSettings: true})
		output.Others = others
		output.Ask = f.settings.Ask
		if err := workspace.CheckOutput(ws, output); err != nil {
			return err
		}
		others[output.Path] = output.Path + ", which is another output of this run"
	}
	return nil
}

// clearJUnit empties the file before the run, so that a run which is killed leaves no older result.
func (f *streamFlags) clearJUnit() error {
	if f.junit == "" {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(f.junit), 0o777)
	err = cmp.Or(err, os.WriteFile(f.junit, nil, 0o666))
	if err != nil {
		return &diag.Diagnostic{Message: junitUnwritable + err.Error(), Fix: "Give --junit a file that you can write to."}
	}
	return nil
}

// withReports adds what is written at the end of a run. ws is nil when there is no project.
func (f *streamFlags) withReports(ws *workspace.Workspace, next event.Sink) event.Sink {
	var files report.Files
	stderr, spell := report.NewScreen(os.Stderr), filepath.ToSlash
	if ws != nil {
		files, stderr, spell = ws.Files(), screenFor(os.Stderr, ws), ws.Rel
	}
	record := &report.Record{}
	return func(e event.Event) {
		if f.junit != "" || report.InActions() {
			record.Add(e)
		}
		end, isEnd := e.(event.SuiteEnd)
		if !isEnd {
			next(e)
			return
		}
		if f.junit != "" {
			if err := os.WriteFile(f.junit, report.JUnit(record, files), 0o666); err == nil {
				end.Artifacts = append(slices.Clip(end.Artifacts), spell(f.junit))
			} else if !strings.HasPrefix(end.Reason, junitUnwritable) {
				stderr.Problem(junitUnwritable + err.Error())
			}
		}
		end.Profile = f.profile.summary
		next(end)

		if end.Profile != nil && !f.asJSON {
			stderr.Profile(end.Profile, f.profile.file)
		}
		if at := slices.IndexFunc(end.Artifacts, func(file string) bool { return path.Base(file) == artifact.PageFile }); at >= 0 && !f.asJSON {
			stderr.Kept(end.Artifacts[at])
			stderr.KeptTimelines(end.Timelines)
		}
		if report.InActions() {
			f.annotate(ws, record)
		}
	}
}

func (f *streamFlags) annotate(ws *workspace.Workspace, record *report.Record) {
	var files report.Files
	if ws != nil {
		files = filesFrom(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."), ws)
	}
	out := os.Stdout
	if f.asJSON {
		out = os.Stderr // Actions reads both
	}
	report.Annotate(out, record, files)
}
