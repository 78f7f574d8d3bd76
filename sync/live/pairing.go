package live

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/project"
)

// ownership says whether a window belongs to this project.
type ownership uint8

const (
	ownerUnknown ownership = iota
	available              // it could be paired
	unavailable            // another project has it, or the project's settings block it
	ours
)

// pairChoice is what the user has chosen for a window that is not paired.
type pairChoice uint8

const (
	notAsked      pairChoice = iota
	syncRequested            // the user asked to sync, but not to which place
	mustAsk                  // only an answer can pair it now, even if the other windows close
	accepted
	declined
)

func (w *window) pairChoice() pairChoice {
	w.leader.mu.Lock()
	defer w.leader.mu.Unlock()
	return w.leader.pairChoices[w.session.Info().ID]
}

func (w *window) setPairChoice(v pairChoice) {
	w.leader.mu.Lock()
	defer w.leader.mu.Unlock()
	w.leader.pairChoices[w.session.Info().ID] = v
}

// pair attaches to the place if the project may sync with it. Otherwise it returns a result that says why not.
func (w *window) pair(ctx context.Context, p *project.Project, options SharedOptions) (unpaired *stepResult, err error) {
	s := w.leader
	info := w.session.Info()
	choice := w.pairChoice()
	if w.reconciler == nil {
		if err := w.session.Call(ctx, syncwire.MethodHello, syncwire.Hello{Project: s.key, Listens: true}, &w.hello); err != nil {
			return nil, err
		}
		w.paired = s.pairings.has(w.hello, info.PlaceID, s.key.Key)
	}
	w.paired = w.paired || w.reconciler != nil && !w.reconciler.first

	// After we set the project's placeId, the place no longer has the id that was allowed.
	if reason := whyBlocked(p.Settings, info.PlaceID); reason != "" && (info.PlaceID != p.Settings.PlaceID || !s.pairings.hasSession(w.hello)) {
		return &stepResult{State: Unpaired, Reason: reason, ownership: unavailable}, nil
	}
	named := info.PlaceID != 0 && (info.PlaceID == p.Settings.PlaceID || slices.Contains(p.Settings.ServePlaceIDs, info.PlaceID))
	alone := false
	switch {
	case choice == declined:
		return &stepResult{State: Unpaired, Reason: "sync with this place was cancelled", ownership: unavailable}, nil
	case w.paired, choice == accepted: // attach below
	case !options.Pair && choice == notAsked:
		return &stepResult{State: Unpaired, Reason: "not paired: run `rbxls serve`, or rbxls.sync in the editor", ownership: available}, nil
	case named, w.reconciler != nil: // the project names this place, or its first sync is under way
	default:
		// More windows may be about to connect.
		if err := s.bridge.WaitForWindows(ctx); err != nil {
			return nil, err
		}
		if unpaired := w.askIfAmbiguous(p, options, choice); unpaired != nil {
			return unpaired, nil
		}
		alone = true
	}
	if w.reconciler != nil {
		return nil, nil
	}
	return nil, w.attach(ctx, alone)
}

func whyBlocked(settings project.Settings, placeID int64) string {
	switch {
	case slices.Contains(settings.BlockedPlaceIDs, placeID):
		return fmt.Sprintf("the project's blockedPlaceIds rules out place %d", placeID)
	case settings.ServePlaceIDs != nil && !slices.Contains(settings.ServePlaceIDs, placeID):
		return fmt.Sprintf("place %d is not in the project's servePlaceIds", placeID)
	}
	return ""
}

// askIfAmbiguous returns nil if this window is clearly the one that the user means, and
// otherwise a question or a reason.
func (w *window) askIfAmbiguous(p *project.Project, options SharedOptions, choice pairChoice) *stepResult {
	otherWindows := w.otherWindows()
	now := &stepResult{State: Unpaired, ownership: available}
	var reason string
	switch {
	case w.hello.Busy:
		now.ownership = unavailable
		reason = "Another project is syncing to it."
		if otherWindows.has(ours) {
			now.Reason = "another project is syncing to this place"
			return now
		}
	case otherWindows.has(ownerUnknown):
		return &stepResult{ownership: available}
	case otherWindows.has(ours):
		reason = "The project is already syncing to another place."
	case otherWindows.has(available):
		reason = "Several places are open."
	case options.Yes:
		return nil
	case w.hello.Marked:
		reason = "Another project, or another copy of this one, has synced to it."
	case w.leader.pairings.hasPublishedPlace():
		reason = "The project has synced to another place before."
	case choice == mustAsk:
		reason = "It has not synced with this project before."
	default:
		return nil
	}
	// Two open windows may be meant for two projects, so the one that is left must not be paired automatically.
	if otherWindows.has(ours) || w.hello.Busy || choice == syncRequested {
		w.setPairChoice(mustAsk)
	}
	now.Reason = "not paired"
	now.questions = []openQuestion{{
		Question: Question{
			ID:      diff.Digest("pair" + w.hello.Session),
			Title:   fmt.Sprintf("Sync %s to %s?", p.Name, w.session.Info().PlaceName),
			Lines:   []string{reason},
			Choices: []Choice{Yes, No},
			Quiet:   otherWindows.has(ours),
		},
		onAnswer: func(choice Choice) { w.setPairChoice(map[Choice]pairChoice{Yes: accepted, No: declined}[choice]) },
	}}
	return now
}

// otherWindows returns the ownership of each other window.
func (w *window) otherWindows() set[ownership] {
	s := w.leader
	sessions := s.bridge.Sessions()
	s.mu.Lock()
	defer s.mu.Unlock()
	ownerships := set[ownership]{}
	for _, session := range sessions {
		if info := session.Info(); info.Role != studio.Edit || info.ID == w.session.Info().ID {
			continue
		}
		if i := slices.IndexFunc(s.windows, func(other *window) bool { return other.session == session }); i >= 0 {
			ownerships.add(s.windows[i].ownership)
		} else {
			ownerships.add(ownerUnknown)
		}
	}
	return ownerships
}

func (w *window) attach(ctx context.Context, alone bool) error {
	s := w.leader
	// Other windows see this one as ours from now on, even while it waits for a teammate's lock.
	if w.ownership != ours {
		s.update(func() {
			w.ownership = ours
			s.wakeAll()
		})
	}
	dir, err := state.Open(filepath.Dir(s.projectFile))
	if err != nil {
		return err
	}
	var attached syncwire.Attached
	if err := w.session.Call(ctx, syncwire.MethodAttach, syncwire.Attach{Project: s.key, Alone: alone}, &attached); err != nil {
		return err
	}
	// A large project takes a while, so show progress. A retry after an error keeps showing that error.
	if w.place.State == "" || w.place.State == Unpaired {
		w.publish(stepResult{State: Starting, Reason: "comparing with the files", ownership: ours}, w.doneRequestID)
	}
	dir.Prune(time.Now())
	w.reconciler = newReconciler(w.session, s.key, dir, s.pairings.openBase(w.hello), attached.HighestID, w.report)
	if !w.reconciler.first && !w.reconciler.base.matchesStamp(attached.Stamp, w.hello.Marked) {
		w.reconciler.markAllUnverified()
	}
	return nil
}
