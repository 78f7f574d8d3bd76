package mcp

import (
	"cmp"
	"context"
	"regexp"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/testing/event"
)

func init() { enum(event.LevelPrint, event.LevelInfo, event.LevelWarn, event.LevelError) }

type consoleArguments struct {
	where
	onServer
	Level   event.Level `json:"level,omitempty"`
	Pattern string      `json:"pattern,omitempty" jsonschema:"RE2, on the message."`
	Cursor  int64       `json:"cursor,omitempty"`
	Limit   *int        `json:"limit,omitempty"`
}

type consoleReply struct {
	from
	Lines   []logEvent `json:"lines"`
	Cursor  int64      `json:"cursor"`
	More    bool       `json:"more"`              // lines are already waiting after the cursor
	Dropped int        `json:"dropped,omitempty"` // lines lost to a flood
	Note    string     `json:"note,omitempty"`
}

func readConsole(ctx context.Context, c *call, in consoleArguments) (reply consoleReply, err error) {
	query := playtest.Query{Cursor: in.Cursor, Server: in.Server, EditorOnly: c.studio != ""}
	query.Limit, err = within("limit", in.Limit, 100, 1, maxPage)
	if err != nil {
		return reply, err
	}
	if in.Level != "" {
		query.Levels = []event.Level{in.Level}
	}
	query.Pattern, err = regexp.Compile(in.Pattern)
	if err != nil {
		return reply, mistake(`It is a regular expression, so put \ before punctuation that should match itself.`, "the pattern cannot be read: %v", err)
	}
	for id := c.studio; ; {
		page, err := c.playtests.Console(ctx, id, query)
		if err != nil {
			return reply, err
		}
		reply = consoleReply{fromSource(page.Source), []logEvent{}, page.Cursor, page.More, page.Dropped, page.Note}
		for _, line := range page.Lines {
			reply.Lines = append(reply.Lines, briefLog(line.Log))
		}
		// Only the console knows the cursor of a shorter page.
		query.Limit = fitting(reply.Lines, maxListBytes)
		if query.Limit == len(reply.Lines) {
			return reply, nil
		}
		id = cmp.Or(c.studio, page.ID)
		query.Instant = true
	}
}
