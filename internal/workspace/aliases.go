package workspace

import (
	"slices"

	"github.com/rbxls/rbxls/sync/darklua"
	"github.com/rbxls/rbxls/testing/run"
)

// convertRequires does what the project's darklua configuration would. A target with its own place runs what sync gave it.
func (w *Workspace) convertRequires(options *run.Options) error {
	if options.Target != nil && options.Target.Capabilities().OwnPlace {
		return nil
	}
	config, err := darklua.Load(w.dir)
	if config == nil {
		return err
	}
	place, warnings, err := config.Convert(options.Place, options.Absent)
	options.Place = place
	options.Warnings = slices.Concat(options.Warnings, warnings)
	return err
}
