package mcp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

func TestTheOfficialTypeScriptClientBuysAnItem(t *testing.T) {
	t.Parallel()
	node := testenv.Program(t, "node")
	if _, err := os.Stat(filepath.Join(testenv.Root(t), "node_modules", "@modelcontextprotocol", "sdk")); err != nil {
		testenv.Missing(t, "the MCP client is not installed: run npm ci")
	}
	for _, name := range []string{"1 sim", "1 studio", "2 sim", "2 studio"} {
		t.Run("version "+name, func(t *testing.T) {
			t.Parallel()
			version, target, _ := strings.Cut(name, " ")
			binary, machine := testenv.Binary(t), studiotest.NewMachine(t)
			if target == "studio" {
				machine.Studio(t, studiotest.Options{})
			}
			shopper := exec.CommandContext(studiotest.Context(t), node, filepath.Join("testdata", "shopper.mjs"), binary, copyOfExample(t), target, version)
			shopper.Env = machine.Env()
			if output, err := shopper.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
