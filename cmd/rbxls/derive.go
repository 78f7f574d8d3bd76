package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/watch"
	"github.com/rbxls/rbxls/testing/report"
)

// deriveFlags are those of the commands that, like Rojo's, make a file from a project: once, or at each change.
type deriveFlags struct {
	project     projectArgument
	watch, poll bool
	color       colorFlag
}

func (f *deriveFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.project.register(flags)
	flags.BoolVar(&f.watch, "watch", false, "run again after each change, until stopped")
	flags.BoolVar(&f.poll, "poll", false, "with --watch, scan the disk and do not rely on file events")
	f.color.register(flags)
	ignoreFlag(flags, "verbose", "v")
}

// derive calls write with the project that args or the flags name. While it
// watches, an error is shown and the last output stays.
func (f *deriveFlags) derive(command *cobra.Command, args []string, load project.Options, output workspace.Output, write func(*project.Project) error) error {
	ws, err := f.project.open(command, args, workspace.Open)
	if err != nil {
		return err
	}
	notices := notices{screen: f.color.apply(screenFor(os.Stderr, ws))}
	notices.warn(ws.Warnings())
	produce := func(p *project.Project) error {
		// Once is enough, and a later load may have the output itself in its tree.
		if output.Path != "" {
			output.Project = p
			output.Ask = askInTerminal()
			if err := workspace.CheckOutput(ws, output); err != nil {
				return err
			}
			entry, err := ws.KeepStudioSave(output.Path)
			if err != nil {
				return err
			}
			if entry != 0 {
				fmt.Fprintf(os.Stderr, "Studio saved the file that this replaces. `rbxls restore %d` brings it back.\n", entry)
			}
			output.Path = ""
		}
		return write(p)
	}
	if !f.watch {
		loaded, err := project.Load(ws.ProjectFile(), load)
		if err != nil {
			return err
		}
		notices.warn(loaded.Warnings)
		return produce(loaded)
	}

	settings, err := config.Load(ws.Dir())
	if err != nil {
		return err
	}
	if !command.Flags().Changed("poll") {
		f.poll = settings.Poll
	}
	watcher := watch.Start(ws.ProjectFile(), watch.Options{Poll: f.poll, Load: load})
	defer watcher.Close()
	ctx, stop := interruptible(command.Context())
	defer stop()
	return follow(ctx, watcher, &notices, produce)
}

func follow(ctx context.Context, watcher *watch.Watcher, notices *notices, produce func(*project.Project) error) error {
	var last watch.State
	produced := false
	for state := range watcher.States(ctx) {
		if state.Polling != last.Polling {
			fmt.Fprintf(os.Stderr, "Polling for changes, because %s.\n", state.Polling)
		}
		if state.Err != nil {
			notices.screen.Problem(state.Err.Error())
		} else if last.Err != nil {
			fmt.Fprintln(os.Stderr, "The project loads again.")
		}
		if state.Project != last.Project {
			notices.warn(state.Project.Warnings)
			// A first output that cannot be written is a wrong flag. A later one may be another program's brief lock.
			if err := produce(state.Project); err != nil && !produced {
				return err
			} else if err != nil {
				notices.screen.Problem(err.Error())
			}
			produced = true
		}
		last = state
	}
	return nil
}

func unwritableOutput(file string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return &diag.Diagnostic{File: file, Message: "cannot be written: " + cause.Err.Error(), Fix: "Name a file in a folder that exists, has room, and that you may write to."}
	}
	return err
}

// notices shows each warning once for as long as it stands.
type notices struct {
	screen report.Screen
	shown  map[diag.Diagnostic]bool
}

func (n *notices) warn(warnings []*diag.Diagnostic) {
	standing := map[diag.Diagnostic]bool{}
	for _, warning := range warnings {
		standing[*warning] = true
		if !n.shown[*warning] {
			fmt.Fprintln(n.screen.Out, "warning:", report.Printable(warning.Error()))
		}
	}
	n.shown = standing
}
