package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"strings"

	"github.com/rbxls/rbxls/internal/playtest"
)

func (s *server) addBotTools() {
	add(s, tool{"bot_observe", "Look around", reads, "What the player sees. state: position, health, inventory, nearbyObjects, and visibleUI (topmost first; omittedUI counts the rest). " +
		"nearby, npcs, find: objects, nearest first."}, observe)
	add(s, tool{"bot_move", "Walk somewhere", runsGame, "Walks and jumps to within 4 studs of a part or model, or to a position. Check reached. " +
		"If not, it went as near as it could, and cause (noWay, searchLimit, moved, stuck, seated, died, left, timeout) and reason say why."}, move)
	add(s, tool{"bot_action", "Act as the player", runsGame, "Uses a tool, jumps, or interacts with a ProximityPrompt or ClickDetector in range. Returns the new state."}, act)
	add(s, tool{"bot_command", "Command the bot", runsGame, `What the other bot_ tools lack. Commands {args} by type:
ui: clickButton {path}, readText {path}, fillTextBox {path, text}, getVisibleUI {filter}. A path is under PlayerGui (ShopUI.Buy), or an element's text.
input: pressKey {key, duration}, aim {name or position}, clickMouse {button}; on a touch screen tap {target}, pinch {target, scale}; drag {from, to}
move: walkTo {position} (straight), stop, drive {throttle, steer, duration}
action: fireRemote {path, args} (args may hold {type:"Instance",path}, {type:"Vector3",x,y,z}, {type:"number",text:"nan"})
observe: findUI {path}
The reply's caused has the errors, remotes and changes meanwhile.`}, command)
	add(s, tool{"bot_wait_for", "Wait for a condition", runsGame, "Runs the playtest until a Luau expression is true or time is up: check met. `player` is the player. One that raises is not yet met. " +
		"Met or not, it becomes a check in save_scenario."}, waitFor)
}

const (
	leftReply = `{"cause": "left", "reason": "The player left the game during the call: it was kicked or teleported. See caused, and the state of playtest."}`
	// maxClickBytes bounds the reply to the call that agents make most often.
	maxClickBytes = 2900
)

type (
	observation string
	action      string
	family      string
)

