package workspace

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/place"
)

// Saved is what Snapshot did.
type Saved struct {
	File      string // as events name it
	Instances int
	Replaced  int // the entry that holds the file that was there, or 0
}

// SnapshotRequest says where to save Studio's place.
type SnapshotRequest struct {
	Output string // as it was typed; empty for the place that simulated runs use
	Bridge studio.Options
	// Yes replaces a place that has terrain without asking.
	Yes bool
	Ask Ask
}

// Snapshot saves Studio's place.
func (w *Workspace) Snapshot(ctx context.Context, request SnapshotRequest) (saved Saved, err error) {
	path, err := w.snapshotPath(request)
	if err != nil {
		return saved, err
	}
	saved.File = w.Rel(path)
	format, known := modelfile.FormatOf(path)
	if !known || !format.IsPlace() {
		return saved, &diag.Diagnostic{File: saved.File, Message: "a snapshot is a place file", Fix: "End its name in .rbxl or .rbxlx."}
	}
	loss := lossIn(path)
	if loss != "" && !request.Yes && (request.Ask == nil || !request.Ask(saved.File+" "+loss+". Replace it?")) {
		return saved, &diag.Diagnostic{
			File: saved.File, Message: "was not replaced, because it " + loss,
			Fix: "Save the place from Studio itself, name another file with -o, or pass --yes to replace it.",
		}
	}
	game, err := w.StudioPlace(ctx, request.Bridge)
	if err != nil {
		return saved, err
	}
	game.Walk(func([]*tree.Instance) bool {
		saved.Instances++
		return true
	})
	data, err := modelfile.Encode(game, format)
	if err != nil {
		return saved, err
	}
	dir, err := w.openState()
	if err != nil {
		return saved, err
	}
	// Any file but an earlier snapshot may hold more than a plugin can read.
	isEarlierSnapshot := paths.Real(path) == dir.Path(filepath.Base(place.DefaultFile)) && loss == ""
	if old, err := os.ReadFile(path); err == nil && !isEarlierSnapshot && !bytes.Equal(old, data) {
		keeper := dir.Keeper("snapshot")
		if err := keeper.Keep(state.Item{File: saved.File, Kind: state.FileBytes, Data: old}); err != nil {
			return saved, err
		}
		saved.Replaced = keeper.Entry()
	}
	if err := atomicfile.Write(path, data, 0o666); err != nil {
		return saved, &diag.Diagnostic{File: saved.File, Message: "cannot be written: " + err.Error(), Fix: "Name a file in a folder that exists and that you may write to."}
	}
	return saved, nil
}

func (w *Workspace) snapshotPath(request SnapshotRequest) (string, error) {
	if err := w.mayWrite(w.dir, request.Ask); err != nil {
		return "", err
	}
	output := Output{Kind: SnapshotOutput, Path: request.Output, Ask: request.Ask}
	if output.Path != "" {
		return w.absolute(output.Path), CheckOutput(w, output)
	}
	defaults, err := config.Load(w.dir)
	if err != nil {
		return "", err
	}
	path := w.Abs(placeOf(defaults))
	if err := w.mayWrite(path, request.Ask); err != nil {
		return "", err
	}
	if format, _ := modelfile.FormatOf(paths.Real(path)); !format.IsPlace() {
		return "", &diag.Diagnostic{File: w.Rel(path), Message: "a snapshot is a place file, and this leads to none", Fix: "Name an .rbxl or .rbxlx file."}
	}
	return path, nil
}

// lossIn says, as the end of a sentence, what a snapshot over a file would lose. It is empty for nothing.
func lossIn(path string) string {
	// Terrain with no voxels has only its format's version and chunk size.
	const emptyGrid = 2
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return ""
	}
	game, err := modelfile.ReadFile(path)
	if err != nil {
		return "cannot be read, so it may have terrain, which a snapshot cannot save"
	}
	var loss string
	game.Walk(func(path []*tree.Instance) bool {
		if grid, _ := path[len(path)-1].Properties["SmoothGrid"].(string); len(grid) > emptyGrid {
			loss = "has terrain, which a snapshot cannot save"
		}
		return len(path) == 1
	})
	return loss
}
