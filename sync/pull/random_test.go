package pull

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/state"
)

// describe gives each instance a line, in an order that does not depend on that of siblings.
func describe(root *tree.Instance) []string {
	targets := map[string]*tree.Instance{}
	root.Walk(func(path []*tree.Instance) bool {
		if instance := path[len(path)-1]; targets[instance.ID] == nil {
			targets[instance.ID] = instance
		}
		return true
	})
	var visit func(instance *tree.Instance, name string) string
	visit = func(instance *tree.Instance, name string) string {
		facts := slices.Clone(instance.Tags)
		for key, v := range modelfile.Canonical(instance) {
			standard, _ := api.Class(instance.Class).Default(key)
			if ref, isRef := v.(value.Ref); isRef {
				if target := targets[ref.ID]; target != nil && ref.ID != "" {
					facts = append(facts, fmt.Sprintf("%s->%q", key, target.Name))
				}
			} else if !value.Equal(v, standard) {
				facts = append(facts, fmt.Sprintf("%s=%#v", key, v))
			}
		}
		for key, v := range instance.Attributes {
			if !strings.HasPrefix(key, "Rojo_") {
				facts = append(facts, fmt.Sprintf("@%s=%#v", key, v))
			}
		}
		var children []string
		for _, child := range instance.Children {
			children = append(children, visit(child, name+"/"+strconv.Quote(child.Name)))
		}
		slices.Sort(facts)
		slices.Sort(children)
		return fmt.Sprintln(name, instance.Class, facts) + strings.Join(children, "")
	}
	return strings.Split(visit(root, ""), "\n")
}

func expectSameTree(t *testing.T, want, got *tree.Instance) {
	t.Helper()
	if diff := cmp.Diff(describe(want), describe(got)); diff != "" {
		t.Fatalf("the files give another tree (-place +files):\n%s", diff)
	}
}

var attributeValues = []any{
	true, 0.1, "text \"\n", value.Vector2{X: 1e-9}, value.Vector3{Y: -2.5}, value.Color3{G: 0.3}, value.BrickColor(21),
	value.UDim{Scale: 0.5, Offset: 3}, value.UDim2{Y: value.UDim{Offset: -1}}, value.NumberRange{Max: 2}, value.Rect{Max: value.Vector2{X: 1}},
	value.CFrameAt(value.Vector3{Z: 1e22}), value.Font{Family: "f", Weight: 700, Style: 1}, enum("Material", "Neon"),
	value.NumberSequence{Keypoints: []value.NumberSequenceKeypoint{{Value: 1}, {Time: 1, Envelope: 0.5}}},
	value.ColorSequence{Keypoints: []value.ColorSequenceKeypoint{{}, {Time: 1, Value: value.Color3{B: 1}}}},
}

var propertyValues = map[string]with{
	"Script":       {"Disabled": true, "RunContext": enum("RunContext", "Server")},
	"LocalScript":  {"Disabled": true},
	"IntValue":     {"Value": int64(1<<53 + 1)},
	"RayValue":     {"Value": value.Ray{Direction: value.Vector3{X: 1}}},
	"Sound":        {"Volume": float32(0.1), "AudioContent": value.Content{URI: "rbxassetid://1"}},
	"Tool":         {"Grip": value.CFrameAt(value.Vector3{X: 1}), "ToolTip": "tip"},
	"Part":         {"Color": value.Color3FromRGB(1, 2, 3), "CustomPhysicalProperties": value.PhysicalProperties{Custom: true, Density: 2}},
	"ModuleScript": {}, "Folder": {}, "Model": {}, "StringValue": {}, "LocalizationTable": {}, "ObjectValue": {},
}

// An editor changes a place at random, as a user in Studio might.
type editor struct {
	*rand.Rand
	root *tree.Instance
	made int
}

func pick[T any](e *editor, choices ...T) T { return choices[e.IntN(len(choices))] }

