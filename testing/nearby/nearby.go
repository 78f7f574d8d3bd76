// Package nearby looks at what lies around a project, for advice when a run lacks something:
// other project files, saved places, and tests that rbxls does not run by itself.
//
// Nothing is read until it is asked for. What cannot be read gives no advice.
package nearby

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/sync/place"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/locate"
)

const (
	// maxFolders ends a search in a folder that holds far more than one project, such as a user's home.
	maxFolders = 20_000
	// These keep advice quick.
	maxProjects  = 8
	maxPlaces    = 3
	maxPlaceSize = 16 << 20
)

// Files is the folder of one project. Its files are named from there, with "/". It is safe for concurrent use.
type Files struct {
	// Project is the project file that was chosen.
	Project string

	dir, workingDir string
	dependencies    []string
	all             func() []string
	commands        func() map[string]Runtime
}

// Around takes the folder that the user's paths start from, and those of other people's code.
func Around(projectFile, workingDir string, dependencies []string) *Files {
	f := &Files{Project: filepath.Base(projectFile), dir: filepath.Dir(projectFile), workingDir: workingDir, dependencies: dependencies}
	f.all = sync.OnceValue(f.search)
	f.commands = sync.OnceValue(f.findCommands)
	return f
}

// search lists the files outside packages, the nearest first.
func (f *Files) search() (files []string) {
	folders := []string{"."}
	for i := 0; i < min(len(folders), maxFolders); i++ {
		entries, _ := os.ReadDir(paths.From(f.dir, folders[i]))
		for _, entry := range entries {
			switch file := path.Join(folders[i], entry.Name()); {
			case strings.HasPrefix(entry.Name(), ".") && file != ".github":
			case entry.Type().IsRegular():
				files = append(files, file)
			case entry.Type() == fs.ModeDir && !locate.IsDependency(file+"/*", f.dependencies):
				folders = append(folders, file)
			}
		}
	}
	return files
}

func (f *Files) filter(keep func(file string) bool) []string {
	return slices.DeleteFunc(slices.Clone(f.all()), func(file string) bool { return !keep(file) })
}

func (f *Files) text(file string) string {
	text, _ := textfile.Read(paths.From(f.dir, file))
	return text
}

// Argument returns a file as the user would give it to a command.
func (f *Files) Argument(file string) string {
	whole := paths.From(f.dir, file)
	if relative, err := filepath.Rel(f.workingDir, whole); err == nil {
		return filepath.ToSlash(relative)
	}
	return whole
}

// OtherProjects returns the other project files, the nearest first.
func (f *Files) OtherProjects() []string {
	return f.filter(func(file string) bool { return project.IsProjectFile(file) && file != f.Project })
}

// Project is another project file.
type Project struct {
	File  string
	Place *tree.Instance // without sources
	// Scripts are the files that it includes outside packages.
	Scripts []string
}

// LoadOtherProjects reads the nearest few. It leaves out those that are broken.
func (f *Files) LoadOtherProjects() iter.Seq[Project] {
	return func(yield func(Project) bool) {
		files := f.OtherProjects()
		for _, file := range files[:min(len(files), maxProjects)] {
			loaded, err := project.Load(paths.From(f.dir, file), project.Options{TolerateAbsentPaths: true, OmitSources: true})
			if err == nil && !yield(f.describe(file, project.AsPlace(loaded).Root)) {
				return
			}
		}
	}
}

func (f *Files) describe(file string, root *tree.Instance) Project {
	other := Project{File: file, Place: root}
	root.Walk(func(at []*tree.Instance) bool {
		instance := at[len(at)-1]
		if script := path.Join(path.Dir(file), instance.Origin.File); instance.IsScript() && !locate.IsDependency(script, f.dependencies) {
			other.Scripts = append(other.Scripts, script)
		}
		return true
	})
	return other
}

// FindPlace returns a saved place for which fits is true once the project is put into it, or nothing.
func (f *Files) FindPlace(root *tree.Instance, fits func(merged *tree.Instance) bool) string {
	files := f.filter(func(file string) bool { return path.Ext(file) == ".rbxl" || path.Ext(file) == ".rbxlx" })
	for _, file := range files[:min(len(files), maxPlaces)] {
		whole := paths.From(f.dir, file)
		if info, err := os.Stat(whole); err != nil || info.Size() > maxPlaceSize {
			continue
		}
		saved, err := place.Read(whole, file, modelfile.Decoder{OmitDefaults: true})
		if err == nil && fits(place.Overlay(root, saved)) {
			return file
		}
	}
	return ""
}
