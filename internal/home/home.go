// Package home finds the folders that belong to the user rather than to a
// project, and keeps what rbxls stores there.
package home

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/rbxls/rbxls/internal/diag"
)

// Dir returns the folder for the user's own state. It may not exist yet.
func Dir() (string, error) {
	if dir := os.Getenv("RBXLS_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	return defaultDir()
}

func defaultDir() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", &diag.Diagnostic{
			Message: "cannot find your configuration folder: " + err.Error(),
			Fix:     "Set RBXLS_HOME to a folder in which rbxls may keep its settings.",
		}
	}
	return filepath.Join(config, "rbxls"), nil
}

// PluginsDir returns the folder from which Studio loads local plugins.
func PluginsDir() (string, error) {
	return pluginsDir(runtime.GOOS, os.Getenv)
}

func pluginsDir(system string, getenv func(string) string) (string, error) {
	switch {
	case getenv("RBXLS_PLUGINS_DIR") != "":
		return getenv("RBXLS_PLUGINS_DIR"), nil
	case system == "windows" && getenv("LOCALAPPDATA") != "":
		return filepath.Join(getenv("LOCALAPPDATA"), "Roblox", "Plugins"), nil
	case system == "darwin" && getenv("HOME") != "":
		return filepath.Join(getenv("HOME"), "Documents", "Roblox", "Plugins"), nil
	}
	return "", &diag.Diagnostic{
		Message: "cannot tell where Studio keeps its plugins on this system",
		Fix:     "Set RBXLS_PLUGINS_DIR to the folder that Studio opens from Plugins > Plugins Folder.",
	}
}
