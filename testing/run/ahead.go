package run

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// maxHeldLogs bounds what a world may print while it waits for its turn to be reported.
// It cannot be made to wait instead, since its tests' deadlines would go on.
const maxHeldLogs = 200_000

// startAhead starts launches, Options.Jobs at a time, and records what each says.
// They are then carried out in order as ever, from the tapes. stop ends them all.
func startAhead(ctx context.Context, launches []launch, options Options) (stop func()) {
	if !options.Target.Capabilities().Parallel || options.Jobs <= 1 || len(launches) <= 1 {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	waiting := make(chan launch, len(launches))
	for i := range launches {
		launches[i].tape = &tape{more: make(chan struct{}, 1)}
		waiting <- launches[i]
	}
	close(waiting)

	var workers sync.WaitGroup
	// More worlds than cores would only take turns, and use more memory.
	for range min(options.Jobs, len(launches), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for l := range waiting {
				l.tape.record(func() (target.Summary, error) { return options.Target.Run(ctx, l.targetJob(options), l.tape) })
			}
		})
	}
	return func() {
		cancel()
		workers.Wait()
	}
}

// tape is a target.Listener whose lines can be played to another as they come.
type tape struct {
	more chan struct{}

	mutex             sync.Mutex
	held              []func(*relay)
	heldLogs, dropped int
	ended             bool
	summary           target.Summary
	err               error
}

func (r *tape) record(run func() (target.Summary, error)) {
	var summary target.Summary
	r.change(func() { r.hold(func(*relay) {}) }) // for the time at which it began
	err := contain.Panic(func() (err error) {
		summary, err = run()
		return err
	})
	r.change(func() {
		r.hold(func(*relay) {})
		r.ended, r.summary, r.err = true, summary, err
	})
}

func (r *tape) change(change func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change()
	select {
	case r.more <- struct{}{}:
	default:
	}
}

func (r *tape) hold(tell func(*relay)) {
	at, dropped := time.Now(), r.dropped
	r.dropped = 0
	r.held = append(r.held, func(to *relay) {
		to.At(at)
		if dropped > 0 {
			to.Log(target.Log{Level: event.LevelWarn, Side: event.Edit, Message: fmt.Sprintf("%d lines of output are left out. Without --jobs they are all kept.", dropped)})
		}
		tell(to)
	})
}

// Log implements target.Listener.
func (r *tape) Log(line target.Log) {
	r.change(func() {
		r.heldLogs++
		if r.heldLogs > maxHeldLogs {
			r.dropped++
		} else {
			r.hold(func(to *relay) { to.Log(line) })
		}
	})
}

// Emit implements target.Listener.
func (r *tape) Emit(text string) {
	r.change(func() { r.hold(func(to *relay) { to.Emit(text) }) })
}

// Saw implements target.StateListener.
func (r *tape) Saw(state target.State) {
	r.change(func() { r.hold(func(to *relay) { to.Saw(state) }) })
}

// play returns once the job has ended and all that it said has been told.
func (r *tape) play(to *relay) (target.Summary, error) {
	for {
		<-r.more
		r.mutex.Lock()
		held, ended := r.held, r.ended
		r.held, r.heldLogs = nil, 0
		r.mutex.Unlock()
		for _, tell := range held {
			tell(to)
		}
		if ended {
			return r.summary, r.err
		}
	}
}
