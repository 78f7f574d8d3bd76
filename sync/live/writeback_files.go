package live

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
)

// This file decides which files and folders a script or Folder gets.

// scriptFile returns the file whose text is an instance's source, or "".
func scriptFile(instance *tree.Instance) string {
	if instance.IsScript() && strings.HasSuffix(instance.Origin.Format, "Script") {
		return instance.Origin.File
	}
	return ""
}

func checkText(s *instance) error {
	if !utf8.ValidString(s.source) {
		return errors.New("its source is not valid UTF-8, which a project's files must be")
	}
	return nil
}

// nearestOrigin returns the origin of l or of its nearest ancestor that has a file.
func (l *link) nearestOrigin() tree.Origin {
	for l.parent != nil && l.file.Origin.File == "" && len(l.file.Origin.Projects) == 0 {
		l = l.parent
	}
	return l.file.Origin
}

func errNotWritable(l *link) error {
	origin := l.nearestOrigin()
	return fmt.Errorf("it comes from %s. Change that file, or run `rbxls pull`.", cmp.Or(slices.Concat(origin.Projects, []string{origin.File})...))
}

// entryOf returns l's own file or folder: the entry in its parent's folder that gives l its name.
func entryOf(l *link) (string, error) {
	origin := l.file.Origin
	entry := cmp.Or(origin.Dir, origin.File)
	if entry == "" || len(origin.Projects) > 0 || l.parent == nil || path.Dir(entry) != l.parent.file.Origin.Dir {
		return "", errNotWritable(l)
	}
	return entry, nil
}

var (
	scriptSuffix = regexp.MustCompile(`^(\.(server|client|plugin))?\.luau?$`)
	// These names have a special meaning in a file name, so such a script needs a folder with an init file.
	reservedName = regexp.MustCompile(`^init$|\.(server|client|plugin|meta|model|project)$`)
)

// suffixFor returns the end of a script's file name. It also returns a run context, if a meta file has to give it.
func (w *writeBack) suffixFor(s *instance, extension string) (suffix, runContext string, err error) {
	byContext := w.project.Settings.RunContexts
	switch {
	case s.class == "ModuleScript":
		return extension, "", nil
	case s.class == "LocalScript" && byContext:
		return "", "", errors.New("with emitLegacyScripts off, no file makes a LocalScript. Use a Script whose RunContext is Client.")
	case s.class == "LocalScript", s.runContext == "Client" && byContext:
		return ".client" + extension, "", nil
	case s.runContext == "Plugin":
		return ".plugin" + extension, "", nil
	case s.runContext == "Server" && byContext, s.runContext == "Legacy" && !byContext:
		return ".server" + extension, "", nil
	}
	return ".server" + extension, s.runContext, nil
}

// extensionNear returns .lua or .luau, whichever the nearest scripts use.
func extensionNear(l *link) string {
	for ; l != nil; l = l.parent {
		for _, near := range append([]*link{l}, l.children...) {
			if near.file == nil || near.file.Origin.File == "" {
				continue
			}
			if extension := path.Ext(near.file.Origin.File); extension == ".lua" || extension == ".luau" {
				return extension
			}
		}
	}
	return ".luau"
}

// createScript writes a script's file, and its meta file if it needs one. stem is the path without the suffix.
func (w *writeBack) createScript(s *instance, stem, extension string) (string, error) {
	suffix, runContext, err := w.suffixFor(s, extension)
	if err != nil {
		return "", err
	}
	if err := w.writer(false).CreateText(stem+suffix, s.source); err != nil {
		return "", err
	}
	w.createMeta(s, stem, runContext)
	return stem + suffix, nil
}

func (w *writeBack) createFolder(s *instance, dir string) error {
	if err := w.writer(false).MakeFolder(dir); err != nil {
		return err
	}
	w.createMeta(s, dir+"/init", "")
	return nil
}

// createFiles creates the file or folder for an untracked instance. Its children get theirs in the next round.
func (w *writeBack) createFiles(s *instance, dir string) (file string, err error) {
	if err := checkName(s.name); err != nil {
		return "", err
	}
	entry := path.Join(dir, s.name)
	if err := w.checkUnchanged(entry); err != nil {
		return "", err
	}
	switch extension := extensionNear(s.parent.link); {
	case s.class == "Folder":
		file = entry
		err = w.createFolder(s, entry)
	case reservedName.MatchString(s.name) || slices.ContainsFunc(s.children, func(child *instance) bool { return isScriptOrFolder(child.class) }):
		file, err = w.createScript(s, entry+"/init", extension)
	default:
		file, err = w.createScript(s, entry, extension)
	}
	if err == nil {
		w.markChanged(entry, file)
	}
	return file, err
}

