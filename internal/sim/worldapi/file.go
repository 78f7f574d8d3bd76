package worldapi

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
)

//go:embed File.luau
var fileSource string

// expectDeclaration is not in world.d.luau, since linters cannot read what only a definition file may have.
const expectDeclaration = `
declare expect: ((value: any) -> ScenarioExpectation) & { extend: (matchers: { [string]: ScenarioMatcher }) -> () }
`

const (
	folder = "Scenarios"
	// folderAlias begins a path from that folder, wherever the requiring file is.
	folderAlias = "@scenarios"
)

// File says what to play of a scenario's file, and what the file may require.
type File struct {
	// Test names the function to play, if the file returns a table of them.
	Test string
	// List, unless nil, gets each entry of that table, and nothing is played.
	// The line is that of the entry's function, or 0 if that is not in the file.
	List func(name string, line int)
	// Helpers has a ModuleScript for each Luau file in the folder of scenarios, by the file's path, which is also its name.
	Helpers map[string]*tree.Instance
}

// loadFile returns a function that runs the scenario's file, and returns the function to play.
func (r *runner) loadFile() (vm.Value, error) {
	chunk, err := r.code.LoadCached(fileSource, WorldChunk)
	if err != nil {
		return vm.Nil, err
	}
	natives := r.world.VM.NewTable(0, len(fileCalls))
	for _, name := range slices.Sorted(maps.Keys(fileCalls)) {
		natives.SetField(name, r.world.VM.NewFunction(name, func(t *vm.Thread) vm.Result {
			return fileCalls[name](call{Thread: t, runner: r, name: "require"})
		}))
	}
	scope := vm.Nil
	if r.Runtime != nil {
		scope = sim.RuntimeModule(r.code.Side, r.Runtime, "rbxls", "TestEZ", "Scope").Value()
	}
	var body vm.Value
	failure := r.code.Protect(func(t *vm.Thread) {
		body = t.Call(chunk, natives.Value(), vm.String(r.Test), vm.Bool(r.List != nil), scope)
	})
	if failure != nil {
		return vm.Nil, failure
	}
	return body, nil
}

var fileCalls = map[string]func(call) vm.Result{
	"main":      func(c call) vm.Result { return c.returnLoaded(c.code.LoadFile(c.Source, c.Chunk)) },
	"helper":    loadHelper,
	"resolve":   resolveHelper,
	"list":      do(listTests),
	"setGlobal": do(func(c call) { c.code.SetGlobal(c.CheckString(1), c.Arg(2)) }),
	"format":    func(c call) vm.Result { return c.Return(c.world.VM.NewString(format(c.Thread, c.Arg(1)))) },
}

func (c call) returnLoaded(body vm.Value, syntaxError error) vm.Result {
	if syntaxError != nil {
		return c.Throw(c.world.VM.NewString(syntaxError.Error()))
	}
	return c.Return(body)
}

func loadHelper(c call) vm.Result {
	helper := c.Helpers[c.CheckString(1)]
	c.traffic.keepAllFor(helper.Source())
	return c.returnLoaded(c.code.LoadScript(helper))
}

func listTests(c call) {
	for key, test := range c.Arg(1).AsTable().All {
		name, _ := key.AsString()
		line := 0
		if test.IsFunction() && vm.Describe(test).Chunk == c.Chunk {
			line = vm.Describe(test).Line
		}
		c.List(name, line)
	}
}

// resolveHelper returns the file that the argument of require means, by Luau's rules for paths.
// It returns nothing for an instance or a path in the game, which are for Roblox's require.
func resolveHelper(c call) vm.Result {
	target, _ := c.Arg(1).AsString()
	first, rest, _ := strings.Cut(strings.ReplaceAll(target, `\`, "/"), "/")
	var module string
	switch strings.ToLower(first) {
	case ".", "..":
		module = path.Join(path.Dir(c.callingModule()), first, rest)
	case "@self":
		module = path.Join(c.callingModule(), rest)
	case folderAlias:
		module = path.Join(folder, rest)
	default:
		return c.Return()
	}
	c.name = `require("` + target + `")`
	var found []string
	for _, ending := range []string{".luau", ".lua", "/init.luau", "/init.lua"} {
		if c.Helpers[module+ending] != nil {
			found = append(found, module+ending)
		}
	}
	if len(found) == 0 {
		c.refuse("%s", c.whyNoHelper(module))
	}
	if len(found) > 1 {
		c.refuse("this could mean %s. Rename or delete one", strings.Join(found, " or "))
	}
	return c.Return(c.world.VM.NewString(found[0]))
}

// callingModule returns the path of the nearest scenario or helper on the stack, as require would name it.
func (c call) callingModule() string {
	for _, frame := range c.Stack() {
		if frame.Chunk == c.Chunk {
			break
		}
		if c.Helpers[frame.Chunk] != nil {
			return moduleOf(frame.Chunk)
		}
	}
	// A scenario that is named init is no folder's module.
	return strings.TrimSuffix(c.Chunk, path.Ext(c.Chunk))
}

func moduleOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/init")
}

func (c call) whyNoHelper(module string) string {
	switch {
	case !strings.HasPrefix(module+"/", folder+"/"):
		return "a path must stay in " + folder + ". For one of the game's modules, use world.Server.Require"
	case c.Helpers[module] != nil:
		return "leave out the " + path.Ext(module)
	}
	problem := "there is no " + module + ".luau"
	for _, file := range slices.Sorted(maps.Keys(c.Helpers)) {
		if file != c.Chunk && strings.EqualFold(path.Base(moduleOf(file)), path.Base(module)) {
			return problem + `. For ` + file + `, write "` + folderAlias + strings.TrimPrefix(moduleOf(file), folder) + `"`
		}
	}
	return problem
}

// keepAllFor lifts the limit on what is kept if some code may ask for it.
func (t *traffic) keepAllFor(source string) {
	t.keepsAll = t.keepsAll || strings.Contains(source, "ReceivedBy")
}
