package mcp

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/testing/event"
)

type liveSide string

func init() { enum[liveSide]("server", "client") }

type waitArguments struct {
	where
	who
	onServer
	Condition    string   `json:"condition"`
	Timeout      *float64 `json:"timeout,omitempty" jsonschema:"Game seconds (30)."`
	PollInterval *float64 `json:"poll_interval,omitempty" jsonschema:"Milliseconds (100)."`
	Context      liveSide `json:"context,omitempty" jsonschema:"(server)"`
}

type waitReply struct {
	from
	Met     bool    `json:"met"`
	Elapsed float64 `json:"elapsed"`         // seconds
	Result  any     `json:"result"`          // what the condition last gave
	Error   string  `json:"error,omitempty"` // what it last raised
	Caused  caused  `json:"caused,omitzero"`
}

func waitFor(ctx context.Context, c *call, in waitArguments) (reply waitReply, err error) {
	timeout, err := within("timeout", in.Timeout, 30, 0, maxWaitSeconds)
	poll, pollErr := within("poll_interval", in.PollInterval, 100, 0, maxWaitSeconds*1000)
	err = cmp.Or(err, pollErr)
	if err != nil {
		return reply, err
	}
	condition := playtest.Eval{Code: in.Condition, Side: event.Side(cmp.Or(in.Context, "server")), Player: in.Player, Server: in.Server}
	result, err := c.playtests.WaitFor(ctx, c.studio, condition, timeout, poll/1000)
	reply.from = fromResult(result.Result)
	reply.Caused = causedBy(result.Effects)
	switch {
	case err != nil:
		return reply, reply.Caused.explain(err)
	case result.TimedOut:
		reply.Elapsed = result.Elapsed.Seconds()
		reply.Error = "The condition did not return. " + errorText(*result.Error)
		return reply, nil
	case result.Error != nil:
		return reply, codeError(*result.Error, nil)
	}
	err = result.Decode(&reply)
	encoded, _ := json.Marshal(reply.Result) // it came as JSON
	reply.Result, _ = briefValue(encoded)
	reply.Error = clip(reply.Error, maxMessage)
	return reply, err
}
