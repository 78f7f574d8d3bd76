// Package studio connects rbxls to the plugin in Roblox Studio, and to the
// user's other rbxls processes.
//
// There is no daemon. Whichever process binds the user's port hosts the hub,
// and every process, that one too, joins it as a member. When the host exits,
// the others race for the port and everyone joins again.
package studio

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/studio/cond"
	"github.com/rbxls/rbxls/internal/studio/hub"
	"github.com/rbxls/rbxls/internal/studio/wire"
)

// The pause between attempts to get back to a hub doubles within these bounds.
const (
	firstRetry   = 10 * time.Millisecond
	slowestRetry = time.Second
)

// Options says which bridge to join. The zero value is the user's own.
type Options struct {
	Home string // the user's folder
	Port int    // instead of the one stored there
}

// Dir returns the user's folder.
func (o Options) Dir() (string, error) {
	if o.Home != "" {
		return o.Home, nil
	}
	return home.Dir()
}

// Settings resolves the options, making the user's secret if there is none.
func (o Options) Settings() (dir string, settings home.Bridge, err error) {
	dir, err = o.Dir()
	if err != nil {
		return "", settings, err
	}
	settings, err = home.LoadBridge(dir)
	settings.Port = cmp.Or(o.Port, settings.Port)
	return dir, settings, err
}

// Bridge is one process's membership. It is safe for concurrent use.
type Bridge struct {
	id   string
	home string
	key  wire.Key
	hub  *hub.Hub // nil unless this process hosts it; owned by stay

	ctx   context.Context
	stop  context.CancelFunc
	ended chan struct{}

	mu       *cond.Mutex
	remotes  []*remote  // oldest first
	sessions []*Session // oldest first
	problems []*problem // those that still hold
	serial   int        // of the newest session or problem
	claims   map[string]*claim
	hubBegan time.Time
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
	go b.stay(conn)
	return b, nil
}

// ID names this process to others. It outlasts hubs.
func (b *Bridge) ID() string { return b.id }

// Port is where the hub listens.
func (b *Bridge) Port() int { return b.key.Port }

// OtherProcesses counts the user's other rbxls processes that have joined.
func (b *Bridge) OtherProcesses() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return max(0, len(b.remotes)-len(b.sessions)-1)
}

// Settings are those with which a plugin can connect.
func (b *Bridge) Settings() home.Bridge { return home.Bridge{Port: b.key.Port, Secret: b.key.Secret} }

// Close sends what is queued, leaves, and gives up the port and every claim.
func (b *Bridge) Close() error {
	b.stop()
	<-b.ended
	b.releaseAll()
	return nil
}

// stay keeps the process joined until Close.
func (b *Bridge) stay(conn *wire.Conn) {
	defer close(b.ended)
	defer b.stopHosting()
	for ; conn != nil; conn = b.reconnect() {
		b.listen(conn)
	}
}

func (b *Bridge) reconnect() *wire.Conn {
	for pause := firstRetry; b.ctx.Err() == nil; pause = min(2*pause, slowestRetry) {
		conn, err := b.connect()
		if err == nil {
			return conn
		}
		select {
		case <-b.ctx.Done():
		case <-time.After(pause):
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
