package watch

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/paths"
)

// maxCheckoutTime is the age past which a lock is taken for that of an open
// commit message, or of a git that crashed.
const maxCheckoutTime = 10 * time.Second

// gitIndex is the path of a repository's index, or "". Git locks it for as long
// as it changes the working tree, which shows that a checkout is still going on.
type gitIndex string

func findGit(dir string) gitIndex {
	for ; ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if _, err := os.Stat(gitDir); err == nil {
			// In a linked worktree or a submodule, .git is a file that names the real one.
			pointer, _ := os.ReadFile(gitDir)
			if elsewhere, found := strings.CutPrefix(string(pointer), "gitdir:"); found {
				gitDir = paths.From(dir, strings.TrimSpace(elsewhere))
			}
			return gitIndex(filepath.Join(gitDir, "index"))
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func (index gitIndex) isLocked() bool {
	if index == "" {
		return false
	}
	info, err := os.Stat(string(index) + ".lock")
	return err == nil && time.Since(info.ModTime()).Abs() < maxCheckoutTime
}
