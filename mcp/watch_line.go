package mcp

import (
	"context"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

const maxExpressions = 20

type watchArguments struct {
	where
	File        string   `json:"file"`
	Line        int      `json:"line"`
	Expressions []string `json:"expressions"`
	Test        string   `json:"test,omitempty" jsonschema:"An id, a path or file:line."`
	Scenario    string   `json:"scenario,omitempty" jsonschema:"A name, instead of test."`
	Condition   string   `json:"condition,omitempty"`
	Cursor      int      `json:"cursor,omitempty"`
	Limit       *int     `json:"limit,omitempty"`
}

type watchReply struct {
	from
	Line    int          `json:"line"` // the one asked for, or the next with a statement
	Runs    int64        `json:"runs"` // how often it ran, whatever the condition
	Hits    []watchHit   `json:"hits"`
	Cursor  int          `json:"cursor"`
	More    bool         `json:"more"`
	Status  event.Status `json:"status"`
	Failure string       `json:"failure,omitempty"` // the first
}

type watchHit struct {
	Time   float64           `json:"time"`
	Side   string            `json:"side"`
	Values map[string]string `json:"values"`
}

func watchLine(ctx context.Context, c *call, in watchArguments) (reply watchReply, err error) {
	limit, err := within("limit", in.Limit, 50, 1, maxPage)
	switch {
	case err != nil:
		return reply, err
	case (in.Test == "") == (in.Scenario == ""):
		return reply, mistake("Give either test or scenario.", "it is not clear what to run")
	case len(in.Expressions) > maxExpressions:
		return reply, mistake("Give fewer.", "there are more than %d expressions", maxExpressions)
	}
	ws, err := workspace.Open(workspace.Options{Project: c.Project, PreferTests: in.Test != ""})
	if err != nil {
		return reply, err
	}
	request := workspace.ReplayRequest{Scenario: in.Scenario, Settings: c.Settings}
	if in.Test != "" {
		request.Tests = []string{in.Test}
	}
	watch := debugger.Watch{
		File: in.File, Breakpoint: debugger.Breakpoint{Line: in.Line, Condition: in.Condition},
		Expressions: in.Expressions, Skip: max(in.Cursor, 0), Limit: limit,
	}
	watched, line, err := ws.WatchLine(ctx, request, watch)
	if err != nil {
		return reply, err
	}

	reply = watchReply{from: fromSource(simulator), Line: line, Runs: watched.Runs}
	for _, hit := range watched.Hits {
		values := map[string]string{}
		for n, value := range hit.Values {
			values[in.Expressions[n]] = clip(value, maxMessage)
		}
		reply.Hits = append(reply.Hits, watchHit{toMilliseconds(hit.Time), hit.Side, values})
	}
	reply.Hits = keep(reply.Hits, maxListBytes, new(int))
	reply.Cursor = watch.Skip + len(reply.Hits)
	reply.More = watched.More || len(reply.Hits) < len(watched.Hits)
	for _, e := range watched.Events {
		if result, isCase := e.(event.Case); isCase && result.Error != nil && reply.Failure == "" {
			reply.Failure = errorText(*result.Error)
		} else if end, isEnd := e.(event.SuiteEnd); isEnd {
			reply.Status = end.Status
		}
	}
	return reply, nil
}
