package home

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	// DefaultPort is clear of Rojo's and other Studio tools' ports, and below
	// the ranges that systems hand out to outgoing connections.
	DefaultPort = 29170

	secretBytes = 32
)

var bridgeFile = file{"bridge.json", 1, "Delete the file, then run `rbxls plugin install`."}

// Bridge is what the plugin and every rbxls process of one user must agree on.
type Bridge struct {
	Format int    `json:"format"`
	Port   int    `json:"port"`
	Secret string `json:"secret"`
}

// LoadBridge reads the settings in dir, and makes them if there are none.
func LoadBridge(dir string) (Bridge, error) {
	return SetBridgePort(dir, 0)
}

// HasBridge reports whether the user has such settings, without which no plugin can connect.
func HasBridge() bool {
	dir, err := Dir()
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, bridgeFile.name))
	}
	return err == nil
}

// SetBridgePort is LoadBridge, but first stores the port unless it is 0.
func SetBridgePort(dir string, port int) (Bridge, error) {
	// Processes that start together must end up with one secret.
	lock, err := bridgeFile.lock(dir)
	if err != nil {
		return Bridge{}, err
	}
	defer lock.Close()

	stored, err := readBridge(dir)
	settings := stored
	if errors.Is(err, fs.ErrNotExist) {
		secret := make([]byte, secretBytes)
		rand.Read(secret)
		settings = Bridge{Format: bridgeFile.format, Port: DefaultPort, Secret: hex.EncodeToString(secret)}
	} else if err != nil {
		return Bridge{}, err
	}
	if port != 0 {
		settings.Port = port
	}
	if settings != stored {
		if err := bridgeFile.write(dir, settings); err != nil {
			return Bridge{}, err
		}
	}
	return settings, nil
}

func readBridge(dir string) (Bridge, error) {
	var settings Bridge
	switch err := bridgeFile.read(dir, &settings); {
	case err != nil:
		return Bridge{}, err
	case len(settings.Secret) < 2*secretBytes:
		return Bridge{}, bridgeFile.problem(dir, "the secret is missing or too short")
	case !UsablePort(settings.Port):
		return Bridge{}, bridgeFile.problem(dir, fmt.Sprintf("Studio cannot connect to port %d", settings.Port))
	}
	return settings, nil
}

// UsablePort reports whether Studio lets a plugin connect to a port.
func UsablePort(port int) bool {
	const blockedByStudio = 1194
	return port >= 1024 && port <= 65535 && port != blockedByStudio
}
