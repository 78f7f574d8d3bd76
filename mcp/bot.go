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
	add(s, tool{"bot_observe", "Look around", reads, "What the playtest's player sees. state: position, health, tools, nearby objects and the visible UI. " +
		"nearby, npcs and find (by a part of the name): objects, nearest first. inventory: the tools."}, observe)
	add(s, tool{"bot_move", "Walk somewhere", runsGame, "Walks the character to a named part or model, ending within 4 studs of it, or to a position, finding a way round obstacles. " +
		"Returns once it is there or cannot get there: check reached."}, move)
	add(s, tool{"bot_action", "Act as the player", runsGame, "equip (the tool in name), unequip, activate or deactivate the tool in hand, jump, " +
		"or interact with the nearest ProximityPrompt or ClickDetector (of the object in name), which must be in range. Returns the state after it."}, act)
	add(s, tool{"bot_command", "Give the bot any command", runsGame, `The bot can do only what a player could, but for fireRemote. By type, the commands and their args:
ui: clickButton {path}, readText {path}, fillTextBox {path, text}, getVisibleUI. A path is dotted, under PlayerGui, as in ShopUI.BuyButton.
input: pressKey {key, duration}, aim {name or position}, clickMouse {button}
move: moveTo {position}, moveToObject {name}, walkTo {position} (in a straight line), stop, jump
action: equipTool {name}, unequipTool, activateTool, deactivateTool, interact {name}, fireRemote {path, args}
observe: getState, getInventory, getNearbyObjects {radius}, getNearbyNPCs {radius}, findObjects {query}, findUI {path}`}, command)
	add(s, tool{"bot_wait_for", "Wait for a condition", runsGame, "Lets the playtest run until a Luau condition is true, or the time is up: check met. `player` is the bot's player, " +
		"a bare expression counts as returned, and one that raises is not yet met. Each one that is met becomes a check in save_scenario."}, waitFor)
}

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
	Equipped      any       `json:"equipped,omitzero" jsonschema:"the name of the tool in hand, or null"`
	NearbyObjects []object  `json:"nearbyObjects,omitzero"`
	VisibleUI     []element `json:"visibleUI,omitzero"`
	Objects       []object  `json:"objects,omitzero"`
}

type order struct {
	Type    family         `json:"type"`
	Command string         `json:"command"`
	Args    map[string]any `json:"args,omitempty"`
}

// bot gives the bot an order, and decodes the result.
func (c *call) bot(ctx context.Context, player string, o order, into any) (from, error) {
	result, err := c.playtests.Bot(ctx, c.studio, player, playtest.BotCommand{Type: string(o.Type), Command: o.Command, Args: o.Args})
	if err == nil {
		err = result.Decode(into)
	}
	return fromSource(result.Source), err
}

func (c *call) see(ctx context.Context, player string, o order) (seen sight, err error) {
	seen.from, err = c.bot(ctx, player, o, &seen)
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
	Type   observation `json:"type,omitempty" jsonschema:"Default: state."`
	Query  string      `json:"query,omitempty" jsonschema:"For find: a part of the name."`
	Radius *float64    `json:"radius,omitempty" jsonschema:"In studs. Default: 50, and for find any distance."`
}

func observe(ctx context.Context, c *call, in observeArguments) (sight, error) {
	commands := map[observation]string{"nearby": "getNearbyObjects", "npcs": "getNearbyNPCs", "inventory": "getInventory", "find": "findObjects"}
	return c.see(ctx, in.Player, order{"observe", cmp.Or(commands[in.Type], "getState"), forBot(in)})
}

type moveArguments struct {
	where
	who
	ObjectName string   `json:"objectName,omitempty" jsonschema:"A name or a dotted path. The nearest match is taken."`
	Position   *point   `json:"position,omitempty"`
	Timeout    *float64 `json:"timeout,omitempty" jsonschema:"Seconds, up to 300. Default: 30, or more for a long way."`
}

type trip struct {
	from
	Reached    bool    `json:"reached"`
	Position   point   `json:"position"`
	PathLength float64 `json:"pathLength"`
	Reason     string  `json:"reason,omitempty"`
}

func move(ctx context.Context, c *call, in moveArguments) (reply trip, err error) {
	if (in.ObjectName == "") == (in.Position == nil) {
		return reply, mistake("Give either objectName or position.", "the bot needs one place to go")
	}
	o := order{"move", "moveTo", forBot(in)}
	if in.ObjectName != "" {
		o.Command = "moveToObject"
	}
	reply.from, err = c.bot(ctx, in.Player, o, &reply)
	return reply, err
}

type actionArguments struct {
	where
	who
	Action action `json:"action"`
	Name   string `json:"name,omitempty" jsonschema:"The tool to equip, or the object to interact with. Default: the first tool, or the nearest object."`
}

func act(ctx context.Context, c *call, in actionArguments) (sight, error) {
	o := order{"action", string(in.Action), forBot(in)}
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
	source, err := c.bot(ctx, in.Player, in.order, &reply)
	if err != nil {
		return nil, err
	}
	maps.Copy(reply, given(source))
	return reply, nil
}
