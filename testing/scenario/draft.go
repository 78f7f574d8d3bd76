package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/target"
)

// MaxSteps is the most that a Draft holds.
const MaxSteps = 1000

// shortestPause is in seconds. Every step is followed by a shorter one anyway.
const shortestPause = 0.1

// Draft is a playtest's steps so far, on their way to being a scenario.
type Draft struct {
	Steps, Checks int
	// FailedChecks counts those of the checks that did not hold in the playtest.
	FailedChecks int

	body    strings.Builder
	numbers map[string]int // of the players who have joined, which name their variables
	servers map[string]int // the number of the server that each is on
	// bound has the players whose variables are still the Player and the client that are in the game.
	bound map[string]bool
	// taken has those that the game itself has kicked or teleported.
	taken   map[string]bool
	present []string
	clock   float64
}

// Step is when something was done, and for whom.
type Step struct {
	Players  []string // all that were in the game
	Player   string   // empty for the first
	OnClient bool
	// Server is the number of the one that it was done on, among Servers. Both are empty while the game has had only one.
	Server  int
	Servers []target.ServerState
	Device  string // of the players; empty for a desktop
	// Began and Ended are in seconds of the game's time.
	Began, Ended float64
}

func (d *Draft) linef(format string, args ...any) { fmt.Fprintf(&d.body, "\t"+format+"\n", args...) }

// begin brings the players and the clock up to a step. It returns the variables of its player, or false when the draft is full.
func (d *Draft) begin(step Step) (player, client string, ok bool) {
	d.Steps++
	if d.Steps > MaxSteps {
		return "", "", false
	}
	if d.numbers == nil {
		d.numbers = map[string]int{}
		d.bound = map[string]bool{}
		d.taken = map[string]bool{}
	}
	for _, name := range d.present {
		if !slices.Contains(step.Players, name) && !d.taken[name] {
			d.linef("world:RemovePlayer(player%d)", d.bind(name))
		}
	}
	for _, name := range step.Players {
		if !slices.Contains(d.present, name) && !d.taken[name] {
			arguments := syntax.Quote(name)
			if step.Device != "" {
				arguments += ", { Device = " + syntax.Quote(step.Device) + " }"
			}
			d.linef("%s = world:AddPlayer(%s)", d.variablesFor(name), arguments)
		}
	}
	d.present = step.Players
	if pause := step.Began - d.clock; pause >= shortestPause {
		d.linef("world:Step(%s)", literal(math.Round(pause*10)/10))
	}
	d.clock = max(d.clock, step.Ended)
	d.follow(step)

	if len(step.Players) == 0 {
		return "nil", "nil", true
	}
	number := d.bind(cmp.Or(step.Player, step.Players[0]))
	return fmt.Sprint("player", number), fmt.Sprint("client", number), true
}

// variablesFor returns the left side of the statement that gives a player its variables.
func (d *Draft) variablesFor(name string) string {
	declaration := ""
	if d.numbers[name] == 0 {
		declaration = "local "
		d.numbers[name] = len(d.numbers) + 1
	}
	d.bound[name] = true
	return fmt.Sprintf("%splayer%d, client%[2]d", declaration, d.numbers[name])
}

// shorthands are the commands that client.Bot has a call for, with the arguments that each parameter takes.
var shorthands = map[string]struct {
	call       string
	parameters [][]string
}{
	"moveTo":         {"MoveTo", [][]string{{"position"}, {"timeout"}}},
	"moveToObject":   {"MoveTo", [][]string{{"name", "objectName"}, {"timeout"}}},
	"equipTool":      {"Equip", [][]string{{"name", "toolName"}}},
	"unequipTool":    {"Unequip", nil},
	"activateTool":   {"Activate", nil},
	"deactivateTool": {"Deactivate", nil},
	"interact":       {"Interact", [][]string{{"name", "objectName"}}},
	"jump":           {"Jump", nil},
	"clickButton":    {"Click", [][]string{{"path", "buttonPath"}}},
	"pressKey":       {"Press", [][]string{{"key"}, {"duration"}}},
	"aim":            {"Aim", [][]string{{"position", "name", "objectName"}}},
}

