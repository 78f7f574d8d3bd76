package nearby

// This file recognises Luau that is written for a program other than Roblox.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// Runtime is a program that runs Luau outside Roblox. The zero Runtime is none.
type Runtime struct {
	Name    string // as it reads in a sentence
	Command string // what goes before a file's name
}

var runtimes = map[string]Runtime{
	"luau": {"the `luau` command", "luau"},
	"lune": {"Lune", "lune run"},
	"lute": {"Lute", "lute run"},
	"zune": {"Zune", "zune run"},
}

// RuntimeOfModule returns the runtime that has a module built in, given the path that requires it.
func RuntimeOfModule(required string) Runtime {
	switch alias, _, _ := strings.Cut(required, "/"); alias {
	case "@lune":
		return runtimes["lune"]
	case "@lute", "@std":
		return runtimes["lute"]
	}
	return Runtime{}
}

// RuntimeOf goes by the commands in the project's scripts and workflows, and then by what the file requires.
func (f *Files) RuntimeOf(file string) Runtime {
	if runtime, isRun := f.commands()[strings.TrimSuffix(file, path.Ext(file))]; isRun {
		return runtime
	}
	for _, required := range usesOf(f.text(file)).paths {
		if runtime := RuntimeOfModule(required); runtime.Name != "" {
			return runtime
		}
	}
	return Runtime{}
}

// command matches "bin/luau -O2 test/all.luau" and "lune run test/all".
var command = regexp.MustCompile(`(?:^|[\s/("'])(luau|lune|lute|zune)(?:\.exe)?( +run| +test)?(?: +-[\w=-]+)* +([\w./-]+)`)

// findCommands returns the runtime for each file that a command runs, by its name without the ending.
func (f *Files) findCommands() map[string]Runtime {
	found := map[string]Runtime{}
	for _, file := range f.filter(holdsCommands) {
		for _, match := range command.FindAllStringSubmatch(f.text(file), -1) {
			runtime := runtimes[match[1]]
			if verb := strings.TrimSpace(match[2]); verb != "" {
				runtime.Command = match[1] + " " + verb
			}
			found[strings.TrimSuffix(strings.TrimSuffix(path.Clean(match[3]), ".luau"), ".lua")] = runtime
		}
	}
	return found
}

func holdsCommands(file string) bool {
	return strings.HasPrefix(file, ".github/workflows/") || path.Ext(file) == ".sh" ||
		slices.Contains([]string{"package.json", "makefile", "justfile"}, strings.ToLower(file))
}

// uses is what a script needs of the program that runs it.
type uses struct {
	paths  []string // that it requires
	roblox bool     // it names the game or its own instance
}

func usesOf(source string) (found uses) {
	file := syntax.Parse(source)
	if len(file.Errors) > 0 {
		return found
	}
	syntax.Inspect(file.Body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.GlobalExpr:
			found.roblox = found.roblox || slices.Contains([]string{"game", "script", "workspace"}, node.Name)
		case *syntax.CallExpr:
			if callee, _ := node.Func.(*syntax.GlobalExpr); callee != nil && callee.Name == "require" && len(node.Args) == 1 {
				if literal, isText := node.Args[0].(*syntax.StringExpr); isText {
					found.paths = append(found.paths, literal.Value)
				}
			}
		}
		return true
	})
	return found
}
