package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/sync/pull"
)

// OpenOrNew is Open, but takes a folder with no project for one that a pull is about to create.
func OpenOrNew(options Options) (*Workspace, error) {
	w, err := Open(options)
	base, baseErr := filepath.Abs(options.Dir)
	if err == nil || baseErr != nil {
		return w, err
	}
	dir := nearestProjectDir(base)
	if options.Project != "" {
		dir = from(base, options.Project)
	}
	if info, statErr := os.Stat(dir); statErr != nil || !info.IsDir() || hasProject(dir) {
		return nil, err
	}
	return &Workspace{projectFile: filepath.Join(dir, "default.project.json"), dir: dir, base: base}, nil
}

// PullRequest says where to pull from: a saved place or model, or else the connected Studio.
type PullRequest struct {
	Input  string
	Bridge studio.Options
	// Mirror takes the place's side even where only the files have changed since the last sync.
	Mirror bool
}

// PlanPull works out what a pull would change, and changes nothing.
func (w *Workspace) PlanPull(ctx context.Context, request PullRequest) (*pull.Plan, error) {
	var source pull.Source
	var warnings []*diag.Diagnostic
	var err error
	if request.Input == "" {
		source, err = w.studioSource(ctx, request.Bridge)
	} else {
		source, err = w.savedSource(request.Input, func(warning *diag.Diagnostic) { warnings = append(warnings, warning) })
	}
	if err != nil {
		return nil, err
	}
	if request.Mirror {
		source.Synced = nil
	}
	plan, err := pull.Make(w.projectFile, source)
	if err != nil {
		return nil, err
	}
	plan.Warnings = append(warnings, plan.Warnings...)
	return plan, nil
}

// CheckPull says why a plan may not be applied, so that a pull without consent changes nothing at all.
func (w *Workspace) CheckPull(plan *pull.Plan, ask Ask) error {
	if err := w.mayWrite(w.dir, ask); err != nil {
		return err
	}
	trusted, outside := trust.Of(w.dir), w.outsidePaths()
	for _, change := range plan.Changes {
		if err := ask.require(func() error { return trusted.CheckWrite(from(trusted.Dir, change.Path), outside...) }); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) studioSource(ctx context.Context, options studio.Options) (pull.Source, error) {
	var source pull.Source
	err := w.readStudio(ctx, options, func(session *studio.Session) (err error) {
		source.Synced, err = live.AgreedWithStudio(ctx, session, w.projectFile)
		if err == nil {
			source.Root, source.Sees, err = live.ReadPlace(ctx, session)
		}
		return err
	})
	return source, err
}

func (w *Workspace) savedSource(file string, warn func(*diag.Diagnostic)) (pull.Source, error) {
	format, known := modelfile.FormatOf(file)
	if !known {
		return pull.Source{}, &diag.Diagnostic{File: file, Message: "this is not a place or a model", Fix: "Name an .rbxl, .rbxlx, .rbxm or .rbxmx file."}
	}
	game, err := modelfile.Decoder{Warn: warn}.ReadFile(w.absolute(file), file)
	switch {
	case err != nil:
		return pull.Source{}, err
	case format.IsPlace():
		return pull.Source{Root: game, Synced: live.AgreedWithSaved(game, w.projectFile)}, nil
	case len(game.Children) == 1:
		return pull.Source{Root: game.Children[0]}, nil
	}
	return pull.Source{}, &diag.Diagnostic{
		File:    file,
		Message: fmt.Sprintf("a model to pull needs one top-level instance, and this has %d", len(game.Children)),
		Fix:     "In Studio, put its contents in one Folder or Model, and save that.",
	}
}
