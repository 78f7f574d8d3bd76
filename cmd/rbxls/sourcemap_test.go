package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/testenv"
)

func TestSourcemapWatchOutlivesABrokenFile(t *testing.T) {
	dir := t.TempDir()
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "src"), 0o755); err != nil {
		t.Fatal(err)
	}
	save("default.project.json", defaultProject)
	save("rbxls.toml", "poll = true")
	save("src/First.luau", "")

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, testenv.Binary(t), "sourcemap", "--watch", "-o", "map.json")
	command.Dir = dir
	output, err := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(output)
	await := func(line, listed string) {
		t.Helper()
		for lines.Scan() && !strings.HasPrefix(lines.Text(), line) {
		}
		if written, _ := os.ReadFile(filepath.Join(dir, "map.json")); !strings.HasPrefix(lines.Text(), line) || !strings.Contains(string(written), listed) {
			t.Fatalf("waited for %q and a map with %q, and got %q and %s", line, listed, lines.Text(), written)
		}
	}
	await("Polling for changes, because it was asked for", "")
	await("Created sourcemap", "src/First.luau")
	save("src/Data.json", "{")
	await("error: src/Data.json:1: invalid JSON", "src/First.luau")
	save("src/Data.json", "{}")
	await("Created sourcemap", "src/Data.json")

	if runtime.GOOS == "windows" {
		cancel()
		_ = command.Wait()
		return
	}
	_ = command.Process.Signal(os.Interrupt)
	if err := command.Wait(); err != nil {
		t.Errorf("after Ctrl-C: %v", err)
	}
}
