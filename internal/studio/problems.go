package studio

import (
	"context"
	"iter"
	"slices"

	"github.com/rbxls/rbxls/internal/studio/wire"
)

// Reinstall is the fix for most problems with the plugin.
const Reinstall = "Run `rbxls plugin install`, then restart Studio."

var errOtherPlugin = &Error{Message: "the plugin in Studio comes from another version of rbxls", Fix: Reinstall}

func pluginRefused(reason wire.Reason) error {
	switch reason {
	case wire.MemberTooOld:
		return &Error{Message: "the plugin in Studio is too old for this rbxls", Fix: Reinstall}
	case wire.MemberTooNew:
		return &Error{
			Message: "the plugin in Studio is too new for the rbxls that is running",
			Fix:     "Update rbxls, and restart the editors and agents that run it.",
		}
	}
	return &Error{Message: "the plugin in Studio was installed with another secret", Fix: Reinstall}
}

type problem struct {
	err    error
	serial int
}

func (b *Bridge) report(err error) {
	b.mu.Update(func() { b.addProblem(err) })
}

// addProblem runs under the lock. A refused plugin keeps trying, and is reported once.
func (b *Bridge) addProblem(err error) {
	if !slices.ContainsFunc(b.problems, func(p *problem) bool { return p.err.Error() == err.Error() }) {
		b.serial++
		b.problems = append(b.problems, &problem{err, b.serial})
	}
}

// Problems yields the connection problems to show to the user: the current ones, then
// each new one, until ctx or the bridge ends.
func (b *Bridge) Problems(ctx context.Context) iter.Seq[error] {
	return func(yield func(error) bool) {
		for p := range watchList(ctx, b, &b.problems, func(p *problem) int { return p.serial }) {
			if !yield(p.err) {
				return
			}
		}
	}
}

// watchList yields the items in one of the bridge's lists, and then each item that is added.
func watchList[T any](ctx context.Context, b *Bridge, list *[]T, serial func(T) int) iter.Seq[T] {
	return func(yield func(T) bool) {
		var item T
		seen := 0
		advance := func() bool {
			i := slices.IndexFunc(*list, func(item T) bool { return serial(item) > seen })
			if i >= 0 {
				item = (*list)[i]
				seen = serial(item)
			}
			return i >= 0
		}
		for b.await(ctx, advance) && yield(item) {
		}
	}
}
