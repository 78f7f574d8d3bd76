package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/sync/live"
)

// The states of a project's sync, as the status gives them.
const (
	inSync       = "synced"
	partlyInSync = "partly"
	syncing      = "syncing"
	outOfSync    = "behind"
	syncFailed   = "failed"
)

// syncStates are in order, from the one that needs the least attention. "" is for no paired place.
var syncStates = []string{"", inSync, partlyInSync, syncing, outOfSync, syncFailed}

type syncStatus struct {
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`
}

func (s syncStatus) orWorse(other syncStatus) syncStatus {
	if slices.Index(syncStates, other.State) > slices.Index(syncStates, s.State) {
		return other
	}
	return s
}

func syncStatusOf(project *live.Status) (worst syncStatus) {
	for _, place := range project.Places {
		now := syncStatus{outOfSync, place.Reason}
		switch {
		case place.State == live.Unpaired:
			continue
		case place.State == live.Failed:
			now.State = syncFailed
		case project.Broken != nil:
			now.Reason = project.Broken.Error()
		case place.State == live.Starting:
			now.State = syncing
		case len(place.Questions) > 0:
			now.Reason = place.Questions[0].Title
		case len(place.Warnings) > 0:
			now = syncStatus{partlyInSync, strings.Join(place.Warnings, "\n")}
		case place.State == live.Synced:
			now.State = inSync
		}
		if now.Reason != "" {
			now.Reason = printable(fmt.Sprintf("%s: %s", place.Name, reword(now.Reason)))
		}
		worst = worst.orWorse(now)
	}
	return worst
}
