package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/robloxts"
)

var robloxTSFolder = flag.String("roblox-ts", "", "the `FOLDER` of a roblox-ts project with its packages installed, for the roblox-ts suite")

// measureRobloxTS works on copies of a project. It compares a run that has nothing to compile with
// one of the same Luau, and an edit under --watch with the same edit under the compiler's own.
func measureRobloxTS(out io.Writer, rbxls, scratch string, runs int) error {
	if *robloxTSFolder == "" {
		fmt.Fprintln(out, "Left out: name a project with -roblox-ts.")
		return nil
	}
	game, plain, code := filepath.Join(scratch, "game"), filepath.Join(scratch, "plain"), filepath.Join(scratch, "code.luau")
	if err := errors.Join(os.CopyFS(game, os.DirFS(*robloxTSFolder)), os.WriteFile(code, nil, 0o666)); err != nil {
		return err
	}
	project := robloxts.Find(filepath.Join(game, "default.project.json"))
	if project == nil {
		return fmt.Errorf("%s is not a roblox-ts project", *robloxTSFolder)
	}
	if err := newTimedCommand(game, rbxls, "exec", code, "--compile").run(); err != nil {
		return err
	}
	if err := errors.Join(os.CopyFS(plain, os.DirFS(game)), os.Remove(filepath.Join(plain, "tsconfig.json"))); err != nil {
		return err
	}
	checked, unchecked := newTimedCommand(game, rbxls, "exec", code), newTimedCommand(plain, rbxls, "exec", code)
	if err := runInTurns(3*runs, checked, unchecked); err != nil {
		return err
	}
	sources := slices.DeleteFunc(project.Sources(), func(file string) bool { return !robloxts.IsSource(file) })
	fmt.Fprintf(out, "With no edit, %d files cost %d ms more than their Luau (%d ms of CPU).\n",
		len(sources), (checked.wall - unchecked.wall).Milliseconds(), (checked.cpu - unchecked.cpu).Milliseconds())

	edited := filepath.Join(game, sources[0])
	own, err := timeWatchedEdit(game, edited, runs, "node", "node_modules/roblox-ts/out/CLI/cli.js", "--watch")
	if err != nil {
		return err
	}
	ours, err := timeWatchedEdit(game, edited, runs, rbxls, "test", "--watch", "--compile")
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "An edit of %s and its tests take %.2f times the %d ms of rbxtsc --watch.\n", sources[0], ours.Seconds()/own.Seconds(), own.Milliseconds())
	return nil
}

// timeWatchedEdit returns the least time from a save until a program says that it is watching again.
func timeWatchedEdit(dir, file string, runs int, args ...string) (time.Duration, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Dir = dir
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return 0, err
	}
	defer func() {
		cancel()
		_ = command.Wait() // it was killed
	}()

	var times []time.Duration
	var saved time.Time
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if !strings.Contains(lines.Text(), "Watching for") {
			continue
		}
		if !saved.IsZero() {
			times = append(times, time.Since(saved))
		}
		if len(times) == runs {
			return slices.Min(times), nil
		}
		text = fmt.Appendf(text, "\nprint(%d);", len(times))
		saved = time.Now()
		if err := os.WriteFile(file, text, 0o666); err != nil {
			return 0, err
		}
	}
	return 0, fmt.Errorf("%s stopped watching", command)
}
