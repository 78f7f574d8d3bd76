package launch

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
)

// pathVariable is the environment variable that Rojo also reads. Rojo expects a folder in it.
const pathVariable = "ROBLOX_STUDIO_PATH"

// programPatterns says where the program is inside Roblox's folder on Windows, a version's folder, or the macOS app.
var programPatterns = []string{"Versions/*/RobloxStudioBeta.exe", "RobloxStudioBeta.exe", "Contents/MacOS/RobloxStudio"}

// Find returns the path of Studio's program, or "" if it is not installed.
func Find() (string, error) { return find(runtime.GOOS, os.Getenv) }

func find(system string, getenv func(string) string) (string, error) {
	switch given := getenv(pathVariable); {
	case given != "":
		if info, err := os.Stat(given); err == nil && !info.IsDir() {
			return filepath.Abs(given)
		} else if program := newestIn(given); program != "" {
			return filepath.Abs(program)
		}
		return "", &diag.Diagnostic{
			Message: pathVariable + " is " + given + ", and Studio is not there",
			Fix:     "Set it to Studio's program or its folder, or unset it.",
		}
	case system == "windows" && getenv("LOCALAPPDATA") != "":
		return newestIn(filepath.Join(getenv("LOCALAPPDATA"), "Roblox")), nil
	case system == "darwin":
		return newestIn("/Applications/RobloxStudio.app"), nil
	}
	return "", nil
}

// newestIn compares file times, since versions are named by a hash and old ones stay for a while.
func newestIn(folder string) (program string) {
	var newest time.Time
	for _, pattern := range programPatterns {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are well formed
		for _, name := range names {
			path := filepath.Join(folder, name)
			if info, err := os.Stat(path); err == nil && !info.ModTime().Before(newest) {
				program = path
				newest = info.ModTime()
			}
		}
	}
	return program
}
