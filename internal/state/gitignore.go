package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/sync/project"
)

// gitIgnores reads .gitignore files itself, because many users have no git on their PATH.
type gitIgnores struct {
	project  string
	byFolder map[string][]ignoreRule
}

type ignoreRule struct {
	dir, glob            string
	negated, foldersOnly bool
}

// ignores reports whether git leaves out an absolute path. The project's own
// folder and those above it never count, so that a project inside an ignored
// folder can still be written.
func (g *gitIgnores) ignores(path string, isFolder bool) bool {
	parent := filepath.Dir(path)
	if parent == path || paths.Within(path, g.project) {
		return false
	}
	if g.ignores(parent, true) {
		return true
	}
	for _, rule := range slices.Backward(g.rulesIn(parent)) {
		relative, _ := filepath.Rel(rule.dir, path)
		if matches, _ := doublestar.Match(rule.glob, filepath.ToSlash(relative)); matches && (isFolder || !rule.foldersOnly) {
			return !rule.negated
		}
	}
	return false
}

// rulesIn returns the rules for a folder's entries, outermost first.
func (g *gitIgnores) rulesIn(dir string) []ignoreRule {
	rules, known := g.byFolder[dir]
	if known {
		return rules
	}
	// The rules of an outer repository stop at this one, and at a project that they hide whole.
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil && filepath.Dir(dir) != dir {
		rules = slices.Clone(g.rulesIn(filepath.Dir(dir)))
		if dir == g.project {
			rules = slices.DeleteFunc(rules, func(rule ignoreRule) bool { return rule.glob == "**/*" })
		}
	}
	data, _ := os.ReadFile(filepath.Join(dir, ".gitignore"))
	for line := range strings.Lines(project.Decode(data)) {
		line = strings.TrimRight(line, " \n")
		if line != "" && line[0] != '#' {
			rules = append(rules, parseIgnoreRule(dir, line))
		}
	}
	g.byFolder[dir] = rules
	return rules
}

var literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

func parseIgnoreRule(dir, line string) ignoreRule {
	rule := ignoreRule{dir: dir}
	line, rule.negated = strings.CutPrefix(line, "!")
	line, rule.foldersOnly = strings.CutSuffix(line, "/")
	if !strings.Contains(line, "/") {
		line = "**/" + line
	}
	if strings.HasSuffix(line, "/**") {
		line += "/*" // in git, this does not match the folder itself
	}
	rule.glob = literalBraces.Replace(strings.TrimPrefix(line, "/"))
	return rule
}
