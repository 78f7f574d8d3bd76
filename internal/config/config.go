// Package config reads rbxls.toml, the optional file beside a project that
// sets defaults for its runs.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/internal/trust"
)

// FileName is the file's name in a project's folder.
const FileName = "rbxls.toml"

// maxSize is low because the TOML decoder takes time that grows with the square of the number of keys.
const maxSize = 256 << 10

// Config holds what the file sets. A zero field was not set.
type Config struct {
	Project string // the project file to use when only its folder is known, relative to that folder
	Runner  string // relative to the project's folder, with "/"
	Context string // one of Contexts
	Stubs   string // a module that stands in for unsupported members, written like Runner
	Place   string // a saved place to add the project to, written like Runner
	On      string // one of Targets
	Seed    *int64
	Timeout time.Duration // per test
	Signals string        // one of SignalModes
	Strict  bool
	// Allow lists what the user accepts on purpose: "Class.Member" or "WaitForChild:Name".
	Allow    []string
	Warnings string // one of WarningModes
	Port     int    // of the bridge to Studio
	Jobs     int    // worlds that may run at once
	Poll     bool   // watch files by scanning the disk, not through events
	NoSync   bool   // sync = false: another tool syncs the project
	TwoWay   bool
	GameID   int64
	PlaceID  int64
	// TestGameID and TestPlaceID name the place that --on cloud saves over.
	TestGameID, TestPlaceID int64
	Places                  []OtherPlace // in the file's order
}

// Load reads the rbxls.toml in dir. Without one it returns the zero Config.
// An error is a *diag.Diagnostic.
func Load(dir string) (Config, error) {
	text, err := textfile.Read(filepath.Join(dir, FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	}
	if home.FindPrivate().Contains(filepath.Join(dir, FileName)) {
		return Config{}, trust.Private(FileName)
	}
	if err != nil {
		return Config{}, &diag.Diagnostic{File: FileName, Message: err.Error(), Fix: "Make it a readable text file, or delete it."}
	}
	return parse([]byte(text))
}

func parse(data []byte) (Config, error) {
	if len(data) > maxSize {
		return Config{}, &diag.Diagnostic{File: FileName, Message: fmt.Sprintf("it holds more than %d KiB of settings", maxSize>>10), Fix: "Remove what is not a setting."}
	}
	var values map[string]any
	if err := toml.Unmarshal(data, &values); err != nil {
		problem := &diag.Diagnostic{
			File:    FileName,
			Message: "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: "),
			Fix:     `Write each setting once, as key = value, with text in quotes: timeout = "10s"`,
		}
		if decodeError, ok := errors.AsType[*toml.DecodeError](err); ok {
			problem.Line, _ = decodeError.Position()
		}
		return Config{}, problem
	}

	// The decoded map has lost its lines, so the keys are read again in order.
	var config Config
	var parser unstable.Parser
	parser.Reset(data)
	var table []string
	lines := keyLines{}
	for parser.NextExpression() {
		isHeader := parser.Expression().Kind != unstable.KeyValue
		var path []string
		if !isHeader {
			path = slices.Clone(table)
		}
		line := 0
		for keys := parser.Expression().Key(); keys.Next(); {
			path = append(path, string(keys.Node().Data))
			if line == 0 {
				line = parser.Shape(keys.Node().Raw).Start.Line
			}
		}
		if isHeader {
			table = path
		}
		if path[0] == placesKey {
			lines.add(path[:min(len(path), placeKeyDepth)], line)
		} else if message, fix := config.set(path[0], values[path[0]]); message != "" {
			return Config{}, problemAt(line, message, fix)
		}
	}
	if err := config.setPlaces(values[placesKey], lines); err != nil {
		return Config{}, err
	}
	return config, nil
}

// set stores one setting, or says what is wrong with it.
func (c *Config) set(key string, value any) (message, fix string) {
	if isSpellingOf(placesKey, key) {
		return fmt.Sprintf("unknown setting %q", key), fmt.Sprintf("Spell it %s.", placesKey)
	}
	var known []string
	for _, s := range settings {
		switch {
		case s.key == key && s.store(c, value):
			return c.checkAllow()
		case s.key == key:
			return fmt.Sprintf("%s must be %s", key, s.wants), fmt.Sprintf("For example: %s = %s", key, s.example)
		case isSpellingOf(s.key, key):
			return fmt.Sprintf("unknown setting %q", key), fmt.Sprintf("Spell it %s.", s.key)
		}
		known = append(known, s.key)
	}
	return fmt.Sprintf("unknown setting %q", key), fmt.Sprintf("The settings are %s, all at the top level, and a [places.NAME] table for each other place.", strings.Join(known, ", "))
}

func isSpellingOf(key, written string) bool {
	return strings.EqualFold(key, strings.NewReplacer("_", "", "-", "").Replace(written))
}
