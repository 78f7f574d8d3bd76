package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/rbxls/rbxls/internal/contain"
)

var errInterrupted = errors.New("interrupted")

// interruptible returns a context that is cancelled by Ctrl-C, by a request to stop, or when
// the terminal closes. A second signal ends the process.
func interruptible(parent context.Context) (ctx context.Context, stop func()) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it, to keep the command running
		signals = append(signals, syscall.SIGHUP)
	}
	signalled, stop := signal.NotifyContext(parent, signals...)
	ctx, cancel := context.WithCancelCause(parent)
	context.AfterFunc(signalled, func() {
		stop()
		cancel(errInterrupted)
	})
	return ctx, stop
}

// supervise runs work until Ctrl-C. It returns even when work panics or will not stop.
func supervise(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	return contain.Run(ctx, func() error { return work(ctx) })
}
