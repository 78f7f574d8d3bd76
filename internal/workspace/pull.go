package workspace

import (
	"cmp"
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
	// Yes allows a pull from a place that another project has synced to.
	Yes bool
}

// PullPlan is what a pull would change.
type PullPlan struct {
	*pull.Plan
	// foreignPlace names the place, if another project has synced to it and the user has yet to confirm.
	foreignPlace string
}

// PlanPull works out what a pull would change, and changes nothing.
func (w *Workspace) PlanPull(ctx context.Context, request PullRequest) (*PullPlan, error) {
	var source pull.Source
	var warnings []*diag.Diagnostic
	var foreignPlace string
	var err error
	if request.Input == "" {
		source, foreignPlace, err = w.studioSource(ctx, request.Bridge)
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
	if request.Yes || !exists(w.projectFile) {
		foreignPlace = ""
	}
	return &PullPlan{plan, foreignPlace}, nil
}

// CheckPull says why a plan may not be applied, so that a pull without consent changes nothing at all.
func (w *Workspace) CheckPull(plan *PullPlan, ask Ask) error {
	if plan.foreignPlace != "" {
		problem := fmt.Sprintf("project, or another copy of this one, has synced to %q", plan.foreignPlace)
		if ask == nil || !ask("Another "+problem+". Change this project's files to match that place?") {
			return &diag.Diagnostic{
				Message: "nothing was pulled, since another " + problem,
				Fix:     "Open this project's place in Studio, or add --yes to make the changes above.",
			}
		}
	}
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

// studioSource reads the open place. It also returns its name, if another project has synced to it since this one did.
func (w *Workspace) studioSource(ctx context.Context, options studio.Options) (source pull.Source, foreignPlace string, err error) {
	err = w.readStudio(ctx, options, func(session *studio.Session) error {
		synced, foreign, err := live.SyncedWithStudio(ctx, session, w.projectFile)
		if err != nil {
			return err
		}
		if foreign {
			foreignPlace = cmp.Or(session.Info().PlaceName, "the open place")
		}
		source.Synced = synced
		source.Root, source.Sees, err = live.ReadPlace(ctx, session)
		return err
	})
	return source, foreignPlace, err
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
		return pull.Source{Root: game, Synced: live.SyncedWithSaved(game, w.projectFile)}, nil
	case len(game.Children) == 1:
		return pull.Source{Root: game.Children[0]}, nil
	}
	return pull.Source{}, &diag.Diagnostic{
		File:    file,
		Message: fmt.Sprintf("a model to pull needs one top-level instance, and this has %d", len(game.Children)),
		Fix:     "In Studio, put its contents in one Folder or Model, and save that.",
	}
}