func sortedKeys[V any](m map[string]V) (keys []string) {
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

func (e *editor) name() string {
	if e.IntN(4) > 0 {
		return pick(e, "A", "B", "C", "D", "E", "F")
	}
	return pick(e, "a", "init", "A.luau", "A.meta.json", "A.server", "../x", "AUX", "", "instance", "A~1")
}

func (e *editor) setClass(instance *tree.Instance) {
	instance.Class, instance.Properties = pick(e, append(sortedKeys(propertyValues), "Folder", "Folder", "ModuleScript")...), map[string]any{}
}

// any returns an instance below a service, and its parent.
func (e *editor) any() (instance, parent *tree.Instance) {
	for parent = pick(e, e.root.Children...); len(parent.Children) > 0; parent = instance {
		instance = pick(e, parent.Children...)
		if len(instance.Children) == 0 || e.IntN(2) == 0 {
			return instance, parent
		}
	}
	return nil, parent
}

func (e *editor) edit() {
	instance, parent := e.any()
	action := e.IntN(14)
	if instance == nil || action < 5 {
		e.made++
		child := &tree.Instance{Name: e.name(), ID: strconv.Itoa(e.made)}
		e.setClass(child)
		if instance != nil && e.IntN(2) == 0 {
			parent = instance
		}
		parent.Children, instance, action = append(parent.Children, child), child, 8+e.IntN(6)
	}
	switch action {
	case 5:
		parent.Children = slices.DeleteFunc(parent.Children, func(child *tree.Instance) bool { return child == instance })
	case 6:
		instance.Name = e.name()
	case 7:
		e.setClass(instance)
	case 8:
		instance.Tags = pick(e, nil, []string{"x"}, []string{"x", "y"})
	case 9:
		instance.Attributes = pick(e, nil, map[string]any{pick(e, "p", "q"): pick(e, attributeValues...)})
	default:
		e.setProperty(instance)
	}
}

func (e *editor) setProperty(instance *tree.Instance) {
	target, _ := e.any()
	keys := sortedKeys(propertyValues[instance.Class])
	switch {
	case instance.Class == "ObjectValue" && target != nil:
		instance.Properties["Value"] = to(target.ID)
	case instance.Class == "LocalizationTable":
		instance.Properties["Contents"] = pick(e, `[{"key":"k","values":{"fr":"é\n"}}]`, `[{"values":{}}]`, "[]")
	case instance.Class == "StringValue":
		instance.Properties["Value"] = pick(e, "", "one\n", "t\r\nwo", "\uFEFFx")
	case instance.IsScript() && (len(keys) == 0 || e.IntN(2) == 0):
		instance.Properties["Source"] = pick(e, "", "return 1", "return 2\n")
	case len(keys) > 0:
		if key := pick(e, keys...); instance.Properties[key] == nil {
			instance.Properties[key] = propertyValues[instance.Class][key]
		} else {
			delete(instance.Properties, key)
		}
	}
}

// start gives odd seeds a project with the kinds of file that a pull never chooses itself.
func start(t *testing.T, seed int) (workspace, Source) {
	if seed%2 == 0 {
		return open(t, nil), game(service("ReplicatedStorage"), service("ServerScriptService"))
	}
	files := disk{
		mainFile: `{"emitLegacyScripts": false, "tree": {"$className": "DataModel",
			"ReplicatedStorage": {"$path": "a"}, "ServerScriptService": {"$path": "b.project.json"}}}`,
		"b.project.json": `{"tree": {"$path": "b"}}`,
		"a/A.model.json": "{ // a\n\t\"className\": \"Folder\", \"Children\": [ /* b */ {\"Name\": \"B\", \"ClassName\": \"Folder\", \"id\": \"b\"}, // c\n],\n}",
		"b/C.rbxmx":      `<roblox version="4"><Item class="Folder"><Properties></Properties></Item></roblox>`,
	}
	return open(t, files), game(service("ReplicatedStorage", dir("A", id("a"), dir("B", id("b")))), service("ServerScriptService", dir("C", id("c"))))
}

// PULL_SEEDS asks for a longer run.
func TestPullingThenReadingGivesThePlace(t *testing.T) {
	initialFiles, _ := strconv.Atoi(os.Getenv("PULL_SEEDS"))
	for seed := range max(initialFiles, 20) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			w, source := start(t, seed)
			e := &editor{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), root: source.Root}
			for range 8 {
				for range 1 + e.IntN(12) {
					e.edit()
				}
				before := w.files()
				plan, entry := w.pull(source)
				if len(plan.Warnings) > 0 {
					t.Fatal(plan.Warnings)
				}
				expectSameTree(t, source.Root, w.load())
				w.expectKept(before, entry)
			}
		})
	}
}

// expectKept wants each file either as it was, or in the entry.
func (w workspace) expectKept(before disk, number int) {
	found := w.files()
	if number != 0 {
		entry, err := state.At(w.dir).Entry(number)
		w.must(err)
		for _, item := range entry.Items {
			found[item.File] = string(item.Data)
		}
	}
	for name, content := range before {
		if kept, has := found[name]; !has || kept != content {
			w.Errorf("%s cannot be had back", name)
		}
	}
}
