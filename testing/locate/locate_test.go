package locate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/testing/event"
)

func folder(name string, children ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Name: name, Class: "Folder", Children: children}
}

func module(name, file string, children ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Name: name, Class: "ModuleScript", Origin: tree.Origin{File: file}, Children: children}
}

func withSource(instance *tree.Instance, class, source string) *tree.Instance {
	instance.Class, instance.Properties = class, map[string]any{"Source": source}
	return instance
}

func place(services ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Name: "Game", Class: "DataModel", Children: services}
}

var (
	a100     = strings.Repeat("a", 100)
	longTail = a100 + "." + a100 + "." + strings.Repeat("é", 45)
)

func longFolders(file string) *tree.Instance {
	return folder(a100, folder(a100, folder(strings.Repeat("é", 45), module("One", file))))
}

var game = New(place(
	folder("ServerScriptService",
		withSource(module("Main", "main.server.luau"), "Script", "require(Shop)\nrequire(script.Parent.Other)\nrequire(child)"),
		withSource(module("Shop", "shop/init.luau", module("Cart", "shop/Cart.luau"), module("Cart.spec", "shop/Cart.spec.luau")), "ModuleScript", "require(script.Cart)"),
		module("Other", "Other.luau"),
		module("My Module (v1.2)", "My Module (v1.2).luau"),
		module("odd:3: it's", "odd.luau"),
		module("A.B", "A.B.luau"),
		folder("A", withSource(module("B", "A/B.luau"), "ModuleScript", "1\n2\n3")),
		module("Inline", "things.model.json"),
		longFolders("long.luau"),
	),
	folder("ReplicatedStorage",
		folder("Packages", module("Promise", "Packages/Promise.lua"), module("Mine", "lib/init.luau")),
		module("Sub", "modules/sub/init.lua"),
		module("Tool", "plugin/init.luau", module("Ui", "plugin/Ui.luau")),
	),
	folder("ServerStorage", folder("Bow", module("Aim", "bow/Aim.luau"))),
	folder("StarterPlayer",
		folder("StarterPlayerScripts", module("Hud", "Hud.client.luau")),
		folder("StarterCharacterScripts", module("Run", "Run.client.luau")),
	),
	folder("StarterGui", folder("Menu", module("Open", "Open.client.luau")), longFolders("longgui.luau")),
	folder("StarterPack", folder("Sword", module("Swing", "Swing.server.luau"))),
	folder("Workspace", folder("Door", module("Run", "door.server.luau"))),
), Options{Dependencies: []string{"modules/sub"}, Hidden: func(chunk string) bool { return strings.HasPrefix(chunk, "Runner") }})

// fromText is an error as Studio gives it.
func fromText(message, stack string) callstack.Error {
	return callstack.Error{Message: message, Stack: callstack.Parse(stack)}
}

func where(file string, line int, alternatives []string) string {
	return fmt.Sprintf("%s:%d", strings.Join(append([]string{file}, alternatives...), "|"), line)
}

func frames(stack []event.Frame) string {
	var text []string
	for _, f := range stack {
		text = append(text, strings.TrimSpace(f.Script+where(f.File, f.Line, f.Alternatives)+" "+f.Function))
	}
	return "[" + strings.Join(text, ", ") + "]"
}

func describe(e event.Error) string {
	return fmt.Sprintf("%s %q %s", where(e.File, e.Line, e.Alternatives), e.Message, frames(e.Stack))
}

// expand spells out the services, to keep each case on one line.
var expand = strings.NewReplacer("SSS", "ServerScriptService", "RS.", "ReplicatedStorage.").Replace

