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
	Condition    string   `json:"condition"`
	Timeout      *float64 `json:"timeout,omitempty" jsonschema:"Seconds of the game's time. Default: 30."`
	PollInterval *float64 `json:"poll_interval,omitempty" jsonschema:"Milliseconds between tries. Default: 100."`
	Context      liveSide `json:"context,omitempty" jsonschema:"Default: server."`
}

type waitReply struct {
	from
	Met     bool    `json:"met"`
	Elapsed float64 `json:"elapsed" jsonschema:"seconds"`
	Result  any     `json:"result" jsonschema:"what the condition last gave"`
	Error   string  `json:"error,omitempty" jsonschema:"what it last raised"`
}

func waitFor(ctx context.Context, c *call, in waitArguments) (reply waitReply, err error) {
	timeout, err := within("timeout", in.Timeout, 30, 0, maxWaitSeconds)
	poll, pollErr := within("poll_interval", in.PollInterval, 100, 0, maxWaitSeconds*1000)
	err = cmp.Or(err, pollErr)
	if err != nil {
		return reply, err
	}
	condition := playtest.Eval{Code: in.Condition, Side: event.Side(cmp.Or(in.Context, "server")), Player: in.Player}
	result, err := c.playtests.WaitFor(ctx, c.studio, condition, timeout, poll/1000)
	reply.from = fromSource(result.Source)
	switch {
	case err != nil:
		return reply, err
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
