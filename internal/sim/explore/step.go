package explore

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// Step is one line of a scenario: a call of a tester, or of the world. The search
// and a finding's file both run its Code, so they cannot differ in what a step does.
type Step struct {
	Player string // empty for the world
	Call   string
	Args   []any
	// Part counts the scenario's calls of world:Explore, from 0.
	Part int
	// Seconds is how much of the game's time it took, when it was last played.
	Seconds float64
}

func worldStep(call string, args ...any) Step { return Step{Call: call, Args: args} }

// Wait returns a step that lets time pass.
func Wait(seconds float64) Step { return Step{Call: "Step", Args: []any{seconds}, Seconds: seconds} }

// Variable returns the name that a scenario gives a player's tester.
func Variable(player string) string {
	name := strings.ToLower(player)
	switch {
	case slices.Contains(names, player):
		return name
	case syntax.IsName(player):
		return "tester" + player
	}
	return "tester_" + hex.EncodeToString([]byte(player))
}

// Code returns the step as Luau. It needs the variables of Declarations.
func (s Step) Code() string {
	receiver := "world"
	if s.Player != "" {
		receiver = Variable(s.Player)
	}
	return receiver + ":" + s.Call + "(" + writer{player: s.Player}.list(s.Args) + ")"
}

// Declarations returns a line of Luau for each player that the steps name.
func Declarations(steps ...Step) (lines []string) {
	var declared []string
	declare := func(name string) {
		if name != "" && !slices.Contains(declared, name) {
			declared = append(declared, name)
			lines = append(lines, fmt.Sprintf("local %s = world:Tester(%s)", Variable(name), syntax.Quote(name)))
		}
	}
	for _, step := range steps {
		declare(step.Player)
		for _, arg := range step.Args {
			mapValues(arg, func(v any) any {
				someone, _ := v.(Someone)
				declare(someone.Name)
				return v
			})
		}
	}
	return lines
}

// Tampers reports whether only a changed client could do the step.
func (s Step) Tampers() bool { return s.Call == "Send" || s.Call == "Flood" || s.Call == "Teleport" }

// IsPlay reports whether the step is done inside the game, and is no coming, going, wait or fault.
func (s Step) IsPlay() bool {
	return s.Player != "" && !slices.Contains([]string{"Join", "Leave", "Rejoin", "ShutdownServer", "CrashServer"}, s.Call)
}

// Arg returns an argument, counting from 0, or nil.
func (s Step) Arg(n int) any {
	if n < len(s.Args) {
		return s.Args[n]
	}
	return nil
}

// With returns the step with other arguments.
func (s Step) With(args ...any) Step {
	for len(args) > 0 && args[len(args)-1] == nil {
		args = args[:len(args)-1]
	}
	s.Args = args
	return s
}

// sentences has the steps that one pattern can tell. {who} is the player, {0} the first argument as it is, {=0} as a value, and {0 as time} with its unit.
var sentences = map[string]string{
	"SkipTime":            "{0 as time} pass with no server running",
	"MendDataStore":       "The data store works again",
	"SetDataStoreLatency": "Data store calls now take {0 as time}",
	"SetNetworkLatency":   "Messages now take {0 as time} to arrive",
	"FailTeleport":        "The next teleport will fail",
	"Leave":               "{who} leaves",
	"Type":                "{who} types {=1} in {0}",
	"ClickAt":             "{who} clicks on {0} in the world",
	"Use":                 "{who} walks to {0} and uses it",
	"Touch":               "{who} walks onto {0}",
	"WalkTo":              "{who} walks to {0}",
	"Drive":               "{who} drives for {2 as time}, with throttle {0} and steering {1}",
	"Chat":                "{who} says {=0}",
	"Befriend":            "{who} and {0} become friends",
	"Buy":                 "{who} buys product {0}",
	"BuyPass":             "{who} buys game pass {0} on the website",
	"ResendReceipt":       "Roblox sends {who}'s last receipt again",
	"Reset":               "{who}'s character dies",
	"ShutdownServer":      "{who}'s server shuts down",
	"CrashServer":         "{who}'s server crashes",
	"Teleport":            "{who} cheats, and teleports to {0}",
}

// Sentence tells the step in plain words.
func (s Step) Sentence() string {
	w := writer{player: s.Player, inWords: true}
	fills := []string{"{who}", s.Player}
	for i, arg := range s.Args {
		plain, isText := arg.(string)
		if !isText {
			plain = w.text(arg)
		}
		fills = append(fills, fmt.Sprintf("{%d}", i), plain, fmt.Sprintf("{=%d}", i), w.text(arg))
		if seconds, isNumber := arg.(float64); isNumber {
			fills = append(fills, fmt.Sprintf("{%d as time}", i), timePhrase(seconds))
		}
	}
	return strings.NewReplacer(fills...).Replace(s.pattern()) + "."
}

func (s Step) pattern() string {
	// ifGiven returns a phrase about an argument that may be left out.
	ifGiven := func(n int, phrase string) string {
		if s.Arg(n) == nil {
			return ""
		}
		return phrase
	}
	switch s.Call {
	case "Step":
		if s.Arg(0) == 1.0 {
			return "1 second passes"
		}
		return "{0 as time} pass"
	case "Join":
		return "{who} joins" + joinPhrase(s.Arg(0))
	case "Rejoin":
		return "{who} leaves, and at once joins again" + joinPhrase(s.Arg(0))
	case "Click":
		return "{who} clicks {0}" + ifGiven(1, " {1} times")
	case "Press":
		return "{who} presses {0}" + ifGiven(1, " for {1 as time}")
	case "UseTool":
		return "{who} uses the tool {0}" + ifGiven(1, " on {1}")
	case "AnswerPrompt":
		if s.Arg(0) == true {
			return "{who} buys what the game offers"
		}
		return "{who} declines what the game offers"
	case "Send":
		return "{who} cheats, and calls {0} with " + argumentsPhrase(1, len(s.Args))
	case "Flood":
		return "{who} cheats, and calls {1} {0} times in one frame, with " + argumentsPhrase(2, len(s.Args))
	case "FailDataStore":
		return failurePhrase(s.Arg(0).(Table))
	}
	return sentences[s.Call]
}

func timePhrase(seconds float64) string {
	const hour = 3600
	switch {
	case seconds == 1:
		return "1 second"
	case seconds > 2*hour:
		return fmt.Sprintf("%.0f hours", seconds/hour)
	}
	return fmt.Sprint(seconds, " seconds")
}

func argumentsPhrase(from, to int) string {
	if from >= to {
		return "no arguments"
	}
	var fills []string
	for i := from; i < to; i++ {
		fills = append(fills, fmt.Sprintf("{=%d}", i))
	}
	return strings.Join(fills, ", ")
}

func joinPhrase(arg any) (phrase string) {
	given, _ := arg.(Table)
	if given.Get("OtherServer") == true {
		phrase += ", in another server"
	}
	if device, isSet := given.Get("Device").(string); isSet {
		phrase += ", on a " + strings.ToLower(device)
	}
	return phrase
}

func failurePhrase(fault Table) string {
	calls, isSet := fault.Get("kind").(string)
	if !isSet {
		calls = "data store"
	}
	phrase := "The next " + calls + " call will fail"
	if times, isSet := fault.Get("times").(float64); isSet {
		phrase = fmt.Sprintf("The next %v %s calls will fail", times, calls)
	}
	if fault.Get("applied") == true {
		phrase += ", after taking effect"
	}
	return phrase
}
