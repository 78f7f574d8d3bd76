package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func failTests(rbxls string, g game, tests int) (wall, cpu time.Duration, err error) {
	spec := []byte("return function()\n")
	for test := range tests {
		spec = fmt.Appendf(spec, "\tit(\"fails %d\", function()\n\t\texpect(%[1]d).to.equal(-1)\n\tend)\n", test)
	}
	if err := os.WriteFile(filepath.Join(g.dir, "src", "Failing.spec.luau"), append(spec, "end\n"...), 0o644); err != nil {
		return 0, 0, err
	}
	r := newTimedCommand(g.dir, rbxls, "test")
	r.exitCode = 1
	err = r.run()
	if err == nil && !strings.Contains(string(r.output), fmt.Sprint(tests, " failed")) {
		err = fmt.Errorf("not all tests failed:\n%s", r.output)
	}
	return r.wall, r.cpu, err
}

func pullFiles(rbxls string, g game, files int) (wall, cpu time.Duration, err error) {
	source := game{dir: g.dir + "-source"}
	place := source.dir + ".rbxl"
	pull := newTimedCommand(g.dir, rbxls, "pull", "--input", place)
	err = cmp.Or(source.write(), source.writeSiblings(files), newTimedCommand(source.dir, rbxls, "build", "-o", place).run(), pull.run())
	if err == nil && g.countSiblings("Old") != files {
		err = fmt.Errorf("not all files were pulled:\n%s", pull.output)
	}
	return pull.wall, pull.cpu, err
}

func renameOnDisk(rbxls string, g game, files int) (wall, cpu time.Duration, err error) {
	return timeRenames(rbxls, g, files, func(inStudio func(string) error) error {
		for i := range files {
			if err := os.Rename(g.sibling("Old", i), g.sibling("New", i)); err != nil {
				return err
			}
		}
		return inStudio(`for _, module in game.ReplicatedStorage.Modules:GetChildren() do
	while module.Name:find("Old") do
		task.wait()
	end
end`)
	})
}

func renameInStudio(rbxls string, g game, files int) (wall, cpu time.Duration, err error) {
	return timeRenames(rbxls, g, files, func(inStudio func(string) error) error {
		return inStudio(`for _, module in game.ReplicatedStorage.Modules:GetChildren() do
	module.Name = module.Name:gsub("Old", "New")
end`)
	})
}

// timeRenames runs from the first rename until both sides have every new name. The CPU time
// is that of a two-way `rbxls serve`, with its first sync.
func timeRenames(rbxls string, g game, files int, rename func(inStudio func(luau string) error) error) (wall, cpu time.Duration, err error) {
	const pollInterval = 10 * time.Millisecond
	if err := cmp.Or(g.writeSiblings(files), os.WriteFile(filepath.Join(g.dir, "rbxls.toml"), []byte("twoWay = true\n"), 0o644)); err != nil {
		return 0, 0, err
	}
	_, process, err := whileServing(g, syncTool{rbxls, rbxlsServer}, func(ctx context.Context, s server, synced <-chan struct{}) error {
		if err := s.connect(ctx, func(string) {}); err != nil {
			return err
		}
		<-synced
		started := time.Now()
		err := rename(func(luau string) error {
			command := exec.CommandContext(ctx, rbxls, "exec", "--on", "studio", "--timeout", serveLimit.String(), "--project", g.dir, "-")
			command.Env = append(os.Environ(), s.env...)
			command.Stdin = strings.NewReader(luau)
			if output, err := command.CombinedOutput(); err != nil {
				return fmt.Errorf("%w\n%s", err, output)
			}
			return nil
		})
		for i := 0; i < files && err == nil; {
			if _, missing := os.Stat(g.sibling("New", i)); missing == nil {
				i++
			} else {
				time.Sleep(pollInterval)
				err = ctx.Err()
			}
		}
		wall = time.Since(started)
		return err
	})
	if err != nil {
		return 0, 0, err
	}
	return wall, cpuTime(process), nil
}

func (g game) sibling(prefix string, i int) string {
	return filepath.Join(g.dir, "src", fmt.Sprintf("%s%05d.luau", prefix, i))
}

func (g game) writeSiblings(count int) error {
	for i := range count {
		if err := os.WriteFile(g.sibling("Old", i), fmt.Appendln(nil, "return", i), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (g game) countSiblings(prefix string) int {
	files, _ := fs.Glob(os.DirFS(g.dir), "src/"+prefix+"*.luau") // the pattern is valid
	return len(files)
}
