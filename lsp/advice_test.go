package lsp

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestAdviceNamesASettingOrAnAction(t *testing.T) {
	for advice, want := range map[string]string{
		"Name one with --project.":                                       "Name one with the setting rbxls.project.",
		"Ask for at most 8, or use --on sim.":                            "Ask for at most 8, or run it in the simulator.",
		"Add a spec, or name a test script with --runner.":               "Add a spec, or name a test script with `runner` in rbxls.toml.",
		"Put context = \"edit\" in rbxls.toml, or add `--context edit`.": `Put context = "edit" in rbxls.toml.`,
		"Add --port 4000.":                                               "Add `port = 4000` in rbxls.toml.",
		"Try `--warnings fail`.":                                         "Try `warnings = \"fail\"` in rbxls.toml.",
		"Give a file, a folder or a line. To go by name, use --name.":    "Give a file, a folder or a line.",
		"Look for a test that never ends, or split it with --shard.":     "Look for a test that never ends.",
		"Run `git submodule update --init`.":                             "Run `git submodule update --init`.",
		"Run `rbxls plugin install`, then restart Studio.":               `Run the command "rbxls: Install the Studio Plugin", then restart Studio.`,
		"Check src/a--b.luau, e.g. its name. Then pass --no-such-flag.":  "Check src/a--b.luau, e.g. its name.",
	} {
		equal(t, advise(advice), want)
	}
}

func TestAdviceIsRewordedButNotTheGamesText(t *testing.T) {
	e := start(t, map[string]string{"src/Plain.luau": "return 1", "rbxls.toml": `timeout = "50ms"`})
	contains(t, e.execute(commandRunAll), "`runner` in rbxls.toml")
	e.write(spec, specOf(`it("a", function() error("use --timeout") end)`))
	e.execute(commandRunAll)
	e.expectShown("Math.spec.luau:2: use --timeout")
	e.write("Scenarios/Slow.luau", "return function(world) while true do task.wait() end end")
	e.runLens("Scenarios/Slow.luau", 1)
	if message := e.firstShown("Scenarios/Slow.luau").Message; strings.Contains(string(encode(message)), "--") {
		t.Errorf("got %v", message)
	}
}

// What the simulator says becomes part of a test's message, where only known phrases are replaced.
func TestEachFlagThatTheSimulatorNamesHasAPhrase(t *testing.T) {
	const root = "../internal/sim"
	seen := 0
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && strings.HasPrefix(literal.Value, `"`) {
				text, _ := strconv.Unquote(literal.Value)
				if hasFlag(text) {
					seen++
				}
				if hasFlag(phrases.Replace(text)) {
					t.Errorf("%s: add this advice to phrases, in advice.go: %s", name, text)
				}
			}
		}
		return nil
	}))
	if seen == 0 {
		t.Error("no advice was found")
	}
}
