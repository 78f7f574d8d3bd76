package project

import (
	"cmp"
	"path"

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
	// Install is a sentence with the command that makes the files, if one is known.
	Install string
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
	a := absence{Absent: Absent{Path: target, Optional: isOptional, Install: l.howToInstall(target)}}
	if !isOptional {
		a.Fault = at.diagnostic(cmp.Or(a.Install, l.fixForMissing(target)), `"$path" %q does not exist`, at.string())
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
	l.part.note().absence = absence{Absent{Path: dir, Install: fixBySubmodules, Fault: problem}, l.options.TolerateAbsentPaths}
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

// fixForMissing is for a path that no tool makes.
func (l *loader) fixForMissing(target string) string {
	firstMissing := target
	for name := target; name != path.Dir(name); name = path.Dir(name) {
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