func init() {
	enum[observation]("state", "nearby", "npcs", "inventory", "find")
	enum[action]("equip", "unequip", "activate", "deactivate", "interact", "jump")
	enum[family]("ui", "input", "move", "action", "observe")
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

type object struct {
	Name      string   `json:"name"`
	ClassName string   `json:"className"`
	Distance  float64  `json:"distance"`
	Position  point    `json:"position"`
	Path      string   `json:"path"`
	Health    *float64 `json:"health,omitempty"`
}

type element struct {
	Name      string  `json:"name"`
	ClassName string  `json:"className"`
	Path      string  `json:"path"`
	Text      *string `json:"text,omitempty"`
}

// sight has the fields of the observation that was asked for.
type sight struct {
	from
	Position      *point    `json:"position,omitempty"`
	Health        *float64  `json:"health,omitempty"`
	MaxHealth     *float64  `json:"maxHealth,omitempty"`
	Inventory     []string  `json:"inventory,omitzero"`
	Equipped      any       `json:"equipped,omitzero"` // the name of the tool in hand, or null
	NearbyObjects []object  `json:"nearbyObjects,omitzero"`
	VisibleUI     []element `json:"visibleUI,omitzero"`
	OmittedUI     int       `json:"omittedUI,omitempty"`
	Objects       []object  `json:"objects,omitzero"`
	Cause         string    `json:"cause,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	Caused        caused    `json:"caused,omitzero"`
}

type order struct {
	Type    family         `json:"type"`
	Command string         `json:"command"`
	Args    map[string]any `json:"args,omitempty"`
}

// bot gives the bot an order, and decodes the result.
func (c *call) bot(ctx context.Context, player string, o order, into any) (from, caused, error) {
	command := playtest.BotCommand{Type: string(o.Type), Command: o.Command, Args: o.Args}
	done, err := c.playtests.Bot(ctx, c.studio, player, command)
	if done.Left {
		err = json.Unmarshal([]byte(leftReply), into)
	} else if err == nil {
		err = done.Decode(into)
	}
	if command.OnlyLooks() {
		return fromResult(done.Result), caused{}, err
	}
	effects := causedBy(done.Effects)
	return fromResult(done.Result), effects, effects.explain(err)
}

func (c *call) see(ctx context.Context, player string, o order) (seen sight, err error) {
	seen.from, seen.Caused, err = c.bot(ctx, player, o, &seen)
	if seen.Position != nil && seen.Equipped == nil {
		seen.Equipped = json.RawMessage("null")
	}
	return seen, err
}

// given returns the arguments that are set, as JSON would decode them.
func given(args any) (decoded map[string]any) {
	encoded, _ := json.Marshal(args) // they came as JSON
	_ = json.Unmarshal(encoded, &decoded)
	return decoded
}

// forBot is given, less the arguments that choose the player and the command.
func forBot(args any) map[string]any {
	decoded := given(args)
	for _, name := range [...]string{"studioId", "player", "type", "action"} {
		delete(decoded, name)
	}
	return decoded
}

type observeArguments struct {
	where
	who
	Type   observation `json:"type,omitempty" jsonschema:"(state)"`
	Query  string      `json:"query,omitempty" jsonschema:"For find: part of a name."`
	Radius *float64    `json:"radius,omitempty" jsonschema:"Studs (50; for find, any)."`
	Filter string      `json:"filter,omitempty" jsonschema:"For state: only UI with this in its path or text."`
}

func observe(ctx context.Context, c *call, in observeArguments) (sight, error) {
	commands := map[observation]string{"nearby": "getNearbyObjects", "npcs": "getNearbyNPCs", "inventory": "getInventory", "find": "findObjects"}
	return c.see(ctx, in.Player, order{"observe", cmp.Or(commands[in.Type], "getState"), forBot(in)})
}

type moveArguments struct {
	where
	who
	ObjectName string   `json:"objectName,omitempty" jsonschema:"A name or dotted path."`
	Position   *point   `json:"position,omitempty"`
	Timeout    *float64 `json:"timeout,omitempty" jsonschema:"Seconds, up to 300."`
}

type trip struct {
	from
	Reached    bool     `json:"reached"`
	Position   *point   `json:"position,omitempty"`
	PathLength *float64 `json:"pathLength,omitempty"`
	Cause      string   `json:"cause,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Caused     caused   `json:"caused,omitzero"`
}

func move(ctx context.Context, c *call, in moveArguments) (reply trip, err error) {
	if (in.ObjectName == "") == (in.Position == nil) {
		return reply, mistake("Give either objectName or position.", "the bot needs one place to go")
	}
	o := order{"move", "moveTo", forBot(in)}
	if in.ObjectName != "" {
		o.Command = "moveToObject"
	}
	reply.from, reply.Caused, err = c.bot(ctx, in.Player, o, &reply)
	return reply, err
}

type actionArguments struct {
	where
	who
	Action action `json:"action"`
	Name   string `json:"name,omitempty" jsonschema:"The tool or object (the first or nearest)."`
}

func act(ctx context.Context, c *call, in actionArguments) (sight, error) {
	o := order{"action", string(in.Action), forBot(in)}
	if in.Action != "equip" && in.Action != "interact" {
		o.Args = nil // an agent may well name the tool in hand
	}
	if strings.HasSuffix(o.Command, "equip") || strings.HasSuffix(o.Command, "activate") {
		o.Command += "Tool"
	}
	return c.see(ctx, in.Player, o)
}

type commandArguments struct {
	where
	who
	order
}

func command(ctx context.Context, c *call, in commandArguments) (reply map[string]any, err error) {
	source, effects, err := c.bot(ctx, in.Player, in.order, &reply)
	if err != nil {
		return nil, err
	}
	maps.Copy(reply, given(struct {
		from
		Caused caused `json:"caused,omitzero"`
	}{source, effects}))
	if in.Command == "clickButton" {
		shortenUI(reply)
	}
	return reply, nil
}

// shortenUI keeps as many of the topmost elements as leave a reply within maxClickBytes.
func shortenUI(reply map[string]any) {
	elements, isListed := reply["visibleUI"].([]any)
	if !isListed {
		return
	}
	before, _ := reply["omittedUI"].(float64)
	omitted := int(before)
	delete(reply, "visibleUI")
	rest, _ := json.Marshal(reply) // it came as JSON
	reply["visibleUI"] = keep(elements, maxClickBytes-len(rest), &omitted)
	if omitted > 0 {
		reply["omittedUI"] = omitted
	}
}
