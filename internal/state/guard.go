package state

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/roblox/packages"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Roots returns the project's paths: the folders and files that its tree was
// read from, without those that lie in another.
func Roots(root *tree.Instance) []string {
	var roots []string
	var visit func(instance *tree.Instance, covered string)
	visit = func(instance *tree.Instance, covered string) {
		origin := instance.Origin
		for _, file := range slices.Concat([]string{origin.Dir, origin.File}, origin.Meta, origin.Projects) {
			if file == "" || covered != "" && paths.Within(covered, file) || slices.Contains(roots, file) {
				continue
			}
			roots = append(roots, file)
			if file == origin.Dir {
				covered = file
			}
		}
		for _, child := range instance.Children {
			visit(child, covered)
		}
	}
	visit(root, "")
	return roots
}

const fixByRenaming = "Rename the instance in Studio."

// Check says why a file may not be written, as a *diag.Diagnostic, or returns nil.
func (w *Writer) Check(file string) error { return w.check(file, false, "") }

// CheckFolder is Check for a folder.
func (w *Writer) CheckFolder(dir string) error { return w.check(dir, true, "") }

// check lets file differ only in case from replaces, which is about to go.
func (w *Writer) check(file string, isFolder bool, replaces string) error {
	if err := w.checkBounds(file); err != nil {
		return err
	}
	if err := w.checkNewNames(file, replaces); err != nil {
		return err
	}
	if err := w.checkOwnership(file, isFolder); err != nil {
		return err
	}
	return w.checkConsent(file)
}

// checkConsent looks at where a file leads and at where its own entry is, since a link may be either written through or removed.
func (w *Writer) checkConsent(file string) error {
	var folders []string
	for dir := path.Dir(file); dir != path.Dir(dir) && w.isInRoots(dir); dir = path.Dir(dir) {
		folders = append(folders, w.dir.onDisk(dir))
	}
	slices.Reverse(folders)
	onDisk := w.dir.onDisk(file)
	if err := w.dir.trusted.CheckWrite(onDisk, folders...); err != nil {
		return err
	}
	if _, err := os.Readlink(onDisk); err == nil {
		return w.dir.trusted.CheckWrite(filepath.Dir(onDisk), folders...)
	}
	return nil
}

func (w *Writer) isInRoots(file string) bool {
	return slices.ContainsFunc(w.roots, func(root string) bool { return paths.Within(root, file) })
}

// CheckAhead is Check without the rules for new names, which depend on what is removed
// first, and without the user's consent, which may still be given.
func (w *Writer) CheckAhead(file string, isFolder bool) error {
	if err := w.checkBounds(file); err != nil {
		return err
	}
	return w.checkOwnership(file, isFolder)
}

func (w *Writer) checkBounds(file string) error {
	if file != path.Clean(file) || !w.isInRoots(file) {
		return &diag.Diagnostic{File: file, Message: "this is outside the project's paths", Fix: "Give it a $path in the project file."}
	}
	if slices.ContainsFunc(strings.Split(file, "/"), isOwnFolder) {
		return &diag.Diagnostic{File: file, Message: "this is in a folder that belongs to git or to rbxls", Fix: fixByRenaming}
	}
	return nil
}

// checkNewNames looks at the end of a path that does not exist yet.
func (w *Writer) checkNewNames(file, replaces string) error {
	dir, name := path.Dir(file), path.Base(file)
	if dir == file || name == ".." {
		return nil
	}
	similar, listErr := w.namesLike(file)
	if slices.Contains(similar, name) {
		return nil
	}
	if err := CheckName(name); err != nil {
		return &diag.Diagnostic{File: file, Message: err.Error(), Fix: fixByRenaming}
	}
	for _, other := range similar {
		if path.Join(dir, other) != replaces {
			return &diag.Diagnostic{File: file, Message: fmt.Sprintf("Windows and macOS take this for %s, which exists", other), Fix: fixByRenaming}
		}
	}
	if listErr != nil {
		return w.checkNewNames(dir, replaces)
	}
	return nil
}

// checkOwnership refuses what a tool would write again, by its path and by where links lead.
func (w *Writer) checkOwnership(file string, isFolder bool) error {
	onDisk := w.dir.onDisk(file)
	linked, _ := filepath.Rel(w.dir.project, paths.Real(onDisk))
	for _, name := range []string{file, filepath.ToSlash(linked)} {
		inside := name
		if isFolder {
			inside += "/"
		}
		if packages.InFolder(inside) {
			return &diag.Diagnostic{File: file, Message: "this belongs to an installed package", Fix: "Change the package at its source, and install it again."}
		}
		if w.git.ignores(w.dir.onDisk(name), isFolder) {
			return &diag.Diagnostic{File: file, Message: "git ignores this, so it is taken for build output", Fix: "Change what it is built from, or take it out of .gitignore."}
		}
	}
	return nil
}
