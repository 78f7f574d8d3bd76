package dap_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/dap"
	"github.com/rbxls/rbxls/internal/testenv"
)

func TestMicrosoftsClientDebugsAScenarioAPlaytestAndASpec(t *testing.T) {
	node := testenv.Program(t, "node")
	if _, err := os.Stat(filepath.Join(testenv.Root(t), "node_modules", "@vscode", "debugadapter-testsupport")); err != nil {
		testenv.Missing(t, "the DAP client is not installed: run npm ci")
	}
	game := t.TempDir()
	if err := os.CopyFS(game, os.DirFS(filepath.Join("testdata", "game"))); err != nil {
		t.Fatal(err)
	}
	session := exec.CommandContext(t.Context(), node, filepath.Join("testdata", "session.mjs"), testenv.Binary(t), game)
	session.Env = append(os.Environ(), "RBXLS_HOME="+t.TempDir())
	if output, err := session.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	if _, err := os.Stat(filepath.Join(game, ".rbxls")); err == nil {
		t.Error("debugging wrote into the project")
	}
}

func TestWhatIsNoRequestGetsAnError(t *testing.T) {
	var out bytes.Buffer
	if err := dap.Serve(t.Context(), strings.NewReader("Content-Length: 3\r\n\r\n[1]"), &out); err != nil || !strings.Contains(out.String(), "not a valid request") {
		t.Errorf("bad JSON gives %v, and %s", err, &out)
	}
	if err := dap.Serve(t.Context(), strings.NewReader("GET / HTTP/1.1\r\n\r\n"), io.Discard); err == nil {
		t.Error("another protocol gives no error")
	}
}
