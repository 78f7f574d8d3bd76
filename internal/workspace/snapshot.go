package workspace

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio/launch"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/run"
)

// Settings override those of rbxls.toml for one run. A zero field leaves its setting alone.
type Settings struct {
	On      string
	Seed    *int64
	Timeout time.Duration // per test
	Signals string
	Strict  *bool
	// Warnings is "fail" when a warning from the game fails the run.
	Warnings string
	Place    string // a saved place to put the project into, or NoPlace
	Port     int    // of the bridge to Studio
	Jobs     int    // worlds that may run at once
	Home     string // the user's folder, instead of the usual one
	// StudioID names the window for a run in Studio, instead of the project's.
	StudioID string
	// Launcher, unless nil, may start an installed Studio when none is connected. Its owner closes it.
	Launcher *launch.Launcher
	// Agent is true if an AI agent asks, and not the user. What would start a
	// playtest then fails with playtest.ErrLocked while the user has those off.
	Agent bool
	// Artifacts is a folder in which to keep the run, even if it passes.
	Artifacts string
	// Trace keeps a timeline of what passes too.
	Trace bool
	// Update accepts the pictures and snapshots of scenarios as their baselines.
	Update bool
	// Compile lets this run use the project's roblox-ts compiler without consent. Only the user's own flag may set it.
	Compile bool
	// Ask offers the user a consent that the run lacks. Without it, the run ends in a *trust.Needed.
	Ask Ask
	// ConfirmTarget makes a target that only rbxls.toml chose, other than the simulator, need the user's consent.
	ConfirmTarget bool
	// KnownCode is true if the run has none of the project's specs, so that it needs no consent in a published game.
	KnownCode bool
	// AllowUnsynced skips the comparison of Studio's scripts with the files, for a caller that makes its own or needs none.
	AllowUnsynced bool
	// OnPlace, unless nil, gets the place of a run in Studio or on Open Cloud before any code runs there.
	OnPlace func(name string, placeID, gameID int64)

	// runsNothing leaves stale output of roblox-ts as it is. keepCompilerWarm starts the compiler before any edit.
	runsNothing, keepCompilerWarm bool
	// asItIs is for a game that is running already, on whatever Luau there was.
	asItIs bool
}

// snapshot is the project and its settings at one moment.
type snapshot struct {
	options  run.Options
	config   config.Config
	overlays map[string]string
	// typeScript has the game's roblox-ts projects.
	typeScript []*tsProject
	conclude   func() error // the last step of a run that reached its end; may be nil
}

func (w *Workspace) snapshot(settings Settings) (*snapshot, error) {
	defaults, err := config.Load(w.dir)
	if err != nil {
		return nil, err
	}
	overlays := w.overlays.freeze()
	loaded, typeScript, err := w.loadCompiled(settings, overlays)
	if err != nil {
		return nil, err
	}
	loaded = project.AsPlace(loaded)
	on, err := w.target(cmp.Or(settings.On, defaults.On, defaultTarget), settings, places{projectFile: w.projectFile, game: loaded.Settings, defaults: defaults})
	if err != nil {
		return nil, err
	}

	options := run.Options{
		Place:          loaded.Root,
		Absent:         loaded.Absent,
		Warnings:       loaded.Warnings,
		Dependencies:   w.submodules(),
		Target:         on,
		Baselines:      run.Baselines{Dir: w.dir, Update: settings.Update},
		Helpers:        sync.OnceValues(func() ([]run.Script, error) { return w.readHelpers(overlays) }),
		Timeout:        cmp.Or(settings.Timeout, defaults.Timeout, run.DefaultTimeout),
		Jobs:           cmp.Or(settings.Jobs, defaults.Jobs),
		FailOnWarnings: cmp.Or(settings.Warnings, defaults.Warnings) == "fail",
		Engine: target.Engine{
			Seed:    *cmp.Or(settings.Seed, defaults.Seed, new(int64)),
			Signals: cmp.Or(settings.Signals, defaults.Signals),
			Strict:  *cmp.Or(settings.Strict, &defaults.Strict),
			Allow:   defaults.Allow,
			GameID:  cmp.Or(defaults.GameID, loaded.Settings.GameID),
			PlaceID: cmp.Or(defaults.PlaceID, loaded.Settings.PlaceID),
		},
	}
	options.ScenarioTimeout = cmp.Or(settings.Timeout, defaults.Timeout, run.DefaultScenarioTimeout)
	w.addSourceMap(&options, typeScript, loaded.Root)
	s := &snapshot{options: options, config: defaults, overlays: overlays, typeScript: typeScript}
	if err := w.checkInputs(s, loaded, settings); err != nil {
		return nil, err
	}
	if err := w.addSavedPlace(&s.options, settings, defaults); err != nil {
		return nil, err
	}
	if err := w.convertRequires(&s.options); err != nil {
		return nil, err
	}
	if err := w.addOtherPlaces(s); err != nil {
		return nil, err
	}
	if defaults.Stubs != "" {
		s.options.Stubs, err = w.script(w.Abs(defaults.Stubs), overlays, "`stubs` in rbxls.toml")
	}
	if err == nil && w.adjust != nil {
		err = w.adjust(s)
	}
	return s, err
}

func (w *Workspace) load(overlays map[string]string) (*project.Project, error) {
	if w.loaded != nil {
		return w.loaded.Project, w.loaded.Err
	}
	return project.Load(w.projectFile, project.Options{Overlay: overlays, TolerateAbsentPaths: true})
}

// script reads the Luau file that a flag or setting names.
func (w *Workspace) script(path string, overlays map[string]string, namedBy string) (*run.Script, error) {
	source, err := readText(path, overlays)
	if err != nil {
		return nil, &diag.Diagnostic{
			File:    w.Rel(path),
			Message: "cannot be read: " + err.Error(),
			Fix:     fmt.Sprintf("Check the path given to %s.", namedBy),
		}
	}
	return &run.Script{File: w.Rel(path), Source: source}, nil
}
