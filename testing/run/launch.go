package run

import (
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/plugin"
	"github.com/rbxls/rbxls/testing/event"
)

// The runtime lives in TestService, which both sides can see and games leave alone.
const (
	runtimeService = "TestService"
	runtimeName    = "rbxls"
	runtimeChunk   = runtimeService + "." + runtimeName + "."
	pluginChunk    = "." + runtimeName + ".Jobs." // in Studio, behind the name of the plugin's file
	stepChunk      = runtimeChunk + "Step"
	runtimeInLuau  = `game:GetService("` + runtimeService + `").` + runtimeName
	// fileAttribute gives each spec its file, wherever it is moved or copied to.
	fileAttribute = "__rbxlsFile"
)

var mainModule = []string{runtimeService, runtimeName, "Main"}

// scriptFolder holds the user's modules that the project does not.
var scriptFolder = addressByName(runtimeService, runtimeName+"-scripts")

// IsRuntimeScript reports whether a script, by its full name or its chunk's, is part of the built-in runner.
func IsRuntimeScript(chunk string) bool {
	return strings.HasPrefix(chunk, runtimeChunk) || strings.Contains(chunk, pluginChunk)
}

// launch is a place that is ready for a target to run.
type launch struct {
	place *tree.Instance
	side  event.Side
	job   job
	// buffer is set once the launch has been started ahead of its turn.
	buffer *buffer
}

// newLaunch adds the runtime, the stubs and the job to a place.
func newLaunch(place *tree.Instance, side event.Side, j job, options Options) launch {
	j.Timeout = options.Timeout.Seconds()
	j.Grace = grace.Seconds()
	j.Settle = settle.Seconds()
	j.FileAttribute = fileAttribute
	if options.Stubs != nil {
		place, j.Stubs = mountModule(place, *options.Stubs, side)
	}
	if j.Jest != nil {
		place = withReloadableRuntime(place)
	}
	if j.Jest != nil && !options.Target.Capabilities().LoadModule {
		// Without debug.loadmodule, Jest compiles each module itself.
		place = addressByName("ServerScriptService").edit(place, func(service *tree.Instance) {
			service.Properties = with(service.Properties, "LoadStringEnabled", true)
		})
	}
	// As data, so that no name of the user's is ever read as code.
	text, _ := json.Marshal(j) // plain values cannot fail

	runtime := *plugin.Runtime()
	runtime.Name = runtimeName
	runtime.Children = append(slices.Clip(runtime.Children), jobText(text))
	place = addressByName(runtimeService).edit(place, func(service *tree.Instance) {
		service.Children = append(slices.Clip(service.Children), &runtime)
	})
	return launch{place: place, side: side, job: j}
}

// maxPiece is under the 200,000 bytes that a StringValue takes.
const maxPiece = 190_000

// jobText holds the job in numbered pieces. No piece splits a character.
func jobText(text []byte) *tree.Instance {
	folder := &tree.Instance{Name: "JobText", Class: "Folder"}
	for len(text) > 0 {
		size := min(len(text), maxPiece)
		for size < len(text) && !utf8.RuneStart(text[size]) {
			size--
		}
		folder.Children = append(folder.Children, &tree.Instance{
			Name: strconv.Itoa(len(folder.Children) + 1), Class: "StringValue", Properties: map[string]any{"Value": string(text[:size])},
		})
		text = text[size:]
	}
	return folder
}

func (l launch) targetJob(options Options) target.Job {
	job := target.Job{Place: l.place, Side: l.side, Main: mainModule, MayJoin: l.job.Kind == evalJob, Engine: options.Engine}
	for _, at := range []address{l.job.Stubs, l.job.Entry} {
		if at != nil {
			job.Modules = append(job.Modules, target.Module{Path: at.names(), Source: at.find(l.place).Source()})
		}
	}
	return job
}

var serverServices = []string{"ServerScriptService", "ServerStorage"}

// mountModule finds a file's instance, or adds one if the side cannot see any.
func mountModule(place *tree.Instance, script Script, side event.Side) (*tree.Instance, address) {
	at := findFile(place, script.File)
	if at == nil || (side == event.Client && slices.Contains(serverServices, at[0].Name)) {
		return addScript(place, scriptFolder, "ModuleScript", script)
	}
	return place, addressOf(place, at)
}

// mountRunner finds a file's instance, or adds one where a script of its kind would run.
func mountRunner(place *tree.Instance, script Script) (*tree.Instance, found) {
	if findFile(place, script.File) == nil {
		if strings.HasSuffix(stem(script.File), ".client") {
			place, _ = addScript(place, addressByName("StarterPlayer", "StarterPlayerScripts"), "LocalScript", script)
		} else {
			place, _ = addScript(place, addressByName("ServerScriptService"), "Script", script)
		}
	}
	return place, findFile(place, script.File)
}

func addScript(place *tree.Instance, parent address, class string, script Script) (*tree.Instance, address) {
	name := strings.TrimSuffix(strings.TrimSuffix(stem(script.File), ".server"), ".client")
	at := vacantAddress(place, parent, name)
	return at.edit(place, func(instance *tree.Instance) {
		instance.Class = class
		instance.Origin.File = script.File
		instance.Properties = map[string]any{"Source": script.Source}
	}), at
}

func stem(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

// wrap makes a script's code the body of a function, between two pieces of Luau. That function
// comes from an outer one, which takes the `task` that the code is to use. Both open on the first line, so that all lines keep their numbers.
func wrap(place *tree.Instance, at address, class, before, after string) *tree.Instance {
	return at.edit(place, func(script *tree.Instance) {
		source := before + "function(task) return function(...) " + script.Source() + "\nend end" + after
		if script.Class != class {
			script.Class = class
			script.Properties = nil
		}
		script.Properties = with(script.Properties, "Source", source)
	})
}

// syntaxError checks code before it is wrapped, which would change what the parser says.
func syntaxError(script Script) *event.Error {
	faults := syntax.Parse(script.Source).Errors
	if len(faults) == 0 {
		return nil
	}
	line := int(faults[0].Start.Line)
	return &event.Error{Message: faults[0].Message, File: script.File, Line: line, Stack: []event.Frame{{File: script.File, Line: line}}}
}
