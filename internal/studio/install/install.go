// Package install writes the plugin to Studio's plugins folder, and checks the one that is there. The file
// contains the user's port and secret, which is how the plugin finds the hub and is allowed in.
package install

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/plugin"
)

// Options says where to install. The zero value is Studio's folder, and the port in use.
type Options struct {
	Dir  string
	Port int // becomes the user's port
}

func (o Options) path() (string, error) {
	if o.Dir != "" {
		return filepath.Join(o.Dir, home.PluginFile), nil
	}
	dir, err := home.PluginsDir()
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
		problem.Fix += " Or give it with --dir."
	}
	return filepath.Join(dir, home.PluginFile), err
}

// Plugin writes the plugin, with the user's secret and port in it. Studio
// never sees half a file. An error is a *diag.Diagnostic.
func Plugin(options Options) (path string, port int, err error) {
	path, err = options.path()
	if err != nil {
		return "", 0, err
	}
	dir, err := home.Dir()
	if err != nil {
		return "", 0, err
	}
	settings, err := home.LoadBridge(dir)
	if err != nil {
		return "", 0, err
	}
	port = cmp.Or(options.Port, settings.Port)
	data, err := modelfile.Encode(plugin.Studio(plugin.StudioConfig{Port: port, Secret: settings.Secret}), modelfile.RBXMX)
	if err != nil {
		return "", 0, err
	}
	err = os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = atomicfile.Write(path, data, 0o600)
	}
	if err != nil {
		return "", 0, cannotChange(path, err)
	}
	// Last, so that a failed install leaves rbxls on the old plugin's port.
	_, err = home.SetBridgePort(dir, port)
	return path, port, err
}

// Remove deletes the plugin, if it is there. The secret stays, for the headless Studio.
func Remove(options Options) (path string, removed bool, err error) {
	path, err = options.path()
	if err != nil {
		return "", false, err
	}
	err = os.Remove(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return path, false, cannotChange(path, err)
	}
	return path, err == nil, nil
}

func cannotChange(path string, err error) error {
	return &diag.Diagnostic{File: path, Message: err.Error(), Fix: "Close Studio and check that you may write to that folder, or give another with --dir."}
}
