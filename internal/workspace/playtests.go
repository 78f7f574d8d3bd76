package workspace

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target/studiotarget"
	"github.com/rbxls/rbxls/testing/run"
)

// callTimeout is how long a call waits to see Studio do as asked, before it returns with a note.
const callTimeout = 20 * time.Second

// Playtests starts, follows and runs code in playtests, in Studio and in the simulator,
// until its Close. It also sees those that the user starts by hand. Settings.On has no
// part in it: each call names its studio. Set Settings.Agent when an agent makes the calls.
func (w *Workspace) Playtests(settings Settings) *playtest.Manager {
	settings.KnownCode = true
	var lastGood atomic.Pointer[places]
	// The ids may change while a server runs, and the last ones hold while their files are broken.
	current := func() places {
		now := w.places()
		if now.broken == nil {
			lastGood.Store(&now)
		}
		return *cmp.Or(lastGood.Load(), &now)
	}
	current()
	loadWith := func(settings Settings) func(target string) (run.Options, error) {
		return func(target string) (run.Options, error) {
			settings := settings
			settings.On = target
			s, err := w.snapshot(settings)
			if err != nil {
				return run.Options{}, err
			}
			return s.options, nil
		}
	}
	asItIs := settings
	asItIs.asItIs = true
	return playtest.Open(playtest.Options{
		Dir: w.dir, Agent: settings.Agent,
		Load: loadWith(settings), LoadRunning: loadWith(asItIs),
		Studio: studiotarget.Target{
			Bridge:  w.Bridge(settings.bridge()),
			Refusal: func(info studio.Info) error { return current().refusal(info) },
			Choose: func(ctx context.Context, bridge *studio.Bridge) (*studio.Session, error) {
				return current().choose(ctx, bridge)
			},
			Sync:          w.catchUp,
			Unsynced:      w.unsyncedFiles(settings),
			ChangeTimeout: callTimeout,
		},
	})
}
