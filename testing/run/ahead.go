package run

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/cond"
	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// maxHeldLogs bounds what a world may print while it waits for its turn to be reported.
// It cannot be made to wait instead, since its tests' deadlines would go on.
const maxHeldLogs = 200_000

// startAhead starts launches, Options.Jobs at a time, and records each one's output.
// Their output is then reported in order, from the buffers. stop ends them all.
func startAhead(ctx context.Context, launches []launch, options Options) (stop func()) {
	if !options.Target.Capabilities().Parallel || options.Jobs <= 1 || len(launches) <= 1 {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	waiting := make(chan launch, len(launches))
	for i := range launches {
		launches[i].buffer = &buffer{mutex: cond.New(nil)}
		waiting <- launches[i]
	}
	close(waiting)

	var workers sync.WaitGroup
	// More worlds than cores would only take turns, and use more memory.
	for range min(options.Jobs, len(launches), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for l := range waiting {
				l.buffer.record(func() (target.Summary, error) { return options.Target.Run(ctx, l.targetJob(options), l.buffer) })
			}
		})
	}
	return func() {
		cancel()
		workers.Wait()
	}
}

// buffer is a target.Listener whose lines can be passed on to another as they come.
type buffer struct {
	mutex             *cond.Mutex
	held              []func(*relay)
	heldLogs, dropped int
	ended             bool
	summary           target.Summary
	err               error
}

func (b *buffer) record(run func() (target.Summary, error)) {
	var summary target.Summary
	b.mutex.Update(func() { b.hold(func(*relay) {}) }) // for the time at which it began
	err := contain.Panic(func() (err error) {
		summary, err = run()
		return err
	})
	b.mutex.Update(func() {
		b.hold(func(*relay) {})
		b.ended = true
		b.summary = summary
		b.err = err
	})
}

func (b *buffer) hold(send func(*relay)) {
	at := time.Now()
	dropped := b.dropped
	b.dropped = 0
	b.held = append(b.held, func(to *relay) {
		to.At(at)
		if dropped > 0 {
			to.Log(target.Log{Level: event.LevelWarn, Side: event.Edit, Message: fmt.Sprintf("%d lines of output are left out. Without --jobs they are all kept.", dropped)})
		}
		send(to)
	})
}

// Log implements target.Listener.
func (b *buffer) Log(line target.Log) {
	b.mutex.Update(func() {
		b.heldLogs++
		if b.heldLogs > maxHeldLogs {
			b.dropped++
		} else {
			b.hold(func(to *relay) { to.Log(line) })
		}
	})
}

// Emit implements target.Listener.
func (b *buffer) Emit(text string) {
	b.mutex.Update(func() { b.hold(func(to *relay) { to.Emit(text) }) })
}

// Saw implements target.Listener.
func (b *buffer) Saw(state target.State) {
	b.mutex.Update(func() { b.hold(func(to *relay) { to.Saw(state) }) })
}

// At implements target.Listener. A parallel target is never late.
func (*buffer) At(time.Time) {}

// replay returns once the job has ended and all of its output has been passed on.
func (b *buffer) replay(to *relay) (target.Summary, error) {
	var held []func(*relay)
	ended := false
	take := func() bool {
		held = b.held
		ended = b.ended
		b.held = nil
		b.heldLogs = 0
		return len(held) > 0
	}
	for !ended && b.mutex.Await(context.Background(), take) {
		for _, send := range held {
			send(to)
		}
	}
	return b.summary, b.err
}
