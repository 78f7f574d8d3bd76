package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

const contextFlag = "--context="

// maxSearchedFolders ends the search in a folder that holds far more than one project, such as a user's home.
const maxSearchedFolders = 20_000

// findTestFiles starts a search of the project's folder, and returns a function that waits for it.
// It finds the files that are named like tests, except those of packages and of other projects.
// Only the folders that can hold a selected path are searched.
func (w *Workspace) findTestFiles(selection run.Selection, dependencies []string) func() []string {
	var files []string
	searched := 0
	var search func(folder string)
	search = func(folder string) {
		searched++
		entries, _ := os.ReadDir(filepath.Join(w.dir, folder)) // a folder that cannot be read shows no test
		if folder != "." && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return project.IsProjectFile(entry.Name()) }) {
			return
		}
		for _, entry := range entries {
			switch file := path.Join(folder, entry.Name()); {
			case strings.HasPrefix(entry.Name(), "."):
			case !entry.IsDir():
				if run.IsNamedLikeTest(file) || scenario.LooksLikeOne(file) {
					files = append(files, file)
				}
			case searched < maxSearchedFolders && selection.Enters(file) && !locate.IsDependency(file+"/*", dependencies):
				search(file)
			}
		}
	}
	var searching sync.WaitGroup
	searching.Go(func() { search(".") })
	return func() []string {
		searching.Wait()
		return files
	}
}
