package live

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/studio"
)

// What the service does for the processes that share it, its own among them.

// studioPatience covers a plugin's wait between attempts to connect.
const studioPatience = 8 * time.Second

type answer struct {
	ID     string `json:"id"`
	Choice Choice `json:"choice"`
}

type guest struct {
	Wishes
	Process string `json:"process"`
}

type request struct {
	Invite  bool   `json:"invite"`
	Process string `json:"process"`
}

func (s *service) handlers() map[string]studio.Handler {
	return map[string]studio.Handler{
		methodJoin:    handler(s, s.join),
		methodFollow:  handler(s, s.follow),
		methodAnswer:  handler(s, s.answer),
		methodRequest: handler(s, s.request),
		methodCompare: handler(s, s.compare),
	}
}

func handler[P any](s *service, handle func(context.Context, P) (any, error)) studio.Handler {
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

// join holds a process's wishes for as long as its call lasts.
func (s *service) join(ctx context.Context, joined guest) (any, error) {
	s.update(func() {
		s.guests[&joined.Wishes] = struct{}{}
		if _, known := s.told[joined.Process]; !known {
			s.told[joined.Process] = s.version
			// A new `rbxls serve` asks again about what was cancelled.
			maps.DeleteFunc(s.verdicts, func(_ string, said verdict) bool { return joined.Pair && said == declined })
		}
		s.wakeAll()
	})
	defer s.update(func() {
		delete(s.guests, &joined.Wishes)
		s.wakeAll()
	})
	return nil, s.await(ctx, func() bool { return false })
}

func (s *service) follow(ctx context.Context, seen Cursor) (any, error) {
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

func (s *service) answer(_ context.Context, given answer) (any, error) {
	s.update(func() {
		for _, w := range s.windows {
			w.inbox.answers = append(w.inbox.answers, given)
		}
		s.wakeAll()
	})
	return nil, nil
}

func (s *service) request(ctx context.Context, asked request) (any, error) {
	var since int
	s.update(func() {
		var known bool
		since, known = s.told[asked.Process]
		if !known {
			since = s.version
		}
	})
	if files, err := s.watcher.CatchUp(ctx); err != nil {
		return nil, errEnded
	} else if files.Err != nil {
		return nil, files.Err
	}
	if asked.Invite {
		patience, cancel := context.WithTimeout(ctx, studioPatience)
		defer cancel()
		if _, err := s.bridge.Wait(patience, isEditing); err != nil {
			return nil, err
		}
	}

	// Every window must first know whether it is paired, or an invitation could go to the wrong one.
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
	var ticket int
	var windows []*window
	s.update(func() {
		ticket, windows = s.version, slices.Clone(s.windows)
		invite := asked.Invite && !slices.ContainsFunc(windows, func(w *window) bool { return w.standing == ours })
		for _, w := range windows {
			w.inbox.ticket, w.inbox.poll, w.inbox.retry = ticket, true, w.inbox.retry || asked.Invite
			if invite && s.verdicts[w.session.Info().ID] != accepted {
				s.verdicts[w.session.Info().ID] = invited
			}
		}
		s.wakeAll()
	})
	result := Result{Changes: []Change{}}
	err = s.await(ctx, func() bool {
		if slices.ContainsFunc(s.windows, func(w *window) bool { return slices.Contains(windows, w) && w.served < ticket }) {
			return false
		}
		for _, event := range s.eventsAfter(since) {
			result.Changes = append(result.Changes, event.Changes...)
		}
		result.Places = s.status().Places
		if asked.Process != "" {
			s.told[asked.Process] = s.version
		}
		return true
	})
	return result, err
}
