package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/examples"
	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a small working game with a spec and a scenario",
		Long:  "Write a small working game with a spec and a scenario, into DIR or this folder. No file is overwritten.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, arguments []string) error {
			return writeStarter(cmp.Or(append(arguments, ".")...))
		},
	}
}

func writeStarter(dir string) error {
	starter, _ := fs.Sub(examples.Starter, "starter") // the name is valid
	if err := refuseOtherProject(starter, dir); err != nil {
		return err
	}
	err := fs.WalkDir(starter, ".", func(name string, entry fs.DirEntry, _ error) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if entry.IsDir() {
			return os.MkdirAll(path, 0o755)
		}
		content, _ := fs.ReadFile(starter, name) // it is embedded
		switch err := atomicfile.Create(path, content, 0o644); {
		case errors.Is(err, fs.ErrExist):
			fmt.Println("kept ", filepath.ToSlash(path))
		case err != nil:
			return err
		default:
			fmt.Println("wrote", filepath.ToSlash(path))
		}
		return nil
	})
	if err != nil {
		return &diag.Diagnostic{Message: "cannot write the game: " + err.Error(), Fix: "Choose a folder that you may write in, and run this again."}
	}
	fmt.Println("\nIn that folder, try `rbxls test`, `rbxls run Gems` and `rbxls play`.")
	return nil
}

// refuseOtherProject keeps the starter's scripts out of a game that would then run them.
func refuseOtherProject(starter fs.FS, dir string) error {
	entries, _ := os.ReadDir(dir) // a folder that is absent holds no project
	for _, entry := range entries {
		if !strings.Contains(entry.Name(), ".project.json") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		ours, _ := fs.ReadFile(starter, entry.Name())
		if theirs, _ := os.ReadFile(path); ours == nil || string(theirs) != string(ours) {
			return &diag.Diagnostic{
				File: filepath.ToSlash(path), Message: "this folder already has a project, so nothing was written",
				Fix: "rbxls reads a Rojo project as it is: run `rbxls test` there. For a new game, name another folder.",
			}
		}
	}
	return nil
}
