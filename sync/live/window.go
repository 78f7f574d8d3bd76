package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/watch"
)

// A window is the service's side of one connected Studio. One goroutine takes a
// step whenever anything may have changed.
type window struct {
	service *service
	session *studio.Session
	woken   chan struct{}

	// Under the service's lock:
	inbox    inbox
	place    Place
	standing standing
	served   int // the last request that a step has dealt with
	// comparisons holds the scripts of each open question, by its id.
	comparisons map[string][]Comparison

	// The goroutine's own:
	replica    *replica
	hello      syncwire.Greeting
	paired     bool
	identified bool
	asked      map[string]openQuestion
	consented  string // the id of the first sync's question, once it has a yes
	lastSync   time.Time
	shown      syncwire.Status
}

// inbox is what has come for the next step.
type inbox struct {
	answers []answer
	poll    bool // Studio may have changed
	retry   bool // the user asks for another try at what was refused
	ticket  int
}

// The pause between attempts at what may fix by itself, such as a teammate's lock
// or a full disk, doubles within these bounds.
const (
	firstRetry   = 250 * time.Millisecond
	slowestRetry = 8 * time.Second
)

func newWindow(s *service, session *studio.Session) *window {
	return &window{service: s, session: session, woken: make(chan struct{}, 1)}
}

func (w *window) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

