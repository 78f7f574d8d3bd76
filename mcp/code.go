package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	maxWaitSeconds = 600
	aboutCode      = " A bare expression counts as returned. Returns the value as JSON, and what the code printed."
)

func (s *server) addCodeTools() {
	add(s, tool{"run_code", "Run Luau in edit", runsGame, "Runs Luau in the edit context, as Studio's command bar does. In Studio its changes to the place stay; " +
		"the simulator gives each call a new copy of the project. To change scripts, edit their files instead." + aboutCode},
		func(ctx context.Context, c *call, in codeArguments) (codeReply, error) {
			return execute(ctx, c, executeArguments{playerCode: playerCode{codeArguments: in}, Context: event.Edit})
		})
	add(s, tool{"execute_luau", "Run Luau in any context", runsGame, "Runs Luau in edit, or on the server or a client of the running playtest, " +
		"where require gives the game's own live modules and `player` is the player." + aboutCode}, execute)
	add(s, tool{"bot_query_server", "Ask the server", runsGame, "Runs Luau on the playtest's server, to check what the bot's actions did. " +
		"`player` is the bot's player, and require gives the game's own live modules." + aboutCode},
		func(ctx context.Context, c *call, in playerCode) (codeReply, error) {
			return execute(ctx, c, executeArguments{playerCode: in, Context: event.Server})
		})
}

func init() { enum(event.Edit, event.Server, event.Client) }

type codeArguments struct {
	where
	Code    string   `json:"code"`
	Timeout *float64 `json:"timeout,omitempty" jsonschema:"Seconds of the game's time. Default: 30."`
}

type who struct {
	Player string `json:"player,omitempty" jsonschema:"The player's name. Default: the first."`
}

type playerCode struct {
	codeArguments
	who
}

type executeArguments struct {
	playerCode
	Context event.Side `json:"context,omitempty" jsonschema:"Default: server during a playtest, else edit."`
}

type codeReply struct {
	from
	Context   event.Side `json:"context"`
	Result    any        `json:"result"`
	Results   []any      `json:"results,omitempty" jsonschema:"all of the values, when there were several"`
	Output    []string   `json:"output"`
	Truncated bool       `json:"truncated,omitempty" jsonschema:"the result or the output was too long, and is cut"`
}

func execute(ctx context.Context, c *call, in executeArguments) (codeReply, error) {
	timeout, err := within("timeout", in.Timeout, 30, 0.01, maxWaitSeconds)
	if err != nil {
		return codeReply{}, err
	}
	result, err := c.playtests.RunCode(ctx, c.studio, playtest.Eval{Code: in.Code, Side: in.Context, Player: in.Player, Timeout: duration(timeout)})
	if err != nil {
		return codeReply{}, err
	}

	reply := codeReply{from: fromSource(result.Source), Context: result.Side}
	omitted := 0
	for _, line := range result.Output {
		if line.Level == event.LevelWarn {
			line.Message = "warning: " + line.Message
		}
		reply.Output = append(reply.Output, clip(line.Message, maxMessage))
	}
	reply.Output = keep(reply.Output, maxListBytes/2, &omitted)
	if result.Error != nil {
		return reply, codeError(*result.Error, reply.Output)
	}

	var cut bool
	if len(result.Values) > 0 {
		reply.Result, cut = briefValue(result.Values[0])
	}
	if len(result.Values) > 1 {
		for _, encoded := range keep(result.Values, maxListBytes, &omitted) {
			value, _ := briefValue(encoded)
			reply.Results = append(reply.Results, value)
		}
	}
	reply.Truncated = result.Truncated || cut || omitted > 0
	return reply, nil
}

func codeError(fault event.Error, output []string) error {
	if len(output) == 0 {
		return errors.New(errorText(fault))
	}
	return errors.New(errorText(fault) + "\nBefore that it printed:\n" + strings.Join(output, "\n"))
}

// briefValue gives the start of its JSON, as text, for a value that is too long.
func briefValue(encoded json.RawMessage) (value any, cut bool) {
	if len(encoded) > maxListBytes {
		return clip(string(encoded), maxListBytes), true
	}
	_ = json.Unmarshal(encoded, &value) // none at all is nil
	return value, false
}
