package workspace

import (
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/run"
)

// Locate puts text from Studio's Output window, or from its log file, in terms of the files as they are now.
func (w *Workspace) Locate(text string) ([]event.Log, error) {
	loaded, err := w.load(w.overlays.freeze())
	if err != nil {
		return nil, err
	}
	known := run.Options{Dependencies: w.submodules()}
	w.addRecordedMap(&known, loaded.Root)
	logs := locate.New(project.AsPlace(loaded).Root, locate.Options{Dependencies: known.Dependencies}).Transcript(text)
	for i, log := range logs {
		logs[i] = known.Compiled.Log(log)
	}
	return logs, nil
}
