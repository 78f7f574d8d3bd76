package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/plugin"
)

// ErrAbsent means that the plugin is not in Studio's folder, or that this system has no such folder.
var ErrAbsent = &studio.Error{Message: "the plugin is not installed in Studio's folder", Fix: studio.Reinstall}

// Installed is the plugin in Studio's folder.
type Installed struct {
	Path  string
	Build string // see plugin.StudioBuild
}

// Check returns an error if the plugin in Studio's folder could not connect with these settings.
func Check(settings home.Bridge) (Installed, error) {
	path, err := Options{}.path()
	if err != nil {
		return Installed{}, ErrAbsent
	} else if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return Installed{}, ErrAbsent
	}
	var config plugin.StudioConfig
	file, err := modelfile.ReadFile(path)
	if err == nil {
		config, err = plugin.StudioConfigIn(file)
	}
	problem := &studio.Error{Fix: studio.Reinstall}
	switch {
	case err != nil:
		problem.Message = fmt.Sprintf("the plugin %s is damaged", path)
	case config.Secret != settings.Secret:
		problem.Message = fmt.Sprintf("the plugin %s was installed with another secret", path)
	case config.Port != settings.Port:
		problem.Message = fmt.Sprintf("the plugin %s connects on port %d, and rbxls is on %d", path, config.Port, settings.Port)
	default:
		return Installed{path, config.Build}, nil
	}
	return Installed{}, problem
}
