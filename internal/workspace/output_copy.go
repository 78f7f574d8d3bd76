package workspace

import (
	"os"

	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/state"
)

// KeepStudioSave keeps a copy of a place that Studio saved, before a build replaces it, since it may
// hold work that is in no other file. It returns the entry for `rbxls restore`, or 0 for any other file.
func (w *Workspace) KeepStudioSave(output string) (entry int, err error) {
	path := w.absolute(output)
	if format, _ := modelfile.FormatOf(path); !format.IsPlace() {
		return 0, nil
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return 0, nil
	}
	old, err := os.ReadFile(path)
	if err != nil || !modelfile.IsStudioSave(old) {
		return 0, nil // writing will say what is wrong with a file that cannot be read
	}
	dir, err := w.openState()
	if err != nil {
		return 0, err
	}
	keeper := dir.Keeper("build")
	err = keeper.Keep(state.Item{File: w.Rel(path), Kind: state.FileBytes, Data: old})
	return keeper.Entry(), err
}