// Command adds a command that the bot carried out. Arrived is set when it was a move that reached its goal.
func (d *Draft) Command(step Step, family, command string, args map[string]any, arrived bool) {
	_, client, ok := d.begin(step)
	if !ok {
		return
	}
	call := client + ".Bot:" + botCall(family, command, args)
	if arrived {
		d.Checks++
		call = fmt.Sprintf(`assert(%s.reached, "the bot should get there")`, call)
	}
	d.linef("%s", call)
}

// Taken notes that the game took a step's player away during it, as it will again in the scenario.
func (d *Draft) Taken(step Step) {
	if d.taken != nil && len(step.Players) > 0 {
		d.taken[cmp.Or(step.Player, step.Players[0])] = true
	}
}

func botCall(family, command string, args map[string]any) string {
	short, known := shorthands[command]
	if !known {
		return fmt.Sprintf("Command(%s, %s, %s)", syntax.Quote(family), syntax.Quote(command), literal(args))
	}
	var given []string
	for _, names := range short.parameters {
		if at := slices.IndexFunc(names, func(name string) bool { return args[name] != nil }); at >= 0 {
			given = append(given, argument(names[at], args[names[at]]))
		}
	}
	return short.call + "(" + strings.Join(given, ", ") + ")"
}

func argument(name string, v any) string {
	axes, _ := v.([]any)
	if point, ok := v.(map[string]any); ok {
		for _, axis := range slices.Sorted(maps.Keys(point)) {
			axes = append(axes, point[axis])
		}
	}
	if name != "position" || len(axes) != 3 {
		return literal(v)
	}
	return fmt.Sprintf("Vector3.new(%s, %s, %s)", literal(axes[0]), literal(axes[1]), literal(axes[2]))
}

var (
	usesPlayer = regexp.MustCompile(`\bplayer\b`)
	returns    = regexp.MustCompile(`\breturn\b`)
)

// Wait adds a condition, met or not. Like all code here, it is a function's body that parses by itself.
func (d *Draft) Wait(step Step, body string, timeout float64) {
	player, client, ok := d.begin(step)
	if !ok {
		return
	}
	d.Checks++
	body = onItsServer(step, body)
	d.linef("world:Eventually(function()")
	if step.OnClient {
		d.linef("\treturn %s.Eval(%s)", client, longString(body))
	} else {
		d.serverCode(player, body)
	}
	d.linef("end, %s)", literal(timeout))
}

// Code adds code that ran to its end, or to a check that failed. What it returns is logged.
func (d *Draft) Code(step Step, body string) {
	player, client, ok := d.begin(step)
	body = onItsServer(step, body)
	switch {
	case !ok:
	case step.OnClient && returns.MatchString(body):
		d.linef("world.Log(%s.Eval(%s))", client, longString(body))
	case step.OnClient:
		d.linef("%s.Eval(%s)", client, longString(body))
	default:
		d.block(player, body)
	}
}

func (d *Draft) block(player, body string) {
	if returns.MatchString(body) {
		d.linef("world.Log((function()")
		d.serverCode(player, body)
		d.linef("end)())")
	} else {
		d.linef("do")
		d.serverCode(player, body)
		d.linef("end")
	}
}

func (d *Draft) serverCode(player, body string) {
	if usesPlayer.MatchString(body) {
		end := ""
		if strings.HasPrefix(strings.TrimSpace(body), "(") {
			end = ";"
		}
		d.linef("\tlocal player = %s%s", player, end)
	}
	d.body.WriteString(indent(body, "\t\t") + "\n")
}

// Source returns the file, under a summary.
func (d *Draft) Source(summary string) string {
	return "-- " + strings.Join(strings.Fields(summary), " ") + "\nreturn function(world)\n\tworld:Boot()\n" + d.body.String() + "end\n"
}
