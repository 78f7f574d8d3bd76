//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "save VS Code's window at each step in this `folder`")

// With no other extension, .luau files take Lua's colours.
const editorSettings = `{
	"workbench.startupEditor": "none", "workbench.colorTheme": "Default Dark Modern", "workbench.secondarySideBar.defaultVisibility": "hidden",
	"editor.minimap.enabled": false, "files.autoSave": "off", "files.associations": {"*.luau": "lua"},
	"remote.autoForwardPorts": false, "editor.stickyScroll.enabled": false, "security.workspace.trust.startupPrompt": "never",
	"telemetry.telemetryLevel": "off", "update.mode": "none", "extensions.autoCheckUpdates": false, "extensions.autoUpdate": false,
	"workbench.enableExperiments": false, "workbench.settings.enableNaturalLanguageSearch": false, "chat.mcp.gallery.enabled": false
}`

func TestVSCode(t *testing.T) {
	codeServer, chromium, node := testenv.Program(t, "code-server"), testenv.Program(t, "chromium"), testenv.Program(t, "node")
	extension := filepath.Join(testenv.Root(t), "vscode-extension")
	if _, err := os.Stat(filepath.Join(extension, "..", "node_modules")); err != nil {
		testenv.Missing(t, "the extension's packages are absent")
	}
	target := runtime.GOOS + "-" + map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]
	if output, err := exec.Command(node, filepath.Join(extension, "scripts", "package.mjs"), target).CombinedOutput(); err != nil {
		t.Fatalf("building the extension: %v\n%s", err, output)
	}

	// code-server's launcher takes no spaces in arguments, and needs its own Node first on PATH.
	data := t.TempDir()
	u := newUser(t, "shop")
	codeServer, err := filepath.EvalSymlinks(codeServer)
	u.must(err)
	u.putOnPath(filepath.Dir(codeServer))
	u.write(filepath.Join(data, "User", "settings.json"), editorSettings)
	u.write(filepath.Join(u.game, ".vscode", "settings.json"), `{"rbxls.duration": 2, "rbxls.huntDuration": 600}`)
	// Of VS Code's own extensions it gets only the colours. Others are slow to start, and send telemetry.
	builtIn := filepath.Join(data, "built-in")
	for _, name := range []string{"theme-defaults", "theme-seti", "lua", "json"} {
		shipped := filepath.Join(codeServer, "..", "..", "share", "code-server", "lib", "vscode", "extensions", name)
		u.must(os.CopyFS(filepath.Join(builtIn, name), os.DirFS(shipped)))
	}
	// Neither installing nor serving may reach another host: there is no gallery, telemetry or update check.
	u.env = append(u.env, "EXTENSIONS_GALLERY={}")
	flags := []string{
		"--user-data-dir", data, "--extensions-dir", filepath.Join(data, "extensions"), "--builtin-extensions-dir", builtIn,
		"--disable-telemetry", "--disable-update-check",
	}
	u.run(codeServer, append(flags, "--install-extension", filepath.Join(u.root, "dist", "rbxls-"+target+".vsix"))...)
	address := fmt.Sprint("127.0.0.1:", studiotest.FreePort(t))
	u.start(codeServer, append(flags, "--bind-addr", address, "--auth", "none", "--disable-proxy")...)

	t.Log(u.run(node, filepath.Join(extension, "test", "journey.mjs"), chromium, "http://"+address, u.game, *screenshots))
	t.Log(u.run(node, filepath.Join(extension, "test", "typescript.mjs"), chromium, "http://"+address, testenv.RobloxTS(t, "shop"), *screenshots))
}
