package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func load(t *testing.T, text string) (Config, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestEverySettingHoweverSaved(t *testing.T) {
	const text = `# Défauts
project = "test.project.json"
runner = '.\tests\run.server.luau'
stubs = "Stubs.luau"
on = "sim"
seed = 0
timeout = "1.5s" # per test
"signals" = "deferred"
strict = true
GameId = 12_345_678_901
PlaceId = 7
`
	want := Config{
		Project: "test.project.json", Runner: "tests/run.server.luau", Stubs: "Stubs.luau", On: "sim", Seed: new(int64),
		Timeout: 1500 * time.Millisecond, Signals: "deferred", Strict: true, GameID: 12345678901, PlaceID: 7,
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"plain": text, "BOM and CRLF": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": utf16, "no last newline": strings.TrimSpace(text),
	} {
		got, err := load(t, saved)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAbsentOrEmpty(t *testing.T) {
	if got, err := Load(t.TempDir()); err != nil || !cmp.Equal(got, Config{}) {
		t.Errorf("absent: %+v, %v", got, err)
	}
	if got, err := load(t, ""); err != nil || !cmp.Equal(got, Config{}) {
		t.Errorf("empty: %+v, %v", got, err)
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"\n\nsede = 1":           "rbxls.toml:3: unknown setting \"sede\"\n  The settings are project, runner,",
		"game_id = 1":            "rbxls.toml:1: unknown setting \"game_id\"\n  Spell it GameId.",
		"seed = 1\r\n[test]\r\n": "rbxls.toml:2: unknown setting \"test\"",
		"seed.x = 1":             "rbxls.toml:1: seed must be a whole number\n  For example: seed = 42",
		"[[seed]]":               "rbxls.toml:1: seed must be",
		"timeout = 5":            "rbxls.toml:1: timeout must be a positive duration in quotes",
		`timeout = "-1s"`:        "rbxls.toml:1: timeout must be",
		`signals = "later"`:      `rbxls.toml:1: signals must be "immediate" or "deferred"`,
		`on = "moon"`:            `rbxls.toml:1: on must be "sim"`,
		`strict = "yes"`:         "rbxls.toml:1: strict must be true or false",
		`runner = ""`:            "rbxls.toml:1: runner must be the path of a script",
		"PlaceId = -1":           "rbxls.toml:1: PlaceId must be",
		"\nsignals = deferred":   "rbxls.toml:2: not valid TOML",
		"seed = 1\nseed = 2":     "rbxls.toml:2: not valid TOML",
	} {
		if _, err := load(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}
