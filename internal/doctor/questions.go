package doctor

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

//go:embed Probes.luau
var probes string

const probeTimeout = time.Minute

// question is something about Studio that Roblox does not document.
type question struct {
	name string
	mode target.Mode
	ask  asker
	// assumed is the headless Studio's answer, and so what rbxls is tested against.
	assumed string
}

// Those of one mode stand together, to share a playtest. The first gets the user's permission
// for screenshots, which a client cannot ask for. The last uses up a minute's requests.
var questions = []question{
	{"Which way of taking a screenshot works in edit mode?", target.ModeEdit, takeScreenshot, "StudioCaptureService"},
	{"Which DataModels of solo Play does PluginConnectionService reach?", target.ModePlay, probing(event.Edit, "connections"), "2 connections"},
	{"May a local plugin add a script to a playtest?", target.ModePlay, probing(event.Server, "script"), "yes"},
	{"What does ScriptContext.Error give?", target.ModePlay, probing(event.Server, "scriptError"), `message: code:N: raised on purpose by rbxls doctor
script: Script
stack:
code, line N - function inner
code, line N - function outer
(end)`},
	{"What stack has an error on a thread that runs only an engine function?", target.ModePlay, probing(event.Server, "engineError"), "of error: (end); of an Instance's method: [C] (end)"},
	{"How does LogService report an uncaught error?", target.ModePlay, probing(event.Server, "loggedError"), `MessageError: code:N: raised on purpose by rbxls doctor
MessageInfo: Stack Begin
MessageInfo: Script 'code', Line N - function inner
MessageInfo: Script 'code', Line N - function outer
MessageInfo: Stack End`},
	{"What is a script's chunk name in PlayerGui, the Backpack and the character?", target.ModePlay, probing(event.Client, "chunks"), `Players.PLAYER.PlayerGui.Probe
Players.PLAYER.Backpack.Probe
Workspace.PLAYER.Probe`},
	{"Whose lines does each log of solo Play hear?", target.ModePlay, whoRepeats, "edit: client, edit, server\nserver: client, edit, server\nclient: client, edit, server"},
	{"Does GetLogHistory have a test server's earlier lines?", target.ModePlay, probing(event.Server, "history"), "yes"},
	{"Do handlers run as early in edit as on the server?", target.ModePlay, signalModes, "yes"},
	{"Does a client have a new character's parts at CharacterAdded?", target.ModePlay, inTurn(probing(event.Client, "watchSpawn"), probing(event.Server, "respawn"), probing(event.Client, "spawned")), "no"},
	{"Which ways of jumping work for a client's script?", target.ModePlay, probing(event.Client, "jump"), "Jump = true, once: no; ChangeState: yes"},
	{"With streaming on, does a client get a part that is 30,000 studs away?", target.ModePlay, whatStreams, "no"},
	{"Which way of taking a screenshot works during play?", target.ModePlay, takeScreenshot, "StudioCaptureService"},
	{"Which DataModels of a test with 2 players does PluginConnectionService reach?", target.ModeMultiplayer, probing(event.Edit, "connections"), "3 connections"},
	{"Which starts first on a test's server, a game's script or the plugin?", target.ModeEdit, whichStartsFirst, "the script"},
	{"What does Undo take back of a recording with UpdateSourceAsync?", target.ModeEdit, changing("undo"), "the text stays, a service's attribute is undone, and OnUndo fires"},
	{"Does UpdateSourceAsync change Source, or only a draft?", target.ModeEdit, changing("drafts"), "with no tab: yes; with its tab open: yes"},
	{"Does a part stay put when its weld is off while the other is moved?", target.ModeEdit, changing("weld"), "yes"},
	{"Can an iterator yield?", target.ModeEdit, probing(event.Edit, "iterator"), "yes"},
	{"How does JSONEncode write NaN and the infinities?", target.ModeEdit, probing(event.Edit, "jsonNumbers"), "[nan]  [inf]  [-inf]"},
	{"How does JSONEncode write sparse arrays?", target.ModeEdit, probing(event.Edit, "jsonSparse"), `[1]  [1]  {"2":2}`},
	{"How does JSONEncode write a Vector3, an Instance and a function?", target.ModeEdit, probing(event.Edit, "jsonValues"), "[null]  [null]  [null]"},
	{"Does a WebSocket's handshake carry the headers that it is given?", target.ModeEdit, probing(event.Edit, "socketHeaders"), "no"},
	{"How many WebSockets can be open beside the plugin's own?", target.ModeEdit, unlessPolling(probing(event.Edit, "socketCount")), "3"},
	{"How many requests can a plugin make to this machine in a minute?", target.ModeEdit, unlessPolling(probing(event.Edit, "requestRate")), "at most 500: Number of requests exceeded limit"},
}

func questionsNamed(text string) []question {
	return slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return !strings.Contains(q.name, text) })
}

// Answer is what Studio did when it was asked one question.
type Answer struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
	// Assumed is empty for a question that could not be put.
	Assumed string `json:"assumed,omitempty"`
}

func (a Answer) differs() bool { return a.Assumed != "" && a.Answer != a.Assumed }

type asker func(context.Context, *questioner) (answer string, err error)

// probing runs one of Probes.luau. What it raises is an answer too.
func probing(side event.Side, name string) asker { return running(probes, side, name) }

const raised = "raised: "

func running(code string, side event.Side, name string) asker {
	return func(ctx context.Context, q *questioner) (answer string, err error) {
		args := map[string]any{"probe": name, "port": q.port, "side": side}
		switch result, err := q.playtests.Eval(ctx, q.window.ID, playtest.Eval{Code: code, Side: side, Args: args, Timeout: probeTimeout}); {
		case err != nil:
			return "", err
		case result.Error != nil:
			return raised + result.Error.Message, nil
		case len(result.Values) != 1 || json.Unmarshal(result.Values[0], &answer) != nil:
			return fmt.Sprintf("returned: %s", result.Values), nil
		}
		return answer, nil
	}
}

func takeScreenshot(ctx context.Context, q *questioner) (string, error) {
	picture, err := q.playtests.Picture(ctx, q.window.ID, target.Shot{})
	return picture.Route, err
}

// notAsked is the reason why a question cannot be put to this Studio.
type notAsked string

func (n notAsked) Error() string { return "not asked, since " + string(n) }

func unlessPolling(ask asker) asker {
	return func(ctx context.Context, q *questioner) (string, error) {
		if q.window.Transport == "polling" {
			return "", notAsked("the plugin has no WebSocket and needs its requests")
		}
		return ask(ctx, q)
	}
}
