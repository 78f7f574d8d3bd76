// Package darklua does to a tree what darklua's convert_require rule does to files,
// so that a project's source runs without being processed first. It applies no other rule.
package darklua

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/titanous/json5"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/textfile"
)

const ruleName = "convert_require"

// Config is a convert_require rule whose target is Roblox.
type Config struct {
	dir             string
	file            string
	current, target requireMode
	filters         []filter
}

// requireMode is a name alone, or an object.
type requireMode struct {
	Name                 string
	ModuleFolderName     string            `json:"module_folder_name"`
	Sources              map[string]string `json:"sources"`
	Aliases              map[string]string `json:"aliases"`
	UseLuauConfiguration *bool             `json:"use_luau_configuration"`
	IndexingStyle        named             `json:"indexing_style"`
}

func (m *requireMode) UnmarshalJSON(data []byte) error {
	type object requireMode
	if json5.Unmarshal(data, &m.Name) == nil {
		return nil
	}
	return json5.Unmarshal(data, (*object)(m))
}

// named is a setting that is written as "x" or as {name: "x"}.
type named string

func (n *named) UnmarshalJSON(data []byte) error {
	var mode requireMode
	err := json5.Unmarshal(data, &mode)
	*n = named(mode.Name)
	return err
}

type filter struct {
	Apply patterns `json:"apply_to_files"`
	Skip  patterns `json:"skip_files"`
}

// patterns is one glob, or a list.
type patterns []string

func (p *patterns) UnmarshalJSON(data []byte) error {
	var one string
	if json5.Unmarshal(data, &one) != nil {
		return json5.Unmarshal(data, (*[]string)(p))
	}
	*p = patterns{one}
	return nil
}

func (p patterns) match(file string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool { return doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "./"), file) })
}

func (f filter) excludes(file string) bool {
	return len(f.Apply) > 0 && !f.Apply.match(file) || f.Skip.match(file)
}

// rule is a name alone, or an object.
type rule struct {
	filter
	Rule            string
	Current, Target requireMode
}

func (r *rule) UnmarshalJSON(data []byte) error {
	type object rule
	if !bytes.Contains(data, []byte(ruleName)) || json5.Unmarshal(data, new(string)) == nil {
		return nil // another rule may use the same keys for other things
	}
	return json5.Unmarshal(data, (*object)(r))
}

// Load returns nil unless a darklua configuration in a folder converts requires for Roblox. It
// looks at the two names that darklua finds by itself, and then at others such as .darklua-dev.json.
func Load(dir string) (*Config, error) {
	others, _ := fs.Glob(os.DirFS(dir), ".darklua?*.json*") // the pattern is valid
	for _, file := range append([]string{".darklua.json", ".darklua.json5"}, others...) {
		text, err := textfile.Read(filepath.Join(dir, file))
		if err != nil || !strings.Contains(text, ruleName) {
			continue
		}
		if config, err := parse(dir, file, text); config != nil || err != nil {
			return config, err
		}
	}
	return nil, nil
}

func parse(dir, file, text string) (*Config, error) {
	var parsed struct {
		filter
		Rules, Process []rule // the second is an older name
	}
	if err := decode(file, text, &parsed); err != nil {
		return nil, err
	}
	for _, r := range append(parsed.Rules, parsed.Process...) {
		if r.Rule != ruleName || r.Target.Name != "roblox" {
			continue
		}
		if r.Current.Name != "path" && r.Current.Name != "luau" {
			return nil, &diag.Diagnostic{File: file, Message: fmt.Sprintf("%s cannot convert from %q", ruleName, r.Current.Name), Fix: `Set current to "path" or "luau".`}
		}
		r.Current.ModuleFolderName = cmp.Or(r.Current.ModuleFolderName, "init")
		return &Config{dir: dir, file: file, current: r.Current, target: r.Target, filters: []filter{parsed.filter, r.filter}}, nil
	}
	return nil, nil
}

func decode(file, text string, into any) error {
	err := json5.Unmarshal([]byte(text), into)
	if err == nil {
		return nil
	}
	problem := &diag.Diagnostic{File: file, Message: "cannot be read: " + err.Error(), Fix: "Correct it. rbxls reads it to resolve requires as darklua would."}
	if syntaxError, ok := errors.AsType[*json5.SyntaxError](err); ok {
		problem.Line = 1 + strings.Count(text[:min(int(syntaxError.Offset), len(text))], "\n")
	}
	return problem
}
