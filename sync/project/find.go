package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
)

var defaultProjects = []string{"default.project.json", "default.project.jsonc"}

// Find returns the absolute path of the nearest project file at or above a
// folder. With preferTests, a file with "test" in its name comes before
// default.project.json. It is an error if several files fit equally.
func Find(dir string, preferTests bool) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", unreadable(dir, err)
	}
	for dir = start; ; dir = filepath.Dir(dir) {
		// A folder that cannot be listed, or is not saved yet, does not end the search.
		entries, _ := os.ReadDir(dir)
		if file, err := choose(dir, entries, preferTests); file != "" || err != nil {
			return file, err
		}
		if dir == filepath.Dir(dir) {
			return "", noProject("in or above " + start)
		}
	}
}

// Resolve returns the absolute path of the project file that a user named: the
// file itself, or the one in that folder, chosen as Find chooses.
func Resolve(fileOrDir string, preferTests bool) (string, error) {
	absolute, err := filepath.Abs(fileOrDir)
	if err != nil {
		return "", unreadable(fileOrDir, err)
	}
	if info, err := os.Stat(absolute); err != nil {
		return "", unreadable(fileOrDir, err)
	} else if !info.IsDir() {
		return absolute, nil
	}
	entries, err := os.ReadDir(absolute)
	if err != nil {
		return "", unreadable(fileOrDir, err)
	}
	if file, err := choose(absolute, entries, preferTests); file != "" || err != nil {
		return file, err
	}
	return "", noProject("in " + absolute)
}

// IsProjectFile reports whether a file is named as a project is.
func IsProjectFile(name string) bool { return projectStem(name) != name }

func projectStem(name string) string {
	if stem, ok := strings.CutSuffix(name, ".project.jsonc"); ok {
		return stem
	}
	return strings.TrimSuffix(name, ".project.json")
}

func choose(dir string, entries []os.DirEntry, preferTests bool) (string, error) {
	var all, forTests []string
	for _, entry := range entries {
		if name := entry.Name(); IsProjectFile(name) && !entry.IsDir() && !strings.HasPrefix(name, ".") {
			all = append(all, name)
			if strings.Contains(strings.ToLower(name), "test") {
				forTests = append(forTests, name)
			}
		}
	}
	candidates := all
	if preferTests && len(forTests) > 0 {
		candidates = forTests
	} else if i := slices.IndexFunc(all, isDefaultProject); i >= 0 {
		candidates = all[i : i+1]
	}
	switch len(candidates) {
	case 0:
		return "", nil
	case 1:
		return filepath.Join(dir, candidates[0]), nil
	}
	return "", &diag.Diagnostic{
		Message: "several project files in " + dir + " could be meant: " + strings.Join(candidates, ", "),
		Fix:     "Name one with --project.",
	}
}

func isDefaultProject(name string) bool { return slices.Contains(defaultProjects, name) }

func noProject(where string) error {
	return &diag.Diagnostic{
		Message: "no project file (*.project.json) " + where,
		Fix:     "Run this inside a Rojo project, or name one with --project.",
	}
}
