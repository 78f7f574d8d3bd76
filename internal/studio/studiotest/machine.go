// Package studiotest gives each test its own user folder and port, with headless Studios that run the real plugin.
package studiotest

import (
	"context"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/hub"
)

// Timeout is how long any wait lasts before it fails the test. It allows for a loaded machine.
const Timeout = time.Minute

// Machine is a user's folder, with a secret and a port that no other test has.
type Machine struct {
	Home     string
	Settings home.Bridge

	pluginSettings simstudio.Settings
}

// NewMachine makes one that lasts as long as the test.
func NewMachine(t testing.TB) *Machine {
	t.Helper()
	m := &Machine{Home: t.TempDir()}
	var err error
	m.Settings, err = home.SetBridgePort(m.Home, FreePort(t))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// FreePort reserves a port for the test. Port 0 will not do, because hubs come
// and go on one port, and between them the system could give it to another test.
func FreePort(t testing.TB) int {
	t.Helper()
	// Below the ports that systems hand out, and the user's own.
	const first, count = 20000, 2000
	dir := filepath.Join(os.TempDir(), "rbxls-test-ports-"+strconv.Itoa(os.Getuid()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, offset := range rand.Perm(count) {
		port := strconv.Itoa(first + offset)
		lock := flock.New(filepath.Join(dir, port))
		if locked, _ := lock.TryLock(); !locked {
			continue
		}
		if listener, err := net.Listen("tcp4", net.JoinHostPort(hub.Host, port)); err == nil {
			listener.Close()
			t.Cleanup(func() { lock.Close() })
			return first + offset
		}
		lock.Close()
	}
	t.Fatal("no port is free")
	return 0
}

// Options opens the machine's bridge.
func (m *Machine) Options() studio.Options { return studio.Options{Home: m.Home} }

// PluginsDir is the machine's folder for Studio's plugins.
func (m *Machine) PluginsDir() string { return filepath.Join(m.Home, "plugins") }

// Env is the environment for an rbxls process on the machine, which finds no real Studio on Windows.
func (m *Machine) Env() []string {
	return append(os.Environ(), "RBXLS_HOME="+m.Home, "RBXLS_PLUGINS_DIR="+m.PluginsDir(), "LOCALAPPDATA="+m.Home, "ROBLOX_STUDIO_PATH=")
}

// Bridge acts as one rbxls process. It is closed when the test ends.
func (m *Machine) Bridge(t testing.TB) *studio.Bridge {
	t.Helper()
	bridge, err := studio.Open(m.Options())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { bridge.Close() })
	return bridge
}

// Context ends with the test, or when Timeout has run out.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	t.Cleanup(cancel)
	return ctx
}

// Session waits for a Studio to connect to a bridge.
func Session(t testing.TB, bridge *studio.Bridge) *studio.Session {
	t.Helper()
	session, err := bridge.Wait(Context(t), func(studio.Info) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	return session
}

// OverBothTransports runs a test once by WebSocket and once by polling.
func OverBothTransports(t *testing.T, test func(t *testing.T, polling bool)) {
	t.Run("websocket", func(t *testing.T) { test(t, false) })
	t.Run("polling", func(t *testing.T) { test(t, true) })
}