func TestChunkNames(t *testing.T) {
	long, longGui := "ServerScriptService."+longTail+".One", "Players.Mina.PlayerGui."+longTail+".One"
	for chunk, want := range map[string]string{
		"SSS.Shop":                          "shop/init.luau",
		"SSS.Shop.Cart":                     "shop/Cart.luau",
		"SSS.Shop.Cart.spec":                "shop/Cart.spec.luau",
		"game.SSS.Shop.Cart":                "shop/Cart.luau",
		"SSS.My Module (v1.2)":              "My Module (v1.2).luau",
		"SSS.odd:3: it's":                   "odd.luau",
		"SSS.A.B":                           "A.B.luau|A/B.luau",
		`[string "SSS.Shop.Cart"]`:          "shop/Cart.luau",
		"Players.Mina.PlayerScripts.Hud":    "Hud.client.luau",
		"Players.Mina.PlayerGui.Menu.Open":  "Open.client.luau",
		"Players.Mina.Backpack.Sword.Swing": "Swing.server.luau",
		"Workspace.Mina.Sword.Swing":        "Swing.server.luau",
		"Workspace.Mina.Run":                "Run.client.luau",
		"Workspace.Door.Run":                "door.server.luau",
		"Players.Mina.Backpack.Bow.Aim":     "bow/Aim.luau",
		"cloud_1234.Tool.Ui":                "plugin/Ui.luau",
		"user_My.Tool.rbxmx.Tool.Ui":        "plugin/Ui.luau",

		long[:255]: "long.luau",
		strings.ToValidUTF8(long[:255], "\uFFFD"): "long.luau",
		longGui[:255]:                       "longgui.luau",
		"..." + long[len(long)-252:]:        "long.luau|longgui.luau",
		`[string "` + long[:240] + `..."]`:  "long.luau",
		long:                                "long.luau",
		"SSS.Shop.Car":                      "",
		"SSS.Inline":                        "",
		"Workspace.Mina.Aim":                "",
		"cloud_99.Stranger.Ui":              "",
		"...One":                            "",
		"Players.Mina.PlayerScripts.Camera": "",
	} {
		chunk = expand(chunk)
		for _, stack := range []string{"%s:1", "%s:1 function f\n", "Script '%s', Line 1", "Script '%s', Line 1 - function f", "%s, line 1", "%s, line 1 - function f\r\n"} {
			got := game.stack(callstack.Parse(fmt.Sprintf(stack, chunk)))
			if len(got) != 1 || where(got[0].File, got[0].Line, got[0].Alternatives) != want+":1" || (got[0].Function == "f") != strings.Contains(stack, "function") {
				t.Errorf(stack+": got %s, want %s", chunk, frames(got), want)
			}
		}
		if got := game.Error(fromText(chunk+":1: boom", "")); want != "" && (where(got.File, got.Line, got.Alternatives) != want+":1" || got.Message != "boom") {
			t.Errorf("prefix %s: got %s, want %s", chunk, describe(got), want)
		}
	}
}

