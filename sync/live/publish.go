package live

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/sync/live/syncwire"
)

func (w *window) publish(now view, ticket int) {
	info := w.session.Info()
	place := Place{StudioID: info.ID, Name: info.PlaceName, State: now.State, Reason: now.Reason, Warnings: now.warnings}
	w.asked = map[string]openQuestion{}
	for _, open := range now.questions {
		w.asked[open.ID] = open
		place.Questions = append(place.Questions, open.Question)
	}
	for _, open := range now.differences {
		w.asked[open.ID] = open.question
		place.Differences = append(place.Differences, open.Difference)
	}
	scripts := map[string][]Comparison{}
	for id, open := range w.asked {
		scripts[id] = open.scripts
	}
	w.service.mu.Lock()
	w.comparisons = scripts
	w.service.mu.Unlock()
	if status := w.widgetStatus(place); !reflect.DeepEqual(status, w.shown) {
		w.shown = status
		w.notify(syncwire.MethodStatus, status)
	}
	if ticket == w.served && now.standing == w.standing && reflect.DeepEqual(place, w.place) {
		return
	}
	w.service.update(func() {
		if now.standing != w.standing {
			w.service.wakeAll()
		}
		w.place, w.standing, w.served = place, now.standing, ticket
	})
}

// These are as many as the widget shows.
const (
	mostCardLines    = 200
	mostWarningLines = 20
)

func (w *window) widgetStatus(place Place) syncwire.Status {
	status := syncwire.Status{Project: w.service.key, Name: "rbxls", State: "waiting", Text: place.Reason}
	files := w.service.watcher.State()
	if files.Project != nil {
		status.Name = files.Project.Name
	}
	switch {
	case place.State == Failed || files.Err != nil:
		status.State = "error"
	case place.State == Synced && !slices.ContainsFunc(place.Questions, func(q Question) bool { return !q.Quiet }):
		status.State = "ok"
	}
	if status.State == "ok" && len(place.Warnings) > 0 {
		status.Text = "In sync, except:\n" + strings.Join(firstOf(place.Warnings, mostWarningLines), "\n")
	}
	if !w.lastSync.IsZero() {
		status.LastSync = w.lastSync.Unix()
	}
	for _, question := range place.Questions {
		card := syncwire.Card{ID: question.ID, Title: question.Title, Lines: firstOf(question.Lines, mostCardLines-1)}
		for _, choice := range question.Choices {
			card.Choices = append(card.Choices, choice.Label())
		}
		status.Cards = append(status.Cards, card)
	}
	return status
}
