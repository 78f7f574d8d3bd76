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

// standing is what a window is to the project.
type standing uint8

const (
	undecided standing = iota
	free               // it could be paired
	theirs             // another project has it, or it is ruled out
	ours
)

// verdict is what the user has said of a window that is not paired.
type verdict uint8

const (
	unasked verdict = iota
	invited         // the user asked to sync, without saying where
	asked           // from now on only an answer pairs it, even if the other windows close
	accepted
	declined
)

func (w *window) verdict() verdict {
	w.service.mu.Lock()
	defer w.service.mu.Unlock()
	return w.service.verdicts[w.session.Info().ID]
}

func (w *window) setVerdict(v verdict) {
	w.service.mu.Lock()
	defer w.service.mu.Unlock()
	w.service.verdicts[w.session.Info().ID] = v
}

// admit attaches to the place if the project may sync with it, and otherwise says why not.
func (w *window) admit(ctx context.Context, p *project.Project, wishes Wishes) (turnedAway *view, err error) {
	s, info, said := w.service, w.session.Info(), w.verdict()
	if w.replica == nil {
		if err := w.session.Call(ctx, syncwire.MethodHello, syncwire.Hello{Project: s.key, Listens: true}, &w.hello); err != nil {
			return nil, err
		}
		w.paired = s.pairings.has(w.hello, info.PlaceID, s.key.Key)
	}
	w.paired = w.paired || w.replica != nil && !w.replica.first

	// Once placeId is applied, the place no longer shows the id that was allowed.
	if reason := ruledOut(p.Settings, info.PlaceID); reason != "" && (info.PlaceID != p.Settings.PlaceID || !s.pairings.hasOpening(w.hello)) {
		return &view{State: Unpaired, Reason: reason, standing: theirs}, nil
	}
	named := info.PlaceID != 0 && (info.PlaceID == p.Settings.PlaceID || slices.Contains(p.Settings.ServePlaceIDs, info.PlaceID))
	alone := false
	switch {
	case said == declined:
		return &view{State: Unpaired, Reason: "sync with this place was cancelled", standing: theirs}, nil
	case w.paired, said == accepted:
	case !wishes.Pair && said == unasked:
		return &view{State: Unpaired, Reason: "not paired: run `rbxls serve`, or rbxls.sync in the editor", standing: free}, nil
	case named, w.replica != nil:
	default:
		// The first window to connect may not be the only one.
		if err := s.bridge.Settle(ctx); err != nil {
			return nil, err
		}
		if turnedAway := w.weigh(p, wishes, said); turnedAway != nil {
			return turnedAway, nil
		}
		alone = true
	}
	if w.replica != nil {
		return nil, nil
	}
	return nil, w.attach(ctx, alone)
}

func ruledOut(settings project.Settings, placeID int64) string {
	switch {
	case slices.Contains(settings.BlockedPlaceIDs, placeID):
		return fmt.Sprintf("the project's blockedPlaceIds rules out place %d", placeID)
	case settings.ServePlaceIDs != nil && !slices.Contains(settings.ServePlaceIDs, placeID):
		return fmt.Sprintf("place %d is not in the project's servePlaceIds", placeID)
	}
	return ""
}

// weigh returns nil when an unpaired window is plainly the one that the user means.
func (w *window) weigh(p *project.Project, wishes Wishes, said verdict) *view {
	rivals := w.rivals()
	now := &view{State: Unpaired, standing: free}
	var doubt string
	switch {
	case w.hello.Busy:
		now.standing, doubt = theirs, "Another project is syncing to it."
		if rivals.has(ours) {
			now.Reason = "another project is syncing to this place"
			return now
		}
	case rivals.has(undecided):
		return &view{standing: free}
	case rivals.has(ours):
		doubt = "The project is already syncing to another place."
	case rivals.has(free):
		doubt = "Several places are open."
	case wishes.Yes:
		return nil
	case w.hello.Marked:
		doubt = "Another project, or another copy of this one, has synced to it."
	case w.service.pairings.hasPublishedPlace():
		doubt = "The project has synced to another place before."
	case said == asked:
		doubt = "It has not synced with this project before."
	default:
		return nil
	}
	// Two open windows may be for two projects. Whichever is left is then no longer in doubt.
	if rivals.has(ours) || w.hello.Busy || said == invited {
		w.setVerdict(asked)
	}
	now.Reason = "not paired"
	now.questions = []openQuestion{{
		Question: Question{
			ID:      diff.Digest("pair" + w.hello.Session),
			Title:   fmt.Sprintf("Sync %s to %s?", p.Name, w.session.Info().PlaceName),
			Lines:   []string{doubt},
			Choices: []Choice{Yes, No},
			Quiet:   rivals.has(ours),
		},
		settle: func(choice Choice) { w.setVerdict(map[Choice]verdict{Yes: accepted, No: declined}[choice]) },
	}}
	return now
}

// rivals returns the standings of the other windows.
func (w *window) rivals() set[standing] {
	s := w.service
	sessions := s.bridge.Sessions()
	s.mu.Lock()
	defer s.mu.Unlock()
	standings := set[standing]{}
	for _, session := range sessions {
		if info := session.Info(); info.Role != studio.Edit || info.ID == w.session.Info().ID {
			continue
		}
		if i := slices.IndexFunc(s.windows, func(other *window) bool { return other.session == session }); i >= 0 {
			standings.add(s.windows[i].standing)
		} else {
			standings.add(undecided)
		}
	}
	return standings
}

func (w *window) attach(ctx context.Context, alone bool) error {
	s := w.service
	// From here on the window is ours to its rivals, even if a teammate's lock keeps it waiting.
	if w.standing != ours {
		s.update(func() {
			w.standing = ours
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
	// A large project takes a while. Another attempt after a fault goes on showing that fault.
	if w.place.State == "" || w.place.State == Unpaired {
		w.publish(view{State: Starting, Reason: "comparing with the files", standing: ours}, w.served)
	}
	dir.Prune(time.Now())
	w.replica = newReplica(w.session, s.key, dir, s.pairings.openBase(w.hello), attached.HighestID, w.report)
	if !w.replica.first && !w.replica.base.accountsFor(attached.Stamp, w.hello.Marked) {
		w.replica.distrustAll()
	}
	return nil
}
