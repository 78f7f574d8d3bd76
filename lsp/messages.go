package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/event"
)

// logGameLine is for clients that get no events.
func (c *client) logGameLine(ctx context.Context, line event.Log) {
	if c.can.showRuns {
		return
	}
	kind := protocol.MessageTypeLog
	text := line.Message
	switch line.Level {
	case event.LevelError:
		kind = protocol.MessageTypeError
	case event.LevelWarn:
		kind = protocol.MessageTypeWarning
	}
	if line.Side != event.Edit {
		text = "[" + results.SideName(line.Side, line.Player, line.OnServer) + "] " + text
	}
	if line.File != "" && line.Line != 0 {
		text = fmt.Sprintf("%s:%d: %s", filepath.FromSlash(line.File), line.Line, text)
	}
	c.log(ctx, kind, text)
}

// summarize joins the parts that are not empty to what the run's last event adds.
func summarize(end event.SuiteEnd, err error, first string, more ...string) (protocol.MessageType, string) {
	if err != nil {
		return protocol.MessageTypeError, explain(err)
	}
	more = append(more, end.Reason)
	if len(end.NotSimulated) > 0 {
		more = append(more, "not simulated: "+strings.Join(end.NotSimulated, ", "))
	}
	for _, part := range more {
		if part != "" {
			first += "; " + part
		}
	}
	if end.Status != event.Pass {
		return protocol.MessageTypeWarning, first
	}
	return protocol.MessageTypeInfo, first
}

// testsHeadline leads with the verdict when the counts alone would read as a pass.
func testsHeadline(end event.SuiteEnd) string {
	if end.Status != event.Pass && end.Failed+end.Unsupported == 0 {
		return "The run failed, though no test did"
	}
	return counts(end)
}

func counts(end event.SuiteEnd) string {
	text := fmt.Sprintf("%d passed, %d failed", end.Passed, end.Failed)
	if end.Unsupported > 0 {
		text += fmt.Sprintf(", %d unsupported", end.Unsupported)
	}
	if end.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", end.Skipped)
	}
	return text
}
