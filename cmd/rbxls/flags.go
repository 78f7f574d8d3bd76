package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

// runFlags are the flags of every command that runs a project. One that is not
// given stays zero, which leaves the choice to rbxls.toml.
type runFlags struct {
	project  string
	settings workspace.Settings
}

func (f *runFlags) register(flags *pflag.FlagSet, timeoutUsage string) {
	f.settings.Ask = askInTerminal()
	f.settings.ConfirmTarget = f.settings.Ask != nil
	flags.SortFlags = false
	flags.StringVar(&f.project, "project", "", "the Rojo project's `FILE|DIR` (default: the nearest at or above this folder)")
	flags.Var(choice[string]{&f.settings.On, config.Targets}, "on", "where to run (default: sim, the built-in simulator)")
	flags.StringVar(&f.settings.Place, "place", "", "add the project to the saved place in `FILE`; none uses no place (default: the last snapshot)")
	flags.Func("seed", "seed the simulator's randomness with `N` (default: 0)", func(text string) error {
		seed, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return errors.New("it must be a whole number, such as 42")
		}
		f.settings.Seed = &seed
		return nil
	})
	flags.Func("timeout", timeoutUsage, func(text string) error {
		var ok bool
		f.settings.Timeout, ok = config.ParseTimeout(text)
		if !ok {
			return errors.New("it must be a positive duration, such as 10s or 500ms")
		}
		return nil
	})
	flags.Var(choice[string]{&f.settings.Signals, config.SignalModes}, "signals", "when event handlers run (default: as the place sets it)")
	flags.Var(choice[string]{&f.settings.Warnings, config.WarningModes}, "warnings", "whether a warning from the game fails the run (default: show)")
	flags.BoolVar(&f.settings.Compile, "compile", false, "let this run use the project's roblox-ts compiler without asking")
	flags.BoolFunc("strict", "fail on what the simulator would only skip, such as sounds and physics", func(text string) error {
		strict, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("it must be true or false")
		}
		f.settings.Strict = &strict
		return nil
	})
}

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	words []string
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return strings.Join(c.words, "|") }

func (c choice[T]) Set(text string) error {
	if !slices.Contains(c.words, text) {
		return fmt.Errorf("it must be %s", strings.Join(c.words, " or "))
	}
	*c.value = T(text)
	return nil
}

// screenFor shows a workspace's files by paths that can be opened from the current folder.
func screenFor(out *os.File, ws *workspace.Workspace) report.Screen {
	screen := report.NewScreen(out)
	screen.Files = filesFrom(".", ws)
	return screen
}

// filesFrom spells a workspace's files from a folder, or whole when they lie outside it.
func filesFrom(folder string, ws *workspace.Workspace) report.Files {
	files := ws.Files()
	folder, _ = filepath.Abs(folder)
	// The project's folder may be known by its real path, and this one through a link.
	linked, _ := filepath.EvalSymlinks(folder)
	files.Path = func(file string) string {
		path := ws.Abs(file)
		for _, from := range []string{folder, linked} {
			if relative, err := filepath.Rel(from, path); err == nil && filepath.IsLocal(relative) {
				return filepath.ToSlash(relative)
			}
		}
		return filepath.ToSlash(path)
	}
	return files
}
