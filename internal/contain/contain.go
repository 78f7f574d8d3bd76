// Package contain keeps a panic, or work that will not stop, from ending more than one run.
package contain

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"time"
)

// stopTimeout is how long work gets to end by itself once its context is done.
const stopTimeout = 2 * time.Second

// PanicError is a panic that was recovered: a bug in rbxls, and not in the user's code.
type PanicError struct {
	value any
	stack []byte
}

func (e *PanicError) Error() string {
	details := "Please report it, with the output of the same command under RBXLS_DEBUG=1."
	if os.Getenv("RBXLS_DEBUG") != "" {
		details = string(e.stack)
	}
	return fmt.Sprintf("a fault in rbxls itself: %v\n  %s", e.value, details)
}

// Panic runs work, and returns a panic in it as a *PanicError.
func Panic(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{value, debug.Stack()}
		}
	}()
	return work()
}

// Run returns even when work panics or ignores the end of ctx, in which case it
// keeps running in the background. Once ctx is done, its cause replaces any error from work.
func Run(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- Panic(work) }()

	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(stopTimeout):
			err = ctx.Err()
		}
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
