package nearby

// This file finds scripts whose names say that they test something.

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// maxScripts is how many files are read to learn what they are written for.
const maxScripts = 200

// Script is a file of Luau with "test" or "spec" as a word of its name.
type Script struct {
	File    string
	Runtime Runtime
	// UsesFiles is true if it requires by path and never names the game, as one for a command-line program does.
	UsesFiles bool
	rank      int
}

const runnerRank = 3

// IsRunner reports whether its name says that it runs tests.
func (s Script) IsRunner() bool { return s.rank == runnerRank }

var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// TestScripts returns the likeliest to run a whole suite first.
func (f *Files) TestScripts() (scripts []Script) {
	for _, file := range f.filter(func(file string) bool { return path.Ext(file) == ".luau" || path.Ext(file) == ".lua" }) {
		if rank := rankOf(path.Join(filepath.Base(f.dir), file)); rank > 0 {
			scripts = append(scripts, Script{File: file, rank: rank})
		}
	}
	slices.SortStableFunc(scripts, func(a, b Script) int { return cmp.Compare(b.rank, a.rank) })
	scripts = scripts[:min(len(scripts), maxScripts)]
	for i, script := range scripts {
		uses := usesOf(f.text(script.File))
		scripts[i].Runtime = f.RuntimeOf(script.File)
		scripts[i].UsesFiles = len(uses.paths) > 0 && !uses.roblox
	}
	return scripts
}

// rankOf is 0 for a name that says nothing of tests, and highest for one such as runTests.server.luau.
func rankOf(file string) (rank int) {
	words := word.FindAllString(strings.TrimSuffix(path.Base(file), path.Ext(file)), -1)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(wanted, strings.ToLower(w)) })
	}
	inTests := slices.Contains([]string{"test", "tests"}, strings.ToLower(path.Base(path.Dir(file))))
	isRunner := has("run", "runner")
	switch {
	case isRunner && (inTests || has("test", "tests", "spec", "specs")):
		return runnerRank
	case has("tests", "specs"):
		return 2
	case has("test", "spec"):
		return 1
	}
	return 0
}
