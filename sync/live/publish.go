package live

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/sync/live/syncwire"
)

func (w *window) publish(now stepResult, requestID int) {
	info := w.session.Info()
	place := Place{StudioID: info.ID, Name: info.PlaceName, State: now.State, Reason: now.Reason, Warnings: now.warnings}
	questions := map[string]openQuestion{}
	for _, open := range now.questions {
		questions[open.ID] = open
		place.Questions = append(place.Questions, open.Question)
	}
	for _, open := range now.differences {
		questions[open.ID] = open.question
		place.Differences = append(place.Differences, open.Difference)
	}
	w.leader.mu.Lock()
	w.questions = questions
	w.leader.mu.Unlock()
	if status := w.widgetStatus(place); !reflect.DeepEqual(status, w.widget) {
		w.widget = status
		w.notify(syncwire.MethodStatus, status)
	}
	if requestID == w.doneRequestID && now.ownership == w.ownership && reflect.DeepEqual(place, w.place) {
		return
	}
	w.leader.update(func() {
		if now.ownership != w.ownership {
			w.leader.wakeAll()
		}
		w.place = place
		w.ownership = now.ownership
		w.doneRequestID = requestID
	})
}

// The widget shows no more lines than this.
const (
	maxCardLines    = 200
	maxWarningLines = 20
)

func (w *window) widgetStatus(place Place) syncwire.Status {
	status := syncwire.Status{Project: w.leader.key, Name: "rbxls", State: "waiting", Text: place.Reason}
	files := w.leader.watcher.State()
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
		status.Text = "In sync, except:\n" + strings.Join(truncate(place.Warnings, maxWarningLines), "\n")
	}
	if !w.lastSync.IsZero() {
		status.LastSync = w.lastSync.Unix()
	}
	for _, question := range place.Questions {
		card := syncwire.Card{ID: question.ID, Title: question.Title, Lines: truncate(question.Lines, maxCardLines-1)}
		for _, choice := range question.Choices {
			card.Choices = append(card.Choices, choice.Label())
		}
		status.Cards = append(status.Cards, card)
	}
	return status
}
