package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

func TestARunawayScriptFailsItsTestUnderALimitOnAddressSpace(t *testing.T) {
	dir := t.TempDir()
	const spec = `return function()
		it("makes parts", function() while true do Instance.new("Part", workspace) end end)
		it("goes on", function() end)
	end`
	for name, text := range map[string]string{"default.project.json": defaultProject, "src/Flood.spec.luau": spec} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command("sh", "-c", `ulimit -v 3000000 && exec "$0" test --timeout 1m`, testenv.Binary(t))
	command.Dir = dir
	command.Env = append(os.Environ(), "RBXLS_HOME="+t.TempDir())
	output, _ := command.CombinedOutput() // the exit code is checked below
	if code := command.ProcessState.ExitCode(); code != 1 || !strings.Contains(string(output), "not enough memory") || !strings.Contains(string(output), "1 passed") {
		t.Errorf("exit code %d, after\n%.2000s", code, output)
	}
}
