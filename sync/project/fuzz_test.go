package project

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/testenv"
)

const typedValues = `{"Size": [1, 2, 3], "Material": "Neon", "CFrame": [0,0,0, 1,0,0, 0,1,0, 0,0,1], "Tags": ["a"], "Color": {"Color3uint8": [1, 2, 3]},
	"A": {"UDim2": [[0.5, 1], [0, 2]]}, "B": {"Font": {"family": "f", "weight": "Bold"}}, "C": {"BinaryString": "YQ=="}, "D": {"Faces": ["Top"]},
	"E": {"NumberSequence": {"keypoints": [{"time": 0, "value": 1}, {"time": 1, "value": 1e999}]}}, "F": {"PhysicalProperties": "Default"},
	"G": {"OptionalCFrame": null}, "H": {"MaterialColors": {"Grass": [1, 2, 3]}}, "I": {"Content": {"Uri": "u"}}, "J": {"Int64": -1}}`

// samples holds a file of each kind that a project reads.
var samples = []struct{ file, text string }{
	{"src/a.project.json", `{"name": "A", "servePort": 1, "serveAddress": "::1", "servePlaceIds": [1], "emitLegacyScripts": false, // note
		"globIgnorePaths": ["**/{a,b}[!c-e]?", "!\\x"], "syncRules": [{"pattern": "*.x", "use": "text", "suffix": ".x"}],
		"syncbackRules": {"ignorePaths": ["a/**"], "ignoreProperties": {"Part": ["Size"]}},
		"tree": {"$className": "DataModel", "Workspace": {"$id": "w", "P": {"$path": {"optional": "b.luau"}, "$attributes": {"x": 1}}},}}`},
	{"src/a.model.json", `{"className": "Part", "properties": ` + typedValues + `,
		"children": [{"Name": "V", "ClassName": "ObjectValue", "id": "v", "attributes": {"Rojo_Target_Value": "v", "e": {"EnumItem": {"type": "Font", "value": 1}}}}]}`},
	{"src/b.meta.json", `{"properties": {"Archivable": false, "Attributes": {"a": true}}, "ignoreUnknownInstances": true}`},
	{"src/init.meta.json", `{"className": "Tool", "properties": {"ToolTip": "t"}}`},
	{"src/a.json", `{"a": [1, -2.5e3, null, "\u0000\ud83d\n"], "end": {"": true}} /* c */`},
	{"src/a.toml", "a = 1979-05-27T07:32:00Z\nb = [inf, nan, 0x1f]\n[c.d]\ne = '''x'''\n[[f]]\ng = {h = true}\n"},
	{"src/a.yaml", "a: &x [1, .inf, ~, 0o7]\nb: *x\n? 1\n: {<<: {c: d}}\ne: !!str |\n  text\n"},
	{"src/a.csv", "Key,Source,Context,Example,es\r\na,\"b,\"\"c\",,,d\r\n"},
	{"src/a.txt", "\xff\xfea\x00"},
}

// survives wants a diagnostic, or else a tree whose data modules compile and that can be built.
func survives(t *testing.T, dir string, kind int, text string) {
	file := samples[kind%len(samples)].file
	// A $path must not lead the fuzzer around the machine.
	if strings.HasSuffix(file, ".project.json") && (strings.Contains(text, "..") || strings.Contains(text, `"/`) || strings.Contains(text, `"\`) || strings.Contains(text, `\u`)) {
		return
	}
	loaded, err := Load(filepath.Join(dir, mainFile), Options{Overlay: map[string]string{file: text}})
	if err == nil {
		loaded.Root.Walk(func(path []*tree.Instance) bool {
			if instance := path[len(path)-1]; slices.Contains([]string{"json", "toml", "yaml"}, instance.Origin.Format) {
				if errs := syntax.Parse(instance.Source()).Errors; len(errs) > 0 {
					t.Fatalf("%s holding %q gives %q: %v", file, text, instance.Source(), errs)
				}
			}
			return true
		})
		for _, format := range []modelfile.Format{modelfile.RBXM, modelfile.RBXMX} {
			if built, err := modelfile.Encode(loaded.Root, format); err == nil {
				if _, err := modelfile.Decode("built", built); err != nil {
					t.Fatalf("%s holding %q builds an %s that cannot be read: %v", file, text, format, err)
				}
			}
		}
	} else if problem, ok := errors.AsType[*diag.Diagnostic](err); !ok || problem.File == "" || problem.Fix == "" {
		t.Fatalf("%s holding %q gives %#v, which lacks a file or a fix", file, text, err)
	}
}

func fuzzGround(t testing.TB) string { return filepath.Dir(disk{"src/b.luau": "return 1"}.write(t)) }

func FuzzFiles(f *testing.F) {
	for kind, sample := range samples {
		f.Add(uint8(kind), sample.text)
	}
	dir := fuzzGround(f)
	f.Fuzz(func(t *testing.T, kind uint8, text string) { survives(t, dir, int(kind), text) })
}

func TestDamagedFiles(t *testing.T) {
	dir, random := fuzzGround(t), rand.New(rand.NewPCG(1, 2))
	for kind, sample := range samples {
		if _, err := Load(filepath.Join(dir, mainFile), Options{Overlay: map[string]string{sample.file: sample.text}}); err != nil {
			t.Errorf("the sample itself is refused: %v", err)
		}
		for range 100 {
			survives(t, dir, kind, string(testenv.Damage(random, []byte(sample.text))))
		}
	}
}

func FuzzGlob(f *testing.F) {
	f.Add("**/{a,b/**}[!c-e]?\\*", "x/a")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		compiled, err := compileGlob(pattern)
		if err == nil && !strings.ContainsAny(pattern, `*?[{\`) && compiled.MatchString(name) != (name == pattern) && utf8.ValidString(name) {
			t.Errorf("the plain glob %q is wrong about %q", pattern, name)
		}
	})
}
