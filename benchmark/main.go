// Command benchmark times rbxls beside its peers, in one run, and prints the ratios.
//
//	go run ./benchmark [-runs N] [-modules N,N] [-rbxls FILE] [SUITE...]
//
// The peers are luau, lua5.1 and rojo, from PATH, and Lemur (see compareLemur). One that is absent is left out.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A suite measures one kind of work. Scratch is a folder for its files.
type suite func(out io.Writer, rbxls, scratch string, runs int) error

var suites = map[string]suite{
	"crowds":     growSimulation,
	"debugger":   measureDebugger,
	"timeline":   measureTimeline,
	"editor":     compareEditor,
	"game":       playGame,
	"games":      compareGames,
	"growth":     measureGrowth,
	"hunt":       measureHunt,
	"lemur":      compareLemur,
	"luau":       compareLuau,
	"physics":    measurePhysics,
	"playtests":  measurePlaytests,
	"reference":  compareReference,
	"roblox-ts":  measureRobloxTS,
	"servers":    growServers,
	"sim-memory": measureSimMemory,
	"streaming":  measureStreaming,
	"sync":       compareSync,
	"tests":      growTests,
	"worlds":     measureWorlds,
}

func main() {
	runs := flag.Int("runs", 5, "how many times each measure repeats; docs/contributing/performance.md says which figure counts")
	rbxls := flag.String("rbxls", "", "measure the binary in `FILE` (default: build one)")
	flag.Func("modules", "the sizes of the sync suite's projects, as `N,N` (default 1000,10000)", func(text string) error {
		syncSizes = nil
		for word := range strings.SplitSeq(text, ",") {
			size, err := strconv.Atoi(word)
			if err != nil || size < 1 {
				return fmt.Errorf("%q is not a number of modules", word)
			}
			syncSizes = append(syncSizes, size)
		}
		return nil
	})
	flag.Func("programs", "a `FOLDER` of Luau programs for the reference suite; may be repeated", func(folder string) error {
		programFolders = append(programFolders, folder)
		return nil
	})
	flag.StringVar(&gamesFolder, "games", "", "a `FOLDER` of projects for the games suite")
	flag.Func("older", "an earlier rbxls in `FILE`, for the games and worlds suites to compare with", func(file string) (err error) {
		olderBinary, err = filepath.Abs(file)
		return err
	})
	flag.Parse()
	if err := run(*rbxls, max(*runs, 1), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func run(rbxls string, runs int, names []string) error {
	all := slices.Sorted(maps.Keys(suites))
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if suites[name] == nil {
			return fmt.Errorf("there is no suite %q, but there are %s", name, strings.Join(all, ", "))
		}
	}
	scratch, err := os.MkdirTemp("", "rbxls-benchmark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	if rbxls == "" {
		rbxls = filepath.Join(scratch, "rbxls.exe")
		if output, err := exec.Command("go", "build", "-o", rbxls, "github.com/rbxls/rbxls/cmd/rbxls").CombinedOutput(); err != nil {
			return fmt.Errorf("building rbxls: %w\n%s", err, output)
		}
	}
	rbxls, err = filepath.Abs(rbxls)
	if err != nil {
		return err
	}
	if len(names) == 1 {
		return suites[names[0]](os.Stdout, rbxls, scratch, runs)
	}
	return runApart(rbxls, names)
}

// runApart gives each suite a process of its own, since Linux counts the size
// of a process towards the peak memory of those that it starts.
func runApart(rbxls string, names []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	flags := os.Args[1 : len(os.Args)-flag.NArg()]
	var failures []error
	for _, name := range names {
		fmt.Printf("== %s\n", name)
		command := exec.Command(self, slices.Concat(flags, []string{"-rbxls", rbxls, name})...)
		command.Stdout, command.Stderr = os.Stdout, os.Stderr
		if err := command.Run(); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
		fmt.Println()
	}
	return errors.Join(failures...)
}
