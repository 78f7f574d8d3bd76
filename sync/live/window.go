package live

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/watch"
)

// A window handles one connected Studio for the leader. Its goroutine runs a step whenever anything may have changed.
type window struct {
	leader  *leader
	session *studio.Session
	wakeup  chan struct{}

	// Guarded by the leader's lock:
	inbox         inbox
	place         Place
	ownership     ownership
	doneRequestID int                     // the last request that a step has finished
	questions     map[string]openQuestion // by id; the map is replaced, never changed

	// Used only by the window's goroutine:
	reconciler    *reconciler
	hello         syncwire.Greeting
	paired        bool
	pairingStored bool
	confirmedID   string // the id of the first sync's question, once the user has said yes
	lastSync      time.Time
	widget        syncwire.Status
}

// inbox collects the input for the next step.
type inbox struct {
	answers   []answer
	poll      bool // Studio may have changed
	retry     bool // the user wants to retry what Studio rejected
	requestID int
}

// After an error that may pass, such as a teammate's lock or a full disk, the delay doubles between these limits.
const (
	minRetryDelay = 250 * time.Millisecond
	maxRetryDelay = 8 * time.Second
)

func newWindow(s *leader, session *studio.Session) *window {
	return &window{leader: s, session: session, wakeup: make(chan struct{}, 1)}
}

func (w *window) wake() {
	select {
	case w.wakeup <- struct{}{}:
	default:
	}
}

