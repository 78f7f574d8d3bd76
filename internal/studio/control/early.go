package control

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// EarlyScriptsNote names the game's scripts that may have run on a job's server before the plugin
// disabled them. It is for a run that fails, and is empty if there are none. Studio does not say which really ran.
func EarlyScriptsNote(ctx context.Context, server Caller) string {
	const maxShown = 10
	var names []string
	if server(ctx, "job.earlyScripts", nil, &names) != nil || len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	if len(names) > maxShown {
		names = append(names[:maxShown], fmt.Sprintf("and %d more", len(names)-maxShown))
	}
	return "Studio may have run these scripts up to their first yield, before the rbxls plugin could stop them: " + strings.Join(names, ", ") +
		". Properties that they set stay set, which can fail a test only in Studio."
}
