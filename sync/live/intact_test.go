package live_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

// A change arrives whole, and changes nothing beside it.

func TestMovingOneOfTwoJoinedPartsLeavesTheOther(t *testing.T) {
	frame := func(x int) string { return fmt.Sprintf("[%d, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]", x) }
	for class, properties := range map[string]func(gap int) string{
		"WeldConstraint": func(int) string { return "" },
		"Weld":           func(gap int) string { return `"C0": ` + frame(gap) },
		"Motor6D":        func(gap int) string { return `"C1": ` + frame(-gap) },
	} {
		t.Run(class, func(t *testing.T) {
			model := func(a, b int) string {
				return fmt.Sprintf(`{"className": "Model", "children": [
					{"name": "Joint", "className": %q, "properties": {%s}, "attributes": {"Rojo_Target_Part0": "a", "Rojo_Target_Part1": "b"}},
					{"name": "A", "className": "Part", "id": "a", "properties": {"CFrame": %s}},
					{"name": "B", "className": "Part", "id": "b", "properties": {"CFrame": %s}}]}`, class, properties(b-a), frame(a), frame(b))
			}
			const state = `local m = workspace.Game.m return m.A.Position.X, m.B.Position.X, m.Joint.Active`
			r := serving(t, oneWay, files{
				"/default.project.json": `{"name": "Game", "placeId": 7, "tree": {"$className": "DataModel", "Workspace": {"Game": {"$path": "src"}}}}`,
				"m.model.json":          model(0, 5),
			})
			for _, at := range [][2]int{{0, 9}, {3, 9}, {1, 2}} {
				r.write("m.model.json", model(at[0], at[1]))
				r.settle()
				equal(t, r.run(state), fmt.Sprint(at[0], at[1], true))
			}
			r.studio.Undo(t)
			equal(t, r.run(state), "3 9 true")
		})
	}
}

func TestPropertiesAndAttributesFollowACutAndPaste(t *testing.T) {
	r := serving(t, twoWay, files{
		"f/s.server.luau":  "s",
		"f/s.meta.json":    `{"properties": {"Disabled": true, "RunContext": "Client", "Tags": ["T"]}, "attributes": {"At": {"Vector3": [1, 2, 3]}}}`,
		"f/init.meta.json": `{"attributes": {"Level": 3}}`, "f/plain.luau": "plain", "to/": "",
	})
	r.run(`_G.clipboard = G.f:Clone() G.f.Parent = nil`)
	r.expectChanges("deleted src/f")
	r.run(`_G.clipboard.Parent = G.to`)
	r.settle()
	equal(t, strings.TrimSpace(r.warnings()), "")
	equal(t, len(r.files()), 4)

	r.reopen(nil)
	r.settle()
	equal(t, r.run(`local f = G.to.f return f:GetAttribute("Level"), f.s.Disabled, f.s.RunContext, f.s:HasTag("T"), f.s:GetAttribute("At")`),
		"3 true Enum.RunContext.Client true 1, 2, 3")
}

func TestRestoreMakesNoSecondScript(t *testing.T) {
	const meta = `{"attributes": {"A": 1}}`
	for name, c := range map[string]struct {
		before files
		code   string
		since  files
		after  files
	}{
		"a script that became a folder": {files{"a.luau": "old"}, `G.a.Source = "new"`,
			files{"a/init.luau": "new", "a/b.luau": "b"}, files{"a/init.luau": "old", "a/b.luau": "b"}},
		"with its meta file": {files{"a.server.luau": "old", "a.meta.json": meta}, `G.a:Destroy()`,
			files{"a/init.server.lua": "new"}, files{"a/init.server.lua": "old", "a/init.meta.json": meta}},
		"a plain folder": {files{"a.luau": "old"}, `G.a:Destroy()`,
			files{"a/b.luau": "b"}, files{"a/init.luau": "old", "a/b.luau": "b"}},
		"a folder that became a script": {files{"a/init.luau": "old", "a/b.luau": "b"}, `G.a:Destroy()`,
			files{"a.luau": "new", "a.meta.json": meta}, files{"a/init.luau": "old", "a/b.luau": "b", "a/init.meta.json": meta}},
		"another extension": {files{"a.lua": "old"}, `G.a.Source = "new"`,
			files{"a.luau": "new"}, files{"a.luau": "old"}},
		"the same name with another class": {files{"a.client.luau": "old"}, `G.a:Destroy()`,
			files{"a.server.luau": "s"}, files{"a.client.luau": "old", "a.server.luau": "s"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := serving(t, twoWay, c.before)
			r.run(c.code)
			r.settle()
			r.stop()
			r.checkOut(c.since)
			r.rbxls(0, "restore", "1")
			r.expectFiles(c.after)
		})
	}
}

func TestNoMoveInStudioBreaksALink(t *testing.T) {
	r := newRig(t, files{"/shared/b.luau": "b", "/one.luau": "one", "holder/a.luau": "a", "own/c.luau": "c", "to/": ""})
	for link, target := range map[string]string{"lib": "../shared", "one.luau": "../one.luau", "holder/lib": "../../shared", "own/d.luau": "c.luau"} {
		testenv.Symlink(t, target, r.path(link))
	}
	r.serve(twoWay).settle()
	before := r.files()
	for _, name := range []string{"lib", "one", "holder"} {
		r.run(`G.` + name + `.Parent = G.to`)
		r.question("symbolic link", "would break")
		equal(t, maps.Equal(r.files(), before), true)
		r.run(`G.to.` + name + `.Parent = G`)
	}
	r.run(`_G.child = new("ModuleScript", "child", G.one)`)
	r.question("src/one.luau is a symbolic link")

	r.run(`_G.child:Destroy() G.lib.Name = "library" G.own.Parent = G.to`)
	r.settle()
	equal(t, r.read("library/b.luau")+r.read("to/own/d.luau"), "bc")
	_, err := os.Readlink(r.path("library"))
	check(t, err)
}
