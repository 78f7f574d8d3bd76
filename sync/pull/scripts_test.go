package pull

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

func sized(name, key string, width float32) *tree.Instance {
	return in("Part", name, id(key), with{"Size": value.Vector3{X: width, Y: 1, Z: 1}})
}

func door(source string) *tree.Instance {
	return in("Model", "Door", with{"PrimaryPart": to("b")},
		sized("Part", "a", 1), in("Script", "Open", source), sized("Part", "b", 2), sized("a/b", "c", 3),
		in("Weld", "Weld", with{"Part0": to("a"), "Part1": to("b")}),
		dir("Decor", sized("Z", "z", 4), sized("A", "y", 5)),
		in("Part", "Handle", in("Sound", "Z"), in("Script", "Touch", "touch"), in("Sound", "A")),
	)
}

// inOrder gives each instance's name, width, and the widths of what it points at.
func inOrder(root *tree.Instance) (lines []string) {
	widths := map[string]any{}
	root.Walk(func(path []*tree.Instance) bool {
		widths[path[len(path)-1].ID] = path[len(path)-1].Properties["Size"]
		return true
	})
	root.Walk(func(path []*tree.Instance) bool {
		instance := path[len(path)-1]
		facts := []any{len(path), instance.Name, instance.Properties["Size"]}
		for _, name := range slices.Sorted(maps.Keys(instance.Properties)) {
			if ref, isRef := instance.Properties[name].(value.Ref); isRef && ref.ID != "" {
				facts = append(facts, name, widths[ref.ID])
			}
		}
		lines = append(lines, fmt.Sprintln(facts...))
		return true
	})
	return lines
}

func (w workspace) expectExactly(source Source) {
	w.Helper()
	plan, _ := w.pull(source)
	if len(plan.Warnings) > 0 {
		w.Fatal(plan.Warnings)
	}
	got := w.load()
	got.Name = source.Root.Name
	expectSameTree(w.T, source.Root, got)
	if diff := cmp.Diff(inOrder(source.Root), inOrder(got)); diff != "" {
		w.Errorf("order or references (-place +files):\n%s", diff)
	}
}

func TestScriptsInModelsBecomeFiles(t *testing.T) {
	w := open(t, disk{})
	hud := in("ScreenGui", "Hud", with{"ResetOnSpawn": false}, in("Frame", "Top"), in("Frame", "Back", in("LocalScript", "Click", "click")))
	source := model(door("open"), hud)
	w.expectExactly(source)
	files := w.files()
	for file, want := range map[string]string{
		"src/Door/Open.server.luau": "open", "src/Door/Handle/Touch.server.luau": "touch", "src/Hud/Back/Click.client.luau": "click",
		"src/Door/Decor.rbxm": "<roblox!",
	} {
		if !strings.HasPrefix(files[file], want) {
			t.Errorf("%s holds %.20q, want %q", file, files[file], want)
		}
	}

	w.expect(model(door("edited"), hud), disk{"src/Door/Open.server.luau": "edited"})
	slices.Reverse(source.Root.Children[0].Children)
	hud.Children = slices.Insert(hud.Children, 1, in("Frame", "Top", with{"ZIndex": int32(2)}))
	w.expectExactly(source)
}

func TestAModelStaysUntilAScriptInItChanges(t *testing.T) {
	w := open(t, disk{"src/Door.rbxm": rbxm(t, door("open"))})
	w.expect(model(door("open")), disk{})
	painted := door("open")
	painted.Children[0].Properties["Anchored"] = true
	w.expect(model(painted), disk{"src/Door.rbxm": binary})

	w.expectExactly(model(door("edited")))
	if files := w.files(); files["src/Door/Open.server.luau"] != "edited" || files["src/Door.rbxm"] != "" {
		t.Errorf("files: %q", slices.Sorted(maps.Keys(files)))
	}
}

func TestAScriptStaysInAModelThatTextCannotHold(t *testing.T) {
	far := in("Model", "Far", attributes{"Range": math.Inf(1)}, in("Script", "Run", "run"))
	open(t, disk{}).expect(model(far), disk{"src/Far.rbxm": binary}, "Far.Run: it is inside a binary model")

	withoutReferences := disk{mainFile: `{"syncbackRules": {"ignoreReferents": true}, "tree": {"$path": "src"}}`, "src/.gitkeep": ""}
	open(t, withoutReferences).expect(model(door("open")), disk{"src/Door.rbxm": binary}, "Door.Open and 1 more: it is inside a binary model")
}

func TestAFolderMadeByHandGetsNoOrder(t *testing.T) {
	w := open(t, disk{"src/Hud/init.meta.json": `{"className": "ScreenGui"}`, "src/Hud/A.luau": "", "src/Hud/B.luau": ""})
	w.expect(model(in("ScreenGui", "Hud", module("B"), module("A"))), disk{})
}
