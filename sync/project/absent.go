package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Absent is a part of the project whose files are not there: a $path that
// leads nowhere, or the empty folder that a fresh clone has for a submodule.
//
// The tree has no instance for it, unless the project file gives the node a
// class or children.
type Absent struct {
	Instance []string // the names from a child of the root down to it
	Path     string   // relative to the root project's folder
	Optional bool     // the project allows it, so there is no warning
	// Fault says what is missing and how to get it. It is nil when Optional.
	Fault *diag.Diagnostic
}

// An absence marks a part whose instance is a placeholder for missing files.
type absence struct {
	Absent
	// dropIfEmpty removes the placeholder unless it gains children or a class.
	dropIfEmpty bool
}

func (l *loader) standIn(hasClass bool, a absence) *tree.Instance {
	a.dropIfEmpty = !hasClass
	l.part.note().absence = a
	return &tree.Instance{Class: "Folder"}
}

func (l *loader) missingPath(at jsonValue, target string, isOptional, hasClass bool) (*tree.Instance, error) {
	a := absence{Absent: Absent{Path: target, Optional: isOptional}}
	if !isOptional {
		a.Fault = at.diagnostic(l.fixForMissing(target), `"$path" %q does not exist`, at.string())
		// Rojo also accepts it when the node has a class.
		if !l.options.TolerateAbsentPaths && !hasClass {
			return nil, a.Fault
		}
		l.warn(a.Fault)
	}
	return l.standIn(hasClass, a), nil
}

func (l *loader) noteEmptyFolder(dir string) {
	if !l.inSubmodule(dir) {
		return
	}
	problem := &diag.Diagnostic{File: dir, Message: "this git submodule is empty", Fix: fixBySubmodules}
	l.warn(problem)
	l.part.note().absence = absence{Absent{Path: dir, Fault: problem}, l.options.TolerateAbsentPaths}
}

// isPlaceholder reports whether a part's instance exists only to report a missing path.
func (p *part) isPlaceholder() bool {
	if p.notes == nil || !p.notes.absence.dropIfEmpty || p.instance.Class != "Folder" {
		return false
	}
	// An optional node goes with its children, as in Rojo.
	return p.notes.absence.Optional || len(p.instance.Children) == 0
}

// absences lists what is absent at or below a part's instance, by names that start below it.
func (p *part) absences() []Absent {
	switch {
	case p.notes == nil:
		return nil
	case p.notes.absence.Path == "":
		return p.notes.absentBelow
	}
	return append([]Absent{p.notes.absence.Absent}, p.notes.absentBelow...)
}

// emptyProject explains why a project has no root.
func (l *loader) emptyProject(m *manifest) error {
	if problem := l.part.note().absence.Fault; problem != nil {
		return problem
	}
	cause := `the project is empty: its root's "$path" makes no instance`
	if warnings := l.sortedWarnings(); len(warnings) > 0 {
		cause += " (" + warnings[0].File + ": " + warnings[0].Message + ")"
	}
	return m.tree.diagnostic(`Point it at a folder or a script, or add a "$className".`, "%s", cause)
}

const fixBySubmodules = "Run `git submodule update --init`."

// installers lists the tools that create folders beside their own manifests.
var installers = []struct {
	manifest, command string
	folders           []string
}{
	{"wally.toml", "wally install", []string{"Packages", "ServerPackages", "DevPackages"}},
	{"pesde.toml", "pesde install", []string{"roblox_packages", "roblox_server_packages", "luau_packages"}},
	{"package.json", "npm install", []string{"node_modules"}},
	{"tsconfig.json", "npx rbxtsc", []string{"out", "include"}},
}

func (l *loader) fixForMissing(target string) string {
	if l.inSubmodule(target) {
		return fixBySubmodules
	}
	firstMissing := target
	for name := target; name != path.Dir(name); name = path.Dir(name) {
		dir := path.Dir(name)
		for _, tool := range installers {
			if !slices.Contains(tool.folders, path.Base(name)) || !l.isFile(path.Join(dir, tool.manifest)) {
				continue
			}
			if dir == "." {
				return "Run `" + tool.command + "`."
			}
			return "Run `" + tool.command + "` in " + dir + "."
		}
		if kind, _ := l.kind(name); kind == missing {
			firstMissing = name
		}
	}

	entries, _ := l.list(path.Dir(firstMissing))
	var names []string
	for _, e := range entries {
		names = append(names, e.name)
	}
	return cmp.Or(diag.DidYouMean(path.Base(firstMissing), names), `Create it, correct the path, or write it as {"optional": "…"}.`)
}

// inSubmodule reports whether a .gitmodules file above a path lists it, or a
// folder that holds it, and that submodule is not checked out.
func (l *loader) inSubmodule(target string) bool {
	for dir := path.Dir(target); ; dir = path.Join(dir, "..") {
		var text string
		if list := path.Join(dir, ".gitmodules"); l.isFile(list) {
			text, _ = l.text(list)
		}
		for line := range strings.Lines(text) {
			key, name, _ := strings.Cut(line, "=")
			if strings.TrimSpace(key) != "path" {
				continue
			}
			submodule := l.resolve(dir, strings.Trim(name, " \t\n\""))
			if strings.HasPrefix(target+"/", submodule+"/") {
				if entries, _ := l.list(submodule); len(entries) == 0 {
					return true
				}
			}
		}
		if l.onDisk(dir) == l.onDisk(path.Join(dir, "..")) || l.exists(path.Join(dir, ".git")) {
			return false
		}
	}
}
