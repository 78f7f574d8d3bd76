package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// The targets that the server names.
const (
	onSimulator = "sim"
	onStudio    = "studio"
)

// status is what a status bar shows.
type status struct {
	Studios  []string `json:"studios"`            // the names of the open places
	Playtest string   `json:"playtest,omitempty"` // the target of the one that is running
	Locked   bool     `json:"locked"`             // agents may not start playtests
	// Sync is that of the project which most needs attention. It is absent while none is syncing.
	Sync       syncStatus `json:"sync,omitzero"`
	Problems   []string   `json:"problems,omitempty"`   // wrong settings, which stop every run
	RunFailure string     `json:"runFailure,omitempty"` // why a run failed, if no test tells
}

// statusBoard gathers the status from all that know a part of it.
type statusBoard struct {
	mu         sync.Mutex
	studios    map[string][]string // by project file
	playing    map[*playView]string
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

func (b *statusBoard) now() status {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.read()
}

func (b *statusBoard) read() status {
	now := status{Studios: slices.Concat(slices.Collect(maps.Values(b.studios))...), Locked: b.locked, Problems: b.problems, RunFailure: b.runFailure}
	slices.Sort(now.Studios)
	now.Studios = append([]string{}, slices.Compact(now.Studios)...)
	for _, file := range slices.Sorted(maps.Keys(b.syncs)) {
		now.Sync = now.Sync.orWorse(b.syncs[file])
	}
	for _, target := range b.playing {
		now.Playtest = max(now.Playtest, target)
	}
	return now
}

// changeStatus runs change under the board's lock, and shows what comes of it.
func (s *server) changeStatus(ctx context.Context, change func(*statusBoard)) {
	s.status.mu.Lock()
	defer s.status.mu.Unlock()
	before := s.status.read()
	change(&s.status)
	if after := s.status.read(); !reflect.DeepEqual(before, after) {
		s.tell(ctx, methodStatusChanged, after)
		s.refreshViews(ctx)
	}
}

// announceStatus sends the first status. The answer to a request could be overtaken by a later change.
func (s *server) announceStatus(ctx context.Context) {
	s.status.mu.Lock()
	defer s.status.mu.Unlock()
	s.tell(ctx, methodStatusChanged, s.status.read())
}
