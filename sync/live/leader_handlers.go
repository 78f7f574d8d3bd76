package live

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/studio"
)

// This file has the calls that the leader answers for its followers. Its own process is a follower too.

// connectTimeout is longer than the plugin's wait between attempts to connect.
const connectTimeout = 8 * time.Second

type answer struct {
	ID     string `json:"id"`
	Choice Choice `json:"choice"`
}

type follower struct {
	SharedOptions
	Process string `json:"process"`
}

type request struct {
	Pair    bool   `json:"invite"`
	Process string `json:"process"`
}

func (s *leader) handlers() map[string]studio.Handler {
	return map[string]studio.Handler{
		methodJoin:    handler(s, s.join),
		methodFollow:  handler(s, s.follow),
		methodAnswer:  handler(s, s.answer),
		methodRequest: handler(s, s.request),
		methodCompare: handler(s, s.compare),
	}
}

func handler[P any](s *leader, handle func(context.Context, P) (any, error)) studio.Handler {
	return func(ctx context.Context, request *studio.Request) (any, error) {
		var params P
		if err := request.Decode(&params); err != nil {
			return nil, err
		}
		select {
		case <-s.ready:
			return handle(ctx, params)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// join keeps a process's options turned on for as long as this call lasts.
func (s *leader) join(ctx context.Context, joined follower) (any, error) {
	s.update(func() {
		s.followers[&joined.SharedOptions] = struct{}{}
		if _, known := s.reported[joined.Process]; !known {
			s.reported[joined.Process] = s.version
			// A new `rbxls serve` asks again about what was cancelled.
			maps.DeleteFunc(s.pairChoices, func(_ string, choice pairChoice) bool { return joined.Pair && choice == declined })
		}
		s.wakeAll()
	})
	defer s.update(func() {
		delete(s.followers, &joined.SharedOptions)
		s.wakeAll()
	})
	return nil, s.await(ctx, func() bool { return false })
}

func (s *leader) follow(ctx context.Context, seen Cursor) (any, error) {
	var update Update
	err := s.await(ctx, func() bool {
		if seen.Process != s.bridge.ID() {
			seen = Cursor{}
		}
		if s.version == seen.Version {
			return false
		}
		update = Update{Status: s.status(), Events: s.eventsAfter(seen.Version), Cursor: Cursor{s.bridge.ID(), s.version}}
		return true
	})
	return update, err
}

func (s *leader) answer(_ context.Context, given answer) (any, error) {
	s.update(func() {
		for _, w := range s.windows {
			w.inbox.answers = append(w.inbox.answers, given)
		}
		s.wakeAll()
	})
	return nil, nil
}

func (s *leader) request(ctx context.Context, asked request) (any, error) {
	var since int
	s.update(func() {
		var known bool
		since, known = s.reported[asked.Process]
		if !known {
			since = s.version
		}
	})
	if files, err := s.watcher.CatchUp(ctx); err != nil {
		return nil, errEnded
	} else if files.Err != nil {
		return nil, files.Err
	}
	if asked.Pair {
		connecting, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		if _, err := s.bridge.Wait(connecting, isEditing); err != nil {
			return nil, err
		}
	}

	// Wait until every window knows whether it is paired, or the wrong one could be paired below.
	err := s.await(ctx, func() bool {
		return !slices.ContainsFunc(s.bridge.Sessions(), func(session *studio.Session) bool {
			return isEditing(session.Info()) && !slices.ContainsFunc(s.windows, func(w *window) bool {
				return w.session == session && w.place.State != ""
			})
		})
	})
	if err != nil {
		return nil, err
	}
	var requestID int
	var windows []*window
	s.update(func() {
		requestID = s.version
		windows = slices.Clone(s.windows)
		pair := asked.Pair && !slices.ContainsFunc(windows, func(w *window) bool { return w.ownership == ours })
		for _, w := range windows {
			w.inbox.requestID = requestID
			w.inbox.poll = true
			w.inbox.retry = w.inbox.retry || asked.Pair
			if pair && s.pairChoices[w.session.Info().ID] != accepted {
				s.pairChoices[w.session.Info().ID] = syncRequested
			}
		}
		s.wakeAll()
	})
	result := Result{Changes: []Change{}}
	err = s.await(ctx, func() bool {
		if slices.ContainsFunc(s.windows, func(w *window) bool { return slices.Contains(windows, w) && w.doneRequestID < requestID }) {
			return false
		}
		for _, event := range s.eventsAfter(since) {
			result.Changes = append(result.Changes, event.Changes...)
		}
		result.Places = s.status().Places
		if asked.Process != "" {
			s.reported[asked.Process] = s.version
		}
		return true
	})
	return result, err
}
