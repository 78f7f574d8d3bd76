package project

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// ScenarioFolder, beside the root project file, holds the project's scenarios.
const ScenarioFolder = "Scenarios"

// reserved lists the folders beside the root project that are rbxls's own, and never part of a game.
var reserved = []string{ScenarioFolder, ".rbxls"}

func isReserved(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains(reserved, top)
}

// initFiles lists the files that give their folder its class and content, by precedence.
var initFiles = []string{
	"init.luau", "init.lua", "init.server.luau", "init.server.lua", "init.client.luau", "init.client.lua",
	"init.plugin.lua", "init.plugin.luau", "init.csv",
}

// directory reads a folder as its default project, else as its init file, else as a Folder.
func (l *loader) directory(s scope, dir string) (*tree.Instance, error) {
	entries, err := l.list(dir)
	if err != nil {
		return nil, err
	}
	if err := l.descend(&s, dir, len(entries)); err != nil {
		return nil, err
	}
	entries = l.withoutPrivate(dir, entries)
	name := l.folderName(dir)
	if i := slices.IndexFunc(defaultProjects, entries.hasFile); i >= 0 {
		return l.nestedProject(s, source{path: path.Join(dir, defaultProjects[i]), name: name})
	}

	instance, err := l.initFile(s, dir, name, entries)
	if err != nil {
		return nil, err
	}
	instance.Origin.Dir = dir
	order, err := l.applyMetaFiles(instance, dir, "init", entries.hasFile)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		l.noteEmptyFolder(dir)
		return instance, nil
	}
	if err := l.buildEntries(s, dir, entries); err != nil {
		return nil, err
	}
	instance.Children = make([]*tree.Instance, 0, len(entries))
	for _, child := range inOrder(l.part.parts, entries, order) {
		l.adopt(instance, child)
	}
	if len(instance.Children) == 0 {
		instance.Children = nil
	}
	return instance, nil
}

// buildEntries makes a part for each entry, except those that can be reused from the last load.
func (l *loader) buildEntries(s scope, dir string, entries listing) error {
	parts := make([]*part, len(entries))
	l.part.parts = parts
	metaChanged := l.changedMetaStems(dir)
	var outdated []int
	reusedEntries := 0
	for i, e := range entries {
		before := l.before.child(e.name, i)
		if l.canReuse(before, s, dir) && (before.instance == nil || !metaChanged[before.instance.Name]) {
			parts[i] = before
			reusedEntries += int(before.entries)
		} else {
			outdated = append(outdated, i)
		}
	}
	if err := l.count(reusedEntries); err != nil {
		return err
	}
	return l.inParallel(len(outdated), func(job int) (err error) {
		i := outdated[job]
		name := join(dir, entries[i].name)
		parts[i] = newPart(name[len(name)-len(entries[i].name):], name, s)
		return l.build(parts[i], l.before.child(entries[i].name, i), func(l *loader) (*tree.Instance, error) {
			if isReserved(name) || s.ignores(&l.files, name) {
				return nil, nil
			}
			instance, err := l.entry(s, name, entries[i].kind, entries.hasFile)
			if instance != nil && !utf8.ValidString(instance.Name) {
				return nil, &diag.Diagnostic{File: strings.ToValidUTF8(name, "\uFFFD"), Message: "this name is not valid UTF-8", Fix: "Rename it."}
			}
			return instance, err
		})
	})
}

func (l *loader) folderName(dir string) string {
	if name := path.Base(dir); name != "." && name != ".." {
		return name
	}
	return path.Base(strings.ReplaceAll(l.onDisk(dir), `\`, "/"))
}

func (l *loader) initFile(s scope, dir, name string, entries listing) (*tree.Instance, error) {
	var winner string
	for _, file := range initFiles {
		switch {
		case !entries.hasFile(file):
		case winner == "":
			winner = file
		default:
			l.warn(&diag.Diagnostic{
				File:    path.Join(dir, file),
				Message: "left out, because " + winner + " is already this folder's init file",
				Fix:     "Rename or remove one of the two.",
			})
		}
	}
	if winner == "" {
		return &tree.Instance{Name: name, Class: "Folder"}, nil
	}
	if entries.kindOf(winner) == link {
		l.noteLink(join(dir, winner))
	}
	format, _ := builtInFormat(winner)
	return l.fileAs(s, source{path: path.Join(dir, winner), name: name, format: format}, entries.hasFile)
}

// entry reads one file, folder or link. It returns nil for what makes no instance.
func (l *loader) entry(s scope, name string, kind entryKind, hasSibling func(string) bool) (*tree.Instance, error) {
	if kind == link {
		var err error
		kind, err = l.follow(&s, name)
		if err != nil {
			return nil, err
		}
	}
	switch kind {
	case missing:
		return nil, nil
	case folder:
		return l.directory(s, name)
	}
	if slices.Contains(initFiles, path.Base(name)) {
		return nil, nil
	}
	file := s.classify(&l.files, name)
	l.warnOfScriptSyncName(s, file)
	return l.fileAs(s, file, hasSibling)
}

// follow returns what a link leads to.
func (l *loader) follow(s *scope, name string) (entryKind, error) {
	kind, err := l.kind(name)
	if err != nil {
		return missing, err
	}
	l.noteLink(name)
	// Emacs marks a file that is being edited with a link to nowhere, named .#file.
	if kind == missing && !strings.HasPrefix(path.Base(name), ".#") {
		l.warn(&diag.Diagnostic{File: name, Message: "left out, because this link leads nowhere", Fix: fixByIgnoring})
	}
	if kind == folder {
		if first, again := s.enter(visit{name, l.identity(name)}); again {
			return missing, &diag.Diagnostic{
				File:    first,
				Message: "symbolic link loop: the folder that this link leads to leads back to it",
				Fix:     fixByIgnoring,
			}
		}
	}
	return kind, nil
}
