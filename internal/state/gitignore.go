package state

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/textfile"
)

// gitIgnores applies .gitignore files without running git, which many users do not have on their PATH.
type gitIgnores struct {
	project  string
	byFolder map[string]*gitignore.Matcher
}

// ignores reports whether git leaves out an absolute path. The project's own
// folder and those above it never count, so that a project inside an ignored
// folder can still be written.
func (g *gitIgnores) ignores(path string, isFolder bool) bool {
	parent := filepath.Dir(path)
	if parent == path || paths.Within(path, g.project) {
		return false
	}
	return g.ignores(parent, true) || g.matcherFor(parent).MatchPath(gitPath(path), isFolder)
}

// matcherFor returns a matcher that has read the .gitignore files in a folder and above it.
func (g *gitIgnores) matcherFor(dir string) *gitignore.Matcher {
	if matcher, known := g.byFolder[dir]; known {
		return matcher
	}
	matcher := gitignore.New("")
	// An outer repository's rules stop at this one, and at a project that they ignore whole.
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil && filepath.Dir(dir) != dir {
		if outer := g.matcherFor(filepath.Dir(dir)); dir != g.project || !outer.MatchPath(gitPath(dir), true) {
			matcher = outer
		}
	}
	text, _ := textfile.Read(filepath.Join(dir, ".gitignore")) // most folders have none
	matcher.AddPatterns([]byte(text), gitPath(dir))
	g.byFolder[dir] = matcher
	return matcher
}

func gitPath(path string) string { return strings.Trim(filepath.ToSlash(path), "/") }
