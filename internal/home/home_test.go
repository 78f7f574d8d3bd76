package home

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestPluginsDir(t *testing.T) {
	env := map[string]string{"LOCALAPPDATA": "local", "HOME": "me"}
	getenv := func(name string) string { return env[name] }
	for system, want := range map[string]string{"windows": "local/Roblox/Plugins", "darwin": "me/Documents/Roblox/Plugins", "linux": ""} {
		if got, err := pluginsDir(system, getenv); filepath.ToSlash(got) != want || (err != nil) != (want == "") {
			t.Errorf("%s: %q, %v", system, got, err)
		}
	}
	env["RBXLS_PLUGINS_DIR"] = "wine"
	if got, _ := pluginsDir("linux", getenv); got != "wine" {
		t.Errorf("with RBXLS_PLUGINS_DIR: %q", got)
	}
}

func TestProcessesThatStartTogetherGetOnePrivateSecret(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	loaded := make([]Bridge, 8)
	var loading sync.WaitGroup
	for n := range loaded {
		loading.Go(func() { loaded[n], _ = LoadBridge(dir) })
	}
	loading.Wait()
	other, _ := LoadBridge(t.TempDir())
	for _, settings := range loaded {
		if settings != loaded[0] || settings.Port != DefaultPort || settings.Secret == other.Secret {
			t.Fatalf("got %v and %v; another user has %v", settings, loaded[0], other)
		}
	}
	if info, err := os.Stat(filepath.Join(dir, bridgeFile.name)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestStoredSettings(t *testing.T) {
	secret := strings.Repeat("a", 64)
	good := `{"format": 1, "port": 4000, "secret": "` + secret + `"}`
	for text, problem := range map[string]string{
		good:                                     "",
		"\uFEFF" + good + "\r\n":                 "",
		good[:20]:                                "Delete the file",
		strings.Replace(good, secret, "abc", 1):  "too short",
		strings.Replace(good, "4000", "1194", 1): "cannot connect to port 1194",
		`{"format": 2, "port": {}}`:              "Update rbxls",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, bridgeFile.name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := LoadBridge(dir)
		if problem == "" && got != (Bridge{1, 4000, secret}) || problem != "" && (err == nil || !strings.Contains(err.Error(), problem)) {
			t.Errorf("%s: %v, %v", text, got, err)
		}
		if after, _ := os.ReadFile(filepath.Join(dir, bridgeFile.name)); string(after) != text {
			t.Errorf("%s was rewritten", text)
		}
	}
}
