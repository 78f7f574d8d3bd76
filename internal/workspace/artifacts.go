package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
	"github.com/rbxls/rbxls/testing/run"
)

const (
	runsFolder = "runs" // in the project's state
	listFlag   = "--list"
	runnerFlag = "--runner="
)

// Version returns that of rbxls.
func Version() string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(built, "(devel)")
}

// Files reads the files that events name, as a run would see them.
func (w *Workspace) Files() report.Files {
	return report.Files{Source: func(file string) (string, error) { return w.ReadFile(w.Abs(file)) }}
}

// keeper gives one run its artifacts.
type keeper struct {
	w        *Workspace
	began    time.Time
	command  []string
	settings Settings
	snapshot atomic.Pointer[snapshot] // nil until the project has loaded
	record   report.Record
}

// checkFolder refuses at once what would fail only after a long run.
func (k *keeper) checkFolder() error {
	if k.settings.Artifacts == "" {
		return nil
	}
	if err := os.MkdirAll(k.w.absolute(k.settings.Artifacts), 0o777); err != nil {
		return &diag.Diagnostic{Message: "the artifacts cannot be kept: " + err.Error(), Fix: "Give --artifacts a folder that you can write to."}
	}
	return nil
}

// before returns a sink that writes the folder just before it passes suite_end on.
func (k *keeper) before(ctx context.Context, next event.Sink) event.Sink {
	return func(e event.Event) {
		k.record.Add(e)
		switch e.(type) {
		case event.Attachment:
		case event.SuiteEnd:
			if k.settings.Artifacts != "" || k.isWorthKeeping(ctx) {
				if err := k.keep(); err != nil {
					next(event.Log{Run: k.record.End.Run, Level: event.LevelWarn, Side: event.Edit, Message: "The run's artifacts could not be kept: " + err.Error()})
				}
			}
			next(k.record.End)
		default:
			next(e)
		}
	}
}

// isWorthKeeping passes over what would only push real failures out: a run that
// was refused, a listing, and one that an editor or a watch has replaced.
func (k *keeper) isWorthKeeping(ctx context.Context) bool {
	end := k.record.End
	wasRefused := end.Status == event.Fail && end.Reason != "" && len(k.record.Cases) == 0 && end.GameSeconds == 0
	hasTimeline := slices.ContainsFunc(k.record.Attachments, func(a event.Attachment) bool { return a.Name == event.TimelineFile })
	return (end.Status != event.Pass || hasTimeline) && !wasRefused && !slices.Contains(k.command, listFlag) && !errors.Is(context.Cause(ctx), context.Canceled)
}

func (k *keeper) keep() error {
	dir := k.w.absolute(k.settings.Artifacts)
	if k.settings.Artifacts == "" {
		own, err := k.w.openState()
		if err != nil {
			return err
		}
		dir = own.Path(runsFolder)
		defer artifact.Prune(dir)
	}
	return artifact.Keep(dir, &k.record, k.about(), k.w.Files(), k.w.Rel)
}

func (k *keeper) about() artifact.About {
	about := artifact.About{Began: k.began, Version: Version(), Settings: artifact.Settings{Project: filepath.Base(k.w.projectFile)}}
	flag := func(name string, value any) { about.Flags = append(about.Flags, fmt.Sprintf("--%s=%v", name, value)) }
	flag("project", about.Settings.Project)
	flag("on", k.record.Start.Target)
	flag("seed", k.record.Start.Seed)
	if k.settings.Place != "" {
		about.Settings.Place = NoPlace
		if k.settings.Place != NoPlace {
			about.Settings.Place = k.w.Rel(k.settings.Place)
		}
		flag("place", about.Settings.Place)
	}
	if s := k.snapshot.Load(); s != nil {
		held, engine := &about.Settings, s.options.Engine
		held.Place, held.Stubs, held.Jobs = cmp.Or(held.Place, s.config.Place), s.config.Stubs, s.options.Jobs
		held.Signals, held.Strict, held.GameID, held.PlaceID = engine.Signals, engine.Strict, engine.GameID, engine.PlaceID
		held.Timeout = s.options.Timeout.String()
		if k.command[0] == "run" {
			held.Timeout = s.options.ScenarioTimeout.String()
		}
		if s.options.Timeout != run.DefaultTimeout || s.options.ScenarioTimeout != run.DefaultScenarioTimeout {
			flag("timeout", held.Timeout)
		}
		if engine.Signals != "" {
			flag("signals", engine.Signals)
		}
		if engine.Strict || s.config.Strict {
			flag("strict", engine.Strict)
		}
		if s.options.FailOnWarnings {
			flag("warnings", "fail")
		} else if s.config.Warnings == "fail" {
			flag("warnings", "show")
		}
		for _, path := range slices.Sorted(maps.Keys(s.overlays)) {
			about.Unsaved = append(about.Unsaved, k.w.Rel(path))
		}
	}

	about.Command = slices.Concat(k.command, about.Flags)
	if about.Settings.Jobs > 0 && k.command[0] != "play" {
		about.Command = append(about.Command, fmt.Sprintf("--jobs=%d", about.Settings.Jobs))
	}
	for _, word := range k.command {
		if strings.HasPrefix(word, runnerFlag) || strings.HasPrefix(word, contextFlag) {
			about.Flags = append(about.Flags, word)
		}
	}
	return about
}
