package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

func TestHugeFilesAreRefused(t *testing.T) {
	for file, args := range map[string]string{
		"Scenarios/Huge.luau": "test",
		"rbxls.toml":          "test",
		"runner.luau":         "test --runner runner.luau",
		"stubs.luau":          "test",
		"code.luau":           "exec code.luau",
		"bare.luau":           "exec --bare bare.luau",
	} {
		t.Run(file, func(t *testing.T) {
			files := map[string]string{"src/A.spec.luau": passingSpec, file: ""}
			if file == "stubs.luau" {
				files["rbxls.toml"] = `stubs = "stubs.luau"`
			}
			g := newGame(t, files)
			size := int64(3 << 30)
			if runtime.GOOS == "windows" {
				size = 65 << 20 // its files are not sparse
			}
			if err := os.Truncate(filepath.Join(g.dir, file), size); err != nil {
				t.Fatal(err)
			}
			command := exec.CommandContext(t.Context(), testenv.Binary(t), strings.Fields(args)...)
			command.Dir = g.dir
			output, _ := command.CombinedOutput()
			if code := command.ProcessState.ExitCode(); code != 2 {
				t.Errorf("exit code %d", code)
			}
			contains(t, string(output), filepath.Base(file), "larger than the limit of 64 MiB")
		})
	}
}

func TestClosingTheTerminalEndsTheStream(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGHUP")
	}
	// Under nohup, rbxls would inherit the signal as ignored, unless this process handles it.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	g := newGame(t, map[string]string{"src/A.spec.luau": "return function() it('ends', function() end) it('spins', function() while true do end end) end"})
	command := exec.CommandContext(t.Context(), testenv.Binary(t), "test", "--json", "--timeout", "1m", "--junit", "junit.xml")
	command.Dir = g.dir
	stream := streamOf(t, command, `"event":"case"`, func() { _ = command.Process.Signal(syscall.SIGHUP) })
	if code := command.ProcessState.ExitCode(); code != 3 {
		t.Fatalf("exit code %d:\n%s", code, stream)
	}
	contains(t, stream, `"reason":"interrupted"`)
	contains(t, g.read("junit.xml"), `<error type="crash" message="interrupted">`)
}

func TestMacMetadataFilesAreIgnored(t *testing.T) {
	files := map[string]string{"src/A.spec.luau": passingSpec}
	for _, name := range []string{"src/._A.spec.luau", "src/._Map.rbxm", "src/._data.json", "Scenarios/._Buy.luau", "._default.project.json"} {
		files[name] = "\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \xb0\xff"
	}
	command := exec.CommandContext(t.Context(), testenv.Binary(t), "test", "--json")
	command.Dir = newGame(t, files).dir
	output, err := command.CombinedOutput()
	if err != nil || strings.Contains(string(output), "._") {
		t.Fatalf("%v:\n%s", err, output)
	}
}
