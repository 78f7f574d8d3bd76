package mcp_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnAgentIsToldWhereTheTestsMayBe(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{"default.project.json": `{"tree": {"$className": "DataModel"}}`, "runTests.luau": "print(game)"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	newAgent(t, dir).refused("run_specs", args{}, "rbxls read default.project.json", `put runner = "runTests.luau" in rbxls.toml`)
}
