package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// onStudio is the target that the lenses for Studio ask for.
const onSimulator, onStudio = "sim", "studio"

// status is what a status bar shows.
type status struct {
	Studios  []string `json:"studios"`            // the names of the open places
	Playtest string   `json:"playtest,omitempty"` // the target of the one that is running
	Locked   bool     `json:"locked"`             // agents may not start playtests
	// Sync is that of the project which most needs attention. It is absent while none is syncing.
	Sync       syncStatus `json:"sync,omitzero"`
	Problems   []string   `json:"problems,omitempty"`   // wrong settings, which stop every run
	RunFailure string     `json:"runFailure,omitempty"` // why a run failed, if no failed test explains it
}

// statusBoard gathers the status from the parts of the server that each know some of it.
type statusBoard struct {
	client *client

	mu         sync.Mutex
	studios    map[string][]string // by project file
	playing    map[*playView]bool
	locked     bool
	syncs      map[string]syncStatus // by project file
	problems   []string
	runFailure string
}

func (b *statusBoard) syncOf(projectFile string) syncStatus {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.syncs[projectFile]
}

func (b *statusBoard) current() status {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.currentLocked()
}

func (b *statusBoard) currentLocked() status {
	now := status{Studios: slices.Concat(slices.Collect(maps.Values(b.studios))...), Locked: b.locked, Problems: b.problems, RunFailure: b.runFailure}
	slices.Sort(now.Studios)
	now.Studios = append([]string{}, slices.Compact(now.Studios)...)
	for _, file := range slices.Sorted(maps.Keys(b.syncs)) {
		now.Sync = now.Sync.orWorse(b.syncs[file])
	}
	for view := range b.playing {
		// max picks the same target whatever the order of the map.
		now.Playtest = max(now.Playtest, view.target)
	}
	return now
}

func (b *statusBoard) playViews() []*playView {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Keys(b.playing))
}

// update calls change under the board's lock, and sends the status if it changed.
func (b *statusBoard) update(ctx context.Context, change func(*statusBoard)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := b.currentLocked()
	change(b)
	if after := b.currentLocked(); !reflect.DeepEqual(before, after) {
		b.client.notify(ctx, methodStatusChanged, after)
		b.client.refreshViews(ctx)
	}
}

// announce sends the first status. The answer to a request could arrive after a later change.
func (b *statusBoard) announce(ctx context.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.client.notify(ctx, methodStatusChanged, b.currentLocked())
}
