package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	maxWaitSeconds = 600
	aboutCode      = " A bare expression counts as returned."
	aboutWorld     = `
context world (a playtest in the simulator) runs scenario code with world in scope, to loop, wait, rejoin and inject faults in one call:
world:AddPlayer(name, {UserId}) gives player, client; :RemovePlayer(who); :Client(who); :Step(s); :SkipTime(s); :WaitUntil(fn, s); :SetPosition(who, v); :Chat(who, text); :Purchase(who, productId)
:WriteDataStore(store, key, value); :ReadDataStore(store, key); :FailDataStore({kind, key, times}); :SetNetworkLatency(s); world.Server.Require(path), .Find(path)
client.Eval(code); client.Bot:MoveTo(name), :Click(path), :Interact(name), :Press(key). "rbxls run --types" lists all.`
)

func (s *server) addCodeTools() {
	add(s, tool{"run_code", "Run Luau in edit", runsGame, "Runs Luau in edit, as Studio's command bar does. Its changes stay in the place, for later playtests. " +
		"To change scripts, edit their files." + aboutCode},
		func(ctx context.Context, c *call, in codeArguments) (codeReply, error) {
			return execute(ctx, c, executeArguments{playerCode: playerCode{codeArguments: in}, Context: codeContext(event.Edit)})
		})
	add(s, tool{"execute_luau", "Run Luau in any context", runsGame, "Runs Luau in edit, or on the playtest's server or a client, " +
		"where require gives the game's live modules and `player` is the player." + aboutCode + aboutWorld}, execute)
	add(s, tool{"bot_query_server", "Ask the server", runsGame, "Runs Luau on the playtest's server. `player` is the player, and require gives the game's live modules." + aboutCode},
		func(ctx context.Context, c *call, in playerCode) (codeReply, error) {
			return execute(ctx, c, executeArguments{playerCode: in, Context: codeContext(event.Server)})
		})
}

type codeContext event.Side

func init() {
	enum(event.Edit, event.Server, event.Client)
	enum[codeContext]("edit", "server", "client", "world")
}

type codeArguments struct {
	where
	Code    string   `json:"code"`
	Timeout *float64 `json:"timeout,omitempty" jsonschema:"Game seconds (30; for world, 600)."`
}

type who struct {
	Player string `json:"player,omitempty"`
}

type onServer struct {
	Server int `json:"server,omitempty"`
}

type playerCode struct {
	codeArguments
	who
	onServer
}

type executeArguments struct {
	playerCode
	Context codeContext `json:"context,omitempty" jsonschema:"(server in a playtest, else edit)"`
}

type codeReply struct {
	from
	Context   event.Side `json:"context"`
	Result    any        `json:"result"`
	Results   []any      `json:"results,omitempty"` // all of the values, when there were several
	Output    []string   `json:"output"`
	Caused    caused     `json:"caused,omitzero"`
	Truncated bool       `json:"truncated,omitempty"` // the result or the output was too long, and is cut
}

func execute(ctx context.Context, c *call, in executeArguments) (codeReply, error) {
	side := event.Side(in.Context)
	usual, most := 30.0, float64(maxWaitSeconds)
	if side == target.World {
		usual, most = maxWaitSeconds, maxPlaySeconds
	}
	timeout, err := within("timeout", in.Timeout, usual, 0.01, most)
	if err != nil {
		return codeReply{}, err
	}
	result, err := c.playtests.RunCode(ctx, c.studio, playtest.Eval{Code: in.Code, Side: side, Player: in.Player, Server: in.Server, Timeout: duration(timeout)})
	effects := causedBy(result.Effects)
	if err != nil {
		return codeReply{}, effects.explain(err)
	}

	reply := codeReply{from: fromResult(result.Result), Context: result.Side, Caused: effects}
	omitted := 0
	for _, line := range result.Output {
		if line.Level == event.LevelWarn {
			line.Message = "warning: " + line.Message
		}
		reply.Output = append(reply.Output, clip(line.Message, maxMessage))
	}
	reply.Output = keep(reply.Output, maxListBytes/2, &omitted)
	if result.Error != nil {
		return reply, effects.explain(codeError(*result.Error, reply.Output))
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