func TestCutInsideThePlayersName(t *testing.T) {
	name := a100 + "." + a100 + "." + strings.Repeat("b", 36)
	chunk := "Players.Mina.PlayerGui." + name
	l := New(place(folder("StarterGui", module(name, "gui.luau"))), Options{})
	if got := l.FileOf("..." + chunk[len(chunk)-252:]); got != "gui.luau" {
		t.Errorf("got %+v", got)
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ name, message, stack, want string }{
		{"prefix and stack", "SSS.Shop.Cart:4: boom", "SSS.Shop.Cart:4 function add\nSSS.Main:2\n", `shop/Cart.luau:4 "boom" [shop/Cart.luau:4 add, main.server.luau:2]`},
		{"no prefix", "Can't convert to JSON", "SSS.Shop.Cart, line 4 - function add\n", `shop/Cart.luau:4 "Can't convert to JSON" [shop/Cart.luau:4 add]`},
		{"level 2", "SSS.Main:2: bad", "SSS.Shop.Cart:4\nSSS.Main:2", `main.server.luau:2 "bad" [shop/Cart.luau:4, main.server.luau:2]`},
		{"raised again", "SSS.Main:2: SSS.Shop:9: bad", "SSS.Main:2", `shop/init.luau:9 "bad" [shop/init.luau:9, main.server.luau:2]`},
		{"in a package", "RS.Packages.Promise:7: no", "RS.Packages.Promise:7\nRS.Sub:1\nSSS.Main:2", `main.server.luau:2 "no" [Packages/Promise.lua:7, modules/sub/init.lua:1, main.server.luau:2]`},
		{"only packages", "RS.Packages.Promise:7: no", "RS.Sub:1", `Packages/Promise.lua:7 "no" [Packages/Promise.lua:7, modules/sub/init.lua:1]`},
		{"own code mounted in Packages", "no", "RS.Packages.Mine:7\nSSS.Main:2", `lib/init.luau:7 "no" [lib/init.luau:7, main.server.luau:2]`},
		{"framework", "no", "Runner.Expect:5\nCoreGui.X:1\nSSS.Main:2\nRunner:9", `main.server.luau:2 "no" [CoreGui.X:1, main.server.luau:2]`},
		{"the file that has the line comes first", "SSS.A.B:3: x", "", `A/B.luau|A.B.luau:3 "x" [A/B.luau|A.B.luau:3]`},
		{"traceback in the message", "one\ncloses at 12:30\nSSS.Other:3 function f\nCoreGui.X:1\n", "", `Other.luau:3 "one\ncloses at 12:30" [Other.luau:3 f, CoreGui.X:1]`},
		{"console stack in the message", "x\r\nStack Begin\r\nScript 'SSS.Other', Line 3\r\nStack End", "", `Other.luau:3 "x" [Other.luau:3]`},
		{"mentions", "SSS.Main:1: threw: SSS.Shop.Cart:4: x (SSS.A.B:1) NotSSS.Main:1", "", `main.server.luau:1 "threw: shop/Cart.luau:4: x (A.B.luau:1 or A/B.luau:1) NotServerScriptService.Main:1" [main.server.luau:1]`},
		{"a stranger's script", "cloud_1.X:3: x", "", `:0 "cloud_1.X:3: x" []`},
		{"an instance is no script", `Z is not a valid member of Folder "SSS.Shop"`, "", `:0 "Z is not a valid member of Folder \"ServerScriptService.Shop\"" []`},
	} {
		if got := describe(game.Error(fromText(expand(c.message), expand(c.stack)))); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestCauseOfAFailedRequire(t *testing.T) {
	causes := game.Causes()
	for _, c := range []struct{ message, stack, want string }{
		{RequireFailed, "SSS.Main:3", `main.server.luau:3 "` + RequireFailed + `" [main.server.luau:3]`},
		{"SSS.Shop.Cart:4: boom", "SSS.Shop.Cart:4", `shop/Cart.luau:4 "boom" [shop/Cart.luau:4]`},
		{RequireFailed, "SSS.Shop:1", `shop/Cart.luau:4 "boom" [shop/Cart.luau:4, shop/init.luau:1]`},
		{RequireFailed, "SSS.Main:1", `shop/Cart.luau:4 "boom" [shop/Cart.luau:4, shop/init.luau:1, main.server.luau:1]`},
		{"SSS.Other:2: Expected 'end'", "", `Other.luau:2 "Expected 'end'" [Other.luau:2]`},
		{RequireFailed, "SSS.Main:3", `Other.luau:2 "Expected 'end'" [Other.luau:2, main.server.luau:3]`},
		// Roblox does not log a module's error a second time.
		{RequireFailed, "SSS.Main:1", `shop/Cart.luau:4 "boom" [shop/Cart.luau:4, shop/init.luau:1, main.server.luau:1]`},
		{RequireFailed, "SSS.Main:3", `main.server.luau:3 "` + RequireFailed + `" [main.server.luau:3]`},
	} {
		if got := describe(causes.Error(fromText(expand(c.message), expand(c.stack)))); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestTranscripts(t *testing.T) {
	for text, want := range map[string][]string{
		`  12:00:01.123  hello
two  -  Server - Cart:2
  ١٢:٠٠:٠١.١٢٤  Can't convert to JSON  -  Client - Hud:5
  12:00:01.124  Stack Begin  -  Studio
  12:00:01.124  Script 'Players.Mina.PlayerScripts.Hud', Line 5 - function save  -  Studio  -  Hud:5
  12:00:01.124  Stack End  -  Studio
  12:00:06.000  Infinite yield possible on 'Workspace:WaitForChild("Map")'  -  Studio
  12:00:06.000  Stack Begin  -  Studio
  12:00:06.000  Script 'SSS.Main', Line 1  -  Studio - Main:1
  12:00:06.000  Stack End  -  Studio
  12:00:07.000  SSS.Other:9: late  -  Edit
`: {
			`print server shop/Cart.luau:2 "hello\ntwo" []`,
			`error client Hud.client.luau:5 "Can't convert to JSON" [Hud.client.luau:5 save]`,
			`warn edit main.server.luau:1 "Infinite yield possible on 'Workspace:WaitForChild(\"Map\")'" [main.server.luau:1]`,
			`error edit Other.luau:9 "late" [Other.luau:9]`,
		},
		`2026-01-02T03:04:05.678Z,1.500000,1a2b,6 [FLog::Network] noise
more noise
2026-01-02T03:04:05.678Z,1.500000,1a2b,6,Error [FLog::CreatorError] Error: SSS.Other:2: first
second
2026-01-02T03:04:05.678Z,1.500000,1a2b,6,Info [FLog::CreatorOutput] Info: Stack Begin
2026-01-02T03:04:05.678Z,1.500000,1a2b,6,Info [FLog::CreatorOutput] Info: Script 'SSS.Other', Line 2
2026-01-02T03:04:05.678Z,1.500000,1a2b,6,Info [FLog::CreatorOutput] Info: Stack End
2026-01-02T03:04:05.679Z,1.500000,1a2b,6 [FLog::CreatorWarning] Warning: careful
`: {`error edit Other.luau:2 "first\nsecond" [Other.luau:2]`, `warn edit :0 "careful" []`},
		"SSS.Other:2: x\r\nStack Begin\r\nScript 'SSS.Other', Line 2\r\nStack End\r\n" + RequireFailed + "\r\nStack Begin\r\nScript 'SSS.Main', Line 2\r\ncut short": {
			`error edit Other.luau:2 "x" [Other.luau:2]`, `error edit Other.luau:2 "x" [Other.luau:2, main.server.luau:2]`, `print edit :0 "cut short" []`,
		},
	} {
		var got []string
		for _, e := range game.Transcript(expand(text)) {
			got = append(got, fmt.Sprintf("%s %s %s", e.Level, e.Side, describe(event.Error{Message: e.Message, File: e.File, Line: e.Line, Stack: e.Stack})))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestDependencies(t *testing.T) {
	for file, want := range map[string]bool{
		"Packages/_Index/a/init.lua": true, "../DevPackages/TestEZ.lua": true, "node_modules/a/b.lua": true, "test/TestEZ/init.lua": true,
		"vendor/x/a.lua": true, "vendor/xy/a.lua": false, "packages/core/a.luau": false, "src/Packages.luau": false,
	} {
		if IsDependency(file, []string{"vendor/x"}) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func TestAnyNameIsFound(t *testing.T) {
	name := rapid.StringMatching(`[a-zA-Zé0-9 .:,'"()\[\]-]{0,20}[a-z]`)
	testenv.Check(t, func(t *rapid.T) {
		parent, own, line := name.Draw(t, "parent"), name.Draw(t, "own"), rapid.IntRange(1, 99999).Draw(t, "line")
		l := New(place(folder("ServerStorage", folder(parent, module(own, "x.luau")))), Options{})
		at := fmt.Sprintf("ServerStorage.%s.%s:%d", parent, own, line)
		want := fmt.Sprintf(`x.luau:%d "boom" [x.luau:%[1]d f]`, line)
		if got := describe(l.Error(fromText(at+": boom", at+" function f\n"))); got != want {
			t.Fatalf("%s: got %s", at, got)
		}
	})
}

// The time for one error should not depend on the number of modules.
func BenchmarkError(b *testing.B) {
	for _, size := range []int{10, 10_000} {
		b.Run(fmt.Sprint(size, " modules"), func(b *testing.B) {
			service := folder("ServerStorage")
			for i := range size {
				service.Children = append(service.Children, module(fmt.Sprint("M", i), fmt.Sprint("M", i, ".luau")))
			}
			l := New(place(service), Options{})
			l.index()
			for b.Loop() {
				l.Error(fromText("ServerStorage.M9:1: boom", "ServerStorage.M9:1 function f\nServerStorage.M2:7\n"))
			}
		})
	}
}