func (w *window) run(ctx context.Context) {
	w.listen()
	defer w.cleanUp()
	for wait := minRetryDelay; ; {
		var again <-chan time.Time
		switch err := w.runStep(ctx); {
		case ctx.Err() != nil || errors.Is(err, studio.ErrGone):
			return
		case err != nil:
			again = time.After(wait)
			wait = min(2*wait, maxRetryDelay)
		default:
			wait = minRetryDelay
		}
		select {
		case <-w.wakeup:
		case <-again:
		case <-w.session.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

// method adds the project's key to a notification's name, since one process may sync several projects.
func (w *window) method(name string) string { return name + ":" + w.leader.key.Key }

func (w *window) listen() {
	deliver := func(put func()) {
		w.leader.mu.Lock()
		defer w.leader.mu.Unlock()
		put()
		w.wake()
	}
	w.session.Handle(w.method(syncwire.MethodChanged), func(context.Context, *studio.Request) (any, error) {
		deliver(func() { w.inbox.poll = true })
		return nil, nil
	})
	w.session.Handle(w.method(syncwire.MethodAnswer), func(_ context.Context, request *studio.Request) (any, error) {
		var click syncwire.Answer
		err := request.Decode(&click)
		for _, choice := range []Choice{Yes, No, KeepFiles, KeepStudio} {
			if choice.Label() == click.Choice {
				deliver(func() { w.inbox.answers = append(w.inbox.answers, answer{click.ID, choice}) })
			}
		}
		return nil, err
	})
}

func (w *window) cleanUp() {
	w.detach()
	w.notify(syncwire.MethodStatus, syncwire.Status{Project: w.leader.key})
	w.session.Handle(w.method(syncwire.MethodChanged), nil)
	w.session.Handle(w.method(syncwire.MethodAnswer), nil)
}

// notify ignores the error, which can only be that the session has ended.
func (w *window) notify(method string, params any) { _ = w.session.Notify(method, params) }

func (w *window) detach() {
	if w.reconciler != nil {
		w.reconciler = nil
		w.pairingStored = false
		w.notify(syncwire.MethodDetach, w.leader.key)
	}
}

// runStep handles the inbox, runs a step and publishes the status. An error means that it should be retried.
func (w *window) runStep(ctx context.Context) error {
	s := w.leader
	s.mu.Lock()
	in := w.inbox
	options := s.sharedOptions()
	w.inbox = inbox{requestID: in.requestID}
	s.mu.Unlock()

	unanswered := maps.Clone(w.questions)
	for _, given := range in.answers {
		if open, ok := unanswered[given.ID]; ok && slices.Contains(open.Choices, given.Choice) {
			delete(unanswered, given.ID)
			open.onAnswer(given.Choice)
			w.widget = syncwire.Status{} // send the status again: the widget removes a clicked card, and its question may come back
		}
	}
	var now stepResult
	err := contain.Panic(func() (err error) {
		now, err = w.step(ctx, in, options)
		return err
	})
	if err != nil {
		w.detach() // the next step starts from scratch
		now = stepResult{State: Failed, Reason: err.Error(), ownership: w.ownership}
		if cause, ok := errors.AsType[*studio.Error](err); ok && (cause.Code == syncwire.CodeLocked || cause.Code == syncwire.CodeBusy) {
			now.State = Waiting
		}
	}
	if ctx.Err() == nil && !errors.Is(err, studio.ErrGone) {
		w.publish(now, in.requestID)
	}
	return cmp.Or(err, now.diskErr)
}

// A stepResult is the window's status after a step.
type stepResult struct {
	State       State
	Reason      string
	ownership   ownership
	questions   []openQuestion
	differences []openDifference
	warnings    []string
	diskErr     error // why a change in Studio could not be written to disk
}

// errBroken ends a pass when the files turn out to be broken.
var errBroken = errors.New("the project is broken")

func (w *window) step(ctx context.Context, in inbox, options SharedOptions) (stepResult, error) {
	files := w.leader.watcher.State()
	if files.Project == nil {
		return stepResult{State: Waiting, Reason: files.Err.Error()}, nil
	}
	if unpaired, err := w.pair(ctx, files.Project, options); err != nil {
		return stepResult{}, err
	} else if unpaired != nil {
		w.detach()
		return *unpaired, nil
	}
	r := w.reconciler
	if in.retry {
		clear(r.refused)
		clear(r.warned)
	}
	r.mustPoll = r.mustPoll || in.poll
	r.byHand.stale = r.byHand.stale || in.poll
	left, err := r.reconcile(ctx, pass{
		twoWay:    options.TwoWay,
		confirmed: func(losses []string) bool { return options.Yes || w.confirmedID == w.confirmationID(losses) },
		files: func(d dirtyFiles) (_ *project.Project, err error) {
			files, err = w.currentFiles(ctx, d)
			if err == nil && files.Err != nil {
				err = errBroken
			}
			return files.Project, err
		},
	})
	switch {
	case errors.Is(err, errBroken):
		return stepResult{State: Waiting, Reason: files.Err.Error(), ownership: ours}, nil
	case err != nil:
		return stepResult{}, err
	case r.first:
		return stepResult{State: Waiting, Reason: "the first sync needs your confirmation", ownership: ours, questions: []openQuestion{w.firstSyncQuestion(left)}}, nil
	}
	if err := w.storePairing(); err != nil {
		return stepResult{}, err
	}

	now := stepResult{State: Synced, ownership: ours, questions: w.mismatchQuestions(left.mismatches, options.TwoWay), differences: w.differences(left.mismatches)}
	now.warnings = r.warnings()
	var refusals []string
	now.diskErr = left.diskErr
	if now.diskErr != nil {
		refusals = append(refusals, now.diskErr.Error())
	}
	for _, refused := range r.refused {
		// Something like a PackageLink in a model file only gets a warning, since the user cannot fix it.
		if refused.file == nil || !api.IsEngineMade(refused.file.Class) {
			refusals = append(refusals, refused.message)
		}
	}
	slices.Sort(refusals)
	if len(refusals) > 0 {
		now.State = Failed
		now.Reason = strings.Join(truncate(refusals, 3), "\n")
	}
	return now, nil
}

func (w *window) currentFiles(ctx context.Context, d dirtyFiles) (watch.State, error) {
	switch watcher := w.leader.watcher; {
	case d.all:
		return watcher.CatchUp(ctx)
	case d.any():
		return watcher.Reread(ctx, d.files)
	default:
		return watcher.State(), nil
	}
}

// storePairing records, in both the place and the project, that the two have synced.
func (w *window) storePairing() error {
	r := w.reconciler
	info := w.session.Info()
	if r.base.markIsStale {
		r.base.markIsStale = false
		w.notify(syncwire.MethodMark, syncwire.Mark{Project: r.key, Mark: r.base.mark()})
	}
	if w.pairingStored {
		return nil
	}
	w.pairingStored = true
	w.lastSync = time.Now()
	if ids := r.project.Settings; ids.PlaceID != 0 && ids.PlaceID != info.PlaceID || ids.GameID != 0 && ids.GameID != info.GameID {
		w.notify(syncwire.MethodIdentify, syncwire.Identify{PlaceID: ids.PlaceID, GameID: ids.GameID})
	}
	return w.leader.pairings.addPlace(info.PlaceID, r.key.Key)
}

func (w *window) report(event Event) {
	event.Place = w.session.Info().PlaceName
	if len(event.Changes) > 0 {
		w.lastSync = time.Now()
	}
	w.leader.report(event)
}
