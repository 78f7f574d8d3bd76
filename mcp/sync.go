package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/live"
)

func (s *server) addSyncTools() {
	add(s, tool{"sync_to_studio", "Sync the files", mayDestroy, "Brings the target up to date with the files, and returns the changes. Call it after editing. " +
		"A broken project or a syntax error is an error with its line. Only the user can allow a first sync to overwrite Studio's work."}, syncToStudio)
}

// syncing is the server's part in the project's sync.
type syncing struct {
	mu      sync.Mutex
	running *workspace.Sync // nil until the project is paired, or an agent asks
	place   *tree.Instance  // the files as last reported for the simulator
	parsed  workspace.Parsed
}

func (p *project) beginSyncing() {
	p.syncing.place, _, _ = p.Place() // if it is broken now, all of it is new later
	if p.IsPaired() {
		_, _ = p.studioSync() // sync_to_studio tries again, and says why
	}
}

func (p *project) studioSync() (running *workspace.Sync, err error) {
	p.syncing.mu.Lock()
	defer p.syncing.mu.Unlock()
	if p.syncing.running == nil {
		p.syncing.running, err = p.Sync(workspace.SyncRequest{Bridge: studio.Options{Home: p.Settings.Home, Port: p.Settings.Port}})
	}
	return p.syncing.running, err
}

func (p *project) endSyncing() {
	p.syncing.mu.Lock()
	defer p.syncing.mu.Unlock()
	if p.syncing.running != nil {
		p.syncing.running.Close()
	}
}

type synced struct {
	from
	Changed  int           `json:"changed"` // how many changes there were
	Changes  []live.Change `json:"changes"`
	Omitted  int           `json:"omitted,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
	Note     string        `json:"note,omitempty"`
}

func syncToStudio(ctx context.Context, c *call, _ where) (synced, error) {
	state, err := c.playtests.Peek(ctx, c.studio)
	if err != nil {
		return synced{}, err
	}
	reply := synced{from: fromSource(state.Source)}
	if state.Capabilities.OwnPlace {
		err = c.syncWindow(ctx, state.ID, &reply)
	} else {
		err = c.syncSimulator(&reply)
	}
	if err == nil {
		err = c.checkSyntax()
	}
	reply.Changed = len(reply.Changes)
	if reply.Changed > 0 && state.Mode != target.ModeEdit {
		reply.Note = "The running playtest keeps the code that it started with. Stop it and start another."
	}
	reply.Changes = keep(reply.Changes, maxListBytes/3, &reply.Omitted)
	reply.Warnings = keep(reply.Warnings, maxListBytes/3, &reply.Omitted)
	return reply, err
}

// checkSyntax names the scripts that cannot load. They have been synced, as Studio takes any text.
func (p *project) checkSyntax() error {
	problems, err := p.SyntaxErrors(&p.syncing.parsed)
	var lines []string
	for _, problem := range problems {
		lines = append(lines, clip(problem.Error(), maxMessage))
	}
	if err != nil || len(lines) == 0 {
		return err
	}
	shown := strings.Join(lines[:fitting(lines, maxListBytes/3)], "\n")
	return fmt.Errorf("The files were synced, but there is a syntax error in %d of the scripts:\n%s", len(lines), shown)
}

// syncSimulator has nothing to send, since each run reads the files.
func (p *project) syncSimulator(reply *synced) error {
	p.syncing.mu.Lock()
	defer p.syncing.mu.Unlock()
	place, warnings, err := p.Place()
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		reply.Warnings = append(reply.Warnings, warning.Error())
	}
	reply.Changes = workspace.Changes(p.syncing.place, place)
	p.syncing.place = place
	return nil
}

func (p *project) syncWindow(ctx context.Context, id string, reply *synced) error {
	running, err := p.studioSync()
	if err != nil {
		return err
	}
	result, err := running.Now(ctx)
	if err != nil {
		return err
	}
	reply.Changes = result.Changes
	for _, place := range result.Places {
		if place.StudioID != id {
			continue
		}
		for _, question := range place.Questions {
			reply.Warnings = append(reply.Warnings, clip(strings.Join(append([]string{question.Title}, question.Lines...), "\n  "), maxMessage))
		}
		if place.Questions != nil {
			reply.Warnings = append(reply.Warnings, "Ask the user to answer, in the rbxls widget in Studio, in the editor or in `rbxls serve`.")
		}
		reply.Warnings = append(reply.Warnings, place.Warnings...)
		if place.State != live.Synced {
			return fmt.Errorf("%s was not synced: %s", place.Name, strings.Join(append([]string{place.Reason}, reply.Warnings...), "\n"))
		}
		return nil
	}
	return errors.New("Studio left before it was synced. Call list_studios to see what is connected.")
}
