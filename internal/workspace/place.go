package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/sync/place"
	"github.com/rbxls/rbxls/testing/run"
)

// NoPlace, as Settings.Place, runs the project by itself.
const NoPlace = "none"

func placeOf(defaults config.Config) string { return cmp.Or(defaults.Place, place.DefaultFile) }

// addSavedPlace puts a run's tree into the saved place that applies, if one does.
func (w *Workspace) addSavedPlace(options *run.Options, settings Settings, defaults config.Config) error {
	path := w.absolute(settings.Place)
	switch {
	case settings.Place == NoPlace:
		return nil
	case settings.Place != "":
	case options.Target.Capabilities().OwnPlace:
		return nil
	default:
		path = w.Abs(placeOf(defaults))
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if defaults.Place == "" {
				return nil
			}
			return &diag.Diagnostic{
				File:    config.FileName,
				Message: "the place " + defaults.Place + " does not exist",
				Fix:     "Run `rbxls snapshot` to save it from Studio, or pass --place " + NoPlace + ".",
			}
		}
	}
	return w.putInSavedPlace(options, path)
}

func (w *Workspace) putInSavedPlace(options *run.Options, path string) error {
	// The simulator has no use for what the decoder would warn of.
	saved, err := place.Read(path, w.Rel(path), modelfile.Decoder{OmitDefaults: true})
	if err == nil {
		options.Place = place.Overlay(options.Place, saved)
	}
	return err
}
