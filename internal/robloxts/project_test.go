package robloxts

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

const usualConfig = `{"compilerOptions": {"rootDir": "src", "outDir": "out", "typeRoots": ["node_modules/@rbxts"]}}`

// find makes a small project, with some files changed. An empty text leaves a file out.
func find(t *testing.T, changed map[string]string) *Project {
	files := map[string]string{"default.project.json": `{"tree": {"$path": "out"}}`, "tsconfig.json": usualConfig, "src/a.ts": "print(1);"}
	maps.Copy(files, changed)
	dir := t.TempDir()
	for file, text := range files {
		if text == "" {
			continue
		}
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o755)
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Find(filepath.Join(dir, "default.project.json"))
}

func TestWhichProjectsAreCompiled(t *testing.T) {
	for name, c := range map[string]struct {
		files   map[string]string
		sources string
	}{
		"the usual":           {nil, "src/a.ts"},
		"saved on Windows":    {map[string]string{"tsconfig.json": "\uFEFF// c\r\n" + usualConfig + "// d"}, "src/a.ts"},
		"Luau with types":     {map[string]string{"src/a.ts": "", "src/index.d.ts": "x", "src/init.luau": "x"}, ""},
		"output not in Rojo":  {map[string]string{"default.project.json": `{"tree": {"$path": "lib"}}`}, ""},
		"TypeScript for Node": {map[string]string{"tsconfig.json": `{"compilerOptions": {"rootDir": "src", "outDir": "out"}}`}, ""},
		"a nested project": {map[string]string{
			"default.project.json": `{"tree": {"$path": "rojo/a.project.json"}}`, "rojo/a.project.json": `{"tree": {"$path": {"optional": "../out/shared"}}}`,
		}, "src/a.ts"},
		"a broken tsconfig.json": {map[string]string{"tsconfig.json": "{", "package.json": `{"devDependencies": {"roblox-ts": "3"}}`}, "src/a.ts"},
		"another tsconfig, which extends": {map[string]string{
			"package.json":     `{"scripts": {"build": "rbxtsc", "test": "rbxtsc --verbose -p 'config/test.json' --rojo ./default.project.json && run"}}`,
			"config/test.json": `{"extends": "../tsconfig", "include": ["../src/*/**/*"], "exclude": ["../src/old"]}`, "src/new/b.tsx": "x", "src/old/c.ts": "x",
		}, "src/new/b.tsx"},
	} {
		var sources []string
		if p := find(t, c.files); p != nil {
			sources = p.Sources()
		}
		if got := strings.Join(sources, " "); got != c.sources {
			t.Errorf("%s: the sources are %q, want %q", name, got, c.sources)
		}
	}
}

func TestLinesHoldOnlyForTheLuauThatWasMapped(t *testing.T) {
	p := find(t, map[string]string{"src/b.ts": "x", "out/a.luau": "print(1)\r\n", "out/b.luau": "x"})
	file := filepath.Join(t.TempDir(), "record")
	seen := p.scan(&record{})
	made := record{Version: recordVersion, Command: p.commandKey(), Inputs: seen.inputs, Outputs: seen.outputs, Files: map[string]mapped{
		"src/a.ts": {Output: "out/a.luau", Lines: []int{1}},
		"src/b.ts": {Output: "out/b.luau", Why: "its copy differs"},
	}}
	if err := made.write(file); err != nil {
		t.Fatal(err)
	}
	for luau, want := range map[string][]string{
		"print(1)\n": {"results are on the lines of out/b.luau, since its copy differs"},
		"\nprint(1)": {"results are on the lines of out/a.luau, since something changed that file after the compile", "results are on the lines of out/b.luau, since its copy differs"},
	} {
		script := &tree.Instance{Class: "Script", Origin: tree.Origin{File: "out/a.luau"}, Properties: map[string]any{"Source": luau}}
		files, warnings := p.Check(file).Files(&tree.Instance{Children: []*tree.Instance{script}})
		var got []string
		for _, warning := range warnings {
			got = append(got, warning.Message)
		}
		if !slices.Equal(got, want) || (files[0].Lines != nil) != (len(want) == 1) {
			t.Errorf("with %q the files are %v, and the warnings %q", luau, files, got)
		}
	}
}