// checkName must pass before a name is used in a path.
func checkName(name string) error {
	if err := state.CheckName(name); err != nil {
		return fmt.Errorf("%w. Rename it.", err)
	}
	return nil
}

// folderOf returns the folder for l's children. A single-file script is first turned into a folder.
func (w *writeBack) folderOf(l *link) (string, error) {
	if dir := l.file.Origin.Dir; dir != "" {
		return dir, nil
	}
	entry, err := entryOf(l)
	if err != nil || scriptFile(l.file) == "" {
		return "", fmt.Errorf("%s has no folder in the files", l)
	}
	if _, err := w.moveIntoFolder(l, path.Join(path.Dir(entry), l.name)); err != nil {
		return "", err
	}
	return "", errLater
}

// moveIntoFolder makes a single-file script the init file of a new folder.
func (w *writeBack) moveIntoFolder(l *link, dir string) (string, error) {
	if !scriptSuffix.MatchString(suffixOf(l, l.file.Origin.File)) {
		return "", fmt.Errorf("%s cannot become a folder, since a sync rule reads it", l.file.Origin.File)
	}
	if exists(w.project.RealPath(dir)) {
		return "", fmt.Errorf("%s exists already", dir)
	}
	return w.moveStem(l, dir+"/init", dir)
}

// suffixOf returns the part of a file's name after the instance's name.
func suffixOf(l *link, file string) string { return strings.TrimPrefix(path.Base(file), l.file.Name) }

// moveStem renames a file and its meta files, and keeps their suffixes.
func (w *writeBack) moveStem(l *link, stem, entry string) (string, error) {
	from := l.file.Origin.File
	to := stem + suffixOf(l, from)
	if err := w.checkUnchanged(from, entry, to); err != nil {
		return "", err
	}
	if err := moveEntry(w.writer(false), from, to); err != nil {
		return "", err
	}
	w.markChanged(from, entry, to)
	for _, meta := range l.file.Origin.Meta {
		if err := moveEntry(w.writer(false), meta, stem+suffixOf(l, meta)); err != nil {
			w.warn("a meta file was left behind: " + errorText(err))
		}
	}
	return to, nil
}

func (w *writeBack) moveFiles(l *link, dir, name string) (string, error) {
	from, err := entryOf(l)
	err = cmp.Or(err, checkName(name))
	if err != nil {
		return "", err
	}
	to := path.Join(dir, name)
	switch {
	case l.file.Origin.Dir == "" && reservedName.MatchString(name):
		return w.moveIntoFolder(l, to)
	case l.file.Origin.Dir == "":
		return w.moveStem(l, to, to)
	}
	if err := w.checkUnchanged(from, to); err != nil {
		return "", err
	}
	if err := moveEntry(w.writer(false), from, to); err != nil {
		return "", err
	}
	w.markChanged(from, to)
	return to, nil
}

// changeClass rewrites the files of a script or folder that the user replaced with one
// of the same name and another class.
func (w *writeBack) changeClass(l *link) (file string, err error) {
	s := l.studio
	old := scriptFile(l.file)
	if !isScriptOrFolder(s.class) || old == "" && (l.file.Class != "Folder" || l.file.Origin.File != "") {
		return "", fmt.Errorf("it has become a %s, so it needs `rbxls pull`", s.class)
	}
	entry, err := entryOf(l)
	if err != nil {
		return "", err
	}
	if old != "" {
		if err := w.writer(false).Check(old); err != nil {
			return "", err
		}
	}
	stem := path.Join(path.Dir(entry), l.file.Name)
	switch {
	case s.class == "Folder":
		file = stem
		err = w.createFolder(s, stem)
	case l.file.Origin.Dir != "":
		stem += "/init"
		fallthrough
	default:
		file, err = w.createScript(s, stem, extensionNear(l))
	}
	if err == nil && old != "" {
		err = w.writer(false).Remove(old)
	}
	return file, err
}
