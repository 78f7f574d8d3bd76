package workspace

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rbxls/rbxls/testing/nearby"
)

var submodulePath = regexp.MustCompile(`(?m)^[ \t]*path[ \t]*=(.*)$`)

// nearby is what lies around the project, for advice.
func (w *Workspace) nearby(s *snapshot) *nearby.Files {
	return nearby.Around(w.projectFile, w.base, s.options.Dependencies)
}

// submodules returns the folders of the git submodules in the project's
// repository, in the form that events give files.
func (w *Workspace) submodules() []string {
	for dir := w.dir; ; dir = filepath.Dir(dir) {
		if text, err := readText(filepath.Join(dir, ".gitmodules"), nil); err == nil {
			var folders []string
			for _, match := range submodulePath.FindAllStringSubmatch(text, -1) {
				folders = append(folders, w.Rel(filepath.Join(dir, strings.Trim(match[1], " \t\r\""))))
			}
			return folders
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			return nil
		}
	}
}
