// Package studio connects rbxls to the plugin in Roblox Studio, and to the user's other rbxls processes.
//
// A plugin cannot listen on a port, so it connects to a small server, the hub, which only forwards messages. There
// is no daemon: the first rbxls process to bind the user's port hosts the hub, and every process, the host too,
// connects to it. When the host exits, another process takes the port and everyone reconnects.
//
// A Bridge is one process's connection. Through it the process sees a Session for each copy of the plugin
// (Studio runs one in the editor, and one in each server and client of a playtest), and can call that copy's
// methods. Processes call each other by a name that one of them has claimed: see claim.go.
package studio

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/rbxls/rbxls/internal/cond"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/studio/hub"
	"github.com/rbxls/rbxls/internal/studio/wire"
)

// The delay between attempts to reconnect doubles between these limits.
const (
	minRetryDelay = 10 * time.Millisecond
	maxRetryDelay = time.Second
)

// Options says which bridge to join. The zero value is the user's own.
type Options struct {
	Home string // the user's folder
	Port int    // overrides the port that is stored there
}

// Dir returns the user's folder.
func (o Options) Dir() (string, error) {
	if o.Home != "" {
		return o.Home, nil
	}
	return home.Dir()
}

// Settings returns the port and the secret. It creates the secret if the user has none.
func (o Options) Settings() (dir string, settings home.Bridge, err error) {
	dir, err = o.Dir()
	if err != nil {
		return "", settings, err
	}
	settings, err = home.LoadBridge(dir)
	settings.Port = cmp.Or(o.Port, settings.Port)
	return dir, settings, err
}

// Bridge is one process's connection to the hub. It is safe for concurrent use.
type Bridge struct {
	id   string
	home string
	key  wire.Key
	hub  *hub.Hub // nil unless this process hosts it; used only by stayConnected

	ctx   context.Context
	stop  context.CancelFunc
	ended chan struct{}

	mu         *cond.Mutex
	peers      []*peer    // oldest first
	sessions   []*Session // oldest first
	problems   []*problem // those that still apply
	serial     int        // the number of the newest session or problem
	claims     map[string]*claim
	hubStarted time.Time
}

// Open hosts the hub or joins it. An error is a *diag.Diagnostic.
func Open(options Options) (*Bridge, error) {
	dir, settings, err := options.Settings()
	if err != nil {
		return nil, err
	}
	b := &Bridge{
		id:     rand.Text(),
		home:   dir,
		key:    wire.Key{Secret: settings.Secret, Port: settings.Port},
		ended:  make(chan struct{}),
		claims: map[string]*claim{},
	}
	b.ctx, b.stop = context.WithCancel(context.Background())
	b.mu = cond.New(b.ctx.Done())
	conn, err := b.connect()
	if err != nil {
		b.stop()
		b.stopHosting()
		return nil, err
	}
	go b.stayConnected(conn)
	return b, nil
}

// ID identifies this process to the others. It stays the same when the hub changes.
func (b *Bridge) ID() string { return b.id }

// Port is where the hub listens.
func (b *Bridge) Port() int { return b.key.Port }

// OtherProcesses counts the user's other rbxls processes that have joined.
func (b *Bridge) OtherProcesses() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return max(0, len(b.peers)-len(b.sessions)-1)
}

// Settings returns what a plugin needs to connect.
func (b *Bridge) Settings() home.Bridge { return home.Bridge{Port: b.key.Port, Secret: b.key.Secret} }

// Close sends what is queued, disconnects, and releases the port and every claim.
func (b *Bridge) Close() error {
	b.stop()
	<-b.ended
	b.releaseAll()
	return nil
}

// stayConnected reads from the hub and reconnects, until Close.
func (b *Bridge) stayConnected(conn *wire.Conn) {
	defer close(b.ended)
	defer b.stopHosting()
	for ; conn != nil; conn = b.reconnect() {
		b.readFromHub(conn)
	}
}

func (b *Bridge) reconnect() *wire.Conn {
	for delay := minRetryDelay; b.ctx.Err() == nil; delay = min(2*delay, maxRetryDelay) {
		conn, err := b.connect()
		if err == nil {
			return conn
		}
		select {
		case <-b.ctx.Done():
		case <-time.After(delay):
			b.report(err)
		}
	}
	return nil
}

func (b *Bridge) stopHosting() {
	if b.hub != nil {
		b.hub.Close()
	}
}

// await is cond's Await, but fails even when ready if ctx has ended or the bridge is closed.
func (b *Bridge) await(ctx context.Context, ready func() bool) bool {
	return ctx.Err() == nil && b.ctx.Err() == nil && b.mu.Await(ctx, ready)
}