func (w *window) run(ctx context.Context) {
	w.listen()
	defer w.leave()
	for wait := firstRetry; ; {
		var again <-chan time.Time
		switch err := w.turn(ctx); {
		case ctx.Err() != nil || errors.Is(err, studio.ErrGone):
			return
		case err != nil:
			again, wait = time.After(wait), min(2*wait, slowestRetry)
		default:
			wait = firstRetry
		}
		select {
		case <-w.woken:
		case <-again:
		case <-w.session.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

// The plugin's notifications carry the project's key in their method, since one process may sync several.
func (w *window) method(name string) string { return name + ":" + w.service.key.Key }

func (w *window) listen() {
	deliver := func(put func()) {
		w.service.mu.Lock()
		defer w.service.mu.Unlock()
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

func (w *window) leave() {
	w.detach()
	w.notify(syncwire.MethodStatus, syncwire.Status{Project: w.service.key})
	w.session.Handle(w.method(syncwire.MethodChanged), nil)
	w.session.Handle(w.method(syncwire.MethodAnswer), nil)
}

// notify drops its error, which can only be that the session has ended.
func (w *window) notify(method string, params any) { _ = w.session.Notify(method, params) }

func (w *window) detach() {
	if w.replica != nil {
		w.replica, w.identified = nil, false
		w.notify(syncwire.MethodDetach, w.service.key)
	}
}

// turn takes a step and publishes how things stand. An error says that it is worth taking again.
func (w *window) turn(ctx context.Context) error {
	s := w.service
	s.mu.Lock()
	in, wishes := w.inbox, s.wishes()
	w.inbox = inbox{ticket: in.ticket}
	s.mu.Unlock()

	for _, given := range in.answers {
		if open, ok := w.asked[given.ID]; ok && slices.Contains(open.Choices, given.Choice) {
			delete(w.asked, given.ID)
			open.settle(given.Choice)
			w.shown = syncwire.Status{} // a card that was clicked is gone, even if its question comes again
		}
	}
	var now view
	err := contain.Panic(func() (err error) {
		now, err = w.step(ctx, in, wishes)
		return err
	})
	if err != nil {
		w.detach() // the next step starts afresh
		now = view{State: Failed, Reason: err.Error(), standing: w.standing}
		if fault, ok := errors.AsType[*studio.Error](err); ok && (fault.Code == syncwire.CodeLocked || fault.Code == syncwire.CodeBusy) {
			now.State = Waiting
		}
	}
	if ctx.Err() == nil && !errors.Is(err, studio.ErrGone) {
		w.publish(now, in.ticket)
	}
	return cmp.Or(err, now.diskFault)
}

// A view is how a step left the window.
type view struct {
	State       State
	Reason      string
	standing    standing
	questions   []openQuestion
	differences []openDifference
	warnings    []string
	diskFault   error // that kept a change of Studio's from the files
}

// errBroken ends a pass when the files turn out to be broken.
var errBroken = errors.New("the project is broken")

func (w *window) step(ctx context.Context, in inbox, wishes Wishes) (view, error) {
	files := w.service.watcher.State()
	if files.Project == nil {
		return view{State: Waiting, Reason: files.Err.Error()}, nil
	}
	if turnedAway, err := w.admit(ctx, files.Project, wishes); err != nil {
		return view{}, err
	} else if turnedAway != nil {
		w.detach()
		return *turnedAway, nil
	}
	r := w.replica
	if in.retry {
		clear(r.refused)
		clear(r.warned)
	}
	r.mustPoll = r.mustPoll || in.poll
	r.byHand.stale = r.byHand.stale || in.poll
	left, err := r.reconcile(ctx, pass{
		twoWay:   wishes.TwoWay,
		consents: func(losses []string) bool { return wishes.Yes || w.consented == w.consentID(losses) },
		files: func(d doubt) (_ *project.Project, err error) {
			files, err = w.filesAfter(ctx, d)
			if err == nil && files.Err != nil {
				err = errBroken
			}
			return files.Project, err
		},
	})
	switch {
	case errors.Is(err, errBroken):
		return view{State: Waiting, Reason: files.Err.Error(), standing: ours}, nil
	case err != nil:
		return view{}, err
	case r.first:
		return view{State: Waiting, Reason: "the first sync needs consent", standing: ours, questions: []openQuestion{w.consentQuestion(left)}}, nil
	}
	if err := w.sign(); err != nil {
		return view{}, err
	}

	now := view{State: Synced, standing: ours, questions: w.disputeQuestions(left.disputes, wishes.TwoWay), differences: w.differences(left.disputes)}
	now.warnings = r.warnings()
	var refusals []string
	now.diskFault = left.diskFault
	if now.diskFault != nil {
		refusals = append(refusals, now.diskFault.Error())
	}
	for _, refused := range r.refused {
		// A PackageLink in a model file, say, is worth a warning, but nothing that the user does will fix it.
		if refused.file == nil || !isEngines(refused.file.Class) {
			refusals = append(refusals, refused.message)
		}
	}
	slices.Sort(refusals)
	if len(refusals) > 0 {
		now.State, now.Reason = Failed, strings.Join(firstOf(refusals, 3), "\n")
	}
	return now, nil
}

func (w *window) filesAfter(ctx context.Context, d doubt) (watch.State, error) {
	switch watcher := w.service.watcher; {
	case d.all:
		return watcher.CatchUp(ctx)
	case d.exists():
		return watcher.Reread(ctx, d.files)
	default:
		return watcher.State(), nil
	}
}

// sign leaves the place and the project knowing each other, once they have synced.
func (w *window) sign() error {
	r, info := w.replica, w.session.Info()
	if r.base.unmarked {
		r.base.unmarked = false
		w.notify(syncwire.MethodMark, syncwire.Mark{Project: r.key, Mark: r.base.mark()})
	}
	if w.identified {
		return nil
	}
	w.identified, w.lastSync = true, time.Now()
	if ids := r.project.Settings; ids.PlaceID != 0 && ids.PlaceID != info.PlaceID || ids.GameID != 0 && ids.GameID != info.GameID {
		w.notify(syncwire.MethodIdentify, syncwire.Identify{PlaceID: ids.PlaceID, GameID: ids.GameID})
	}
	return w.service.pairings.addPlace(info.PlaceID, r.key.Key)
}

func (w *window) report(event Event) {
	event.Place = w.session.Info().PlaceName
	if len(event.Changes) > 0 {
		w.lastSync = time.Now()
	}
	w.service.report(event)
}
