package live_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/live"
)

// From Studio to the files.

func TestChangesInStudioReachTheFiles(t *testing.T) {
	const meta = `{"attributes": {"A": 1}}`
	const model = `{"className": "Model", "childOrder": ["a.luau"]}`
	for name, c := range map[string]struct {
		before files
		code   string
		after  files
	}{
		"typing in a tab": {files{"a.luau": "one"}, `local editor = game:GetService("ScriptEditorService")
			editor:OpenScriptDocumentAsync(G.a) editor:FindScriptDocument(G.a):EditTextAsync("s", 1, 4, 1, 4)`, files{"a.luau": "ones"}},
		"each class": {nil, `new("Script", "s", G, "s") new("LocalScript", "c", G, "c") new("Folder", "f", G)`,
			files{"s.server.luau": "s", "c.client.luau": "c", "f/": ""}},
		"the neighbours' extension": {files{"a.lua": "a"}, `new("ModuleScript", "b", G, "b")`, files{"a.lua": "a", "b.lua": "b"}},
		"a run context": {nil, `local s = new("Script", "s", nil, "s") s.RunContext = Enum.RunContext.Client s.Parent = G`,
			files{"s.server.luau": "s", "s.meta.json": "{\n  \"properties\": {\n    \"RunContext\": \"Client\"\n  }\n}\n"}},
		"a pasted tree": {nil, `local m = new("ModuleScript", "m", nil, "m") new("Script", "s", new("Folder", "f", m), "s") m.Parent = G`,
			files{"m/init.luau": "m", "m/f/s.server.luau": "s"}},
		"a first child": {files{"a.luau": "a", "a.meta.json": meta}, `new("ModuleScript", "b", G.a, "b")`,
			files{"a/init.luau": "a", "a/init.meta.json": meta, "a/b.luau": "b"}},
		"a rename":                   {files{"a.server.lua": "a", "a.meta.json": meta}, `G.a.Name = "b"`, files{"b.server.lua": "a", "b.meta.json": meta}},
		"a change of case":           {files{"a.luau": "a"}, `G.a.Name = "A"`, files{"A.luau": "a"}},
		"a renamed folder":           {files{"f/a.luau": "a", "f/README.md": "r"}, `G.f.Name = "g"`, files{"g/a.luau": "a", "g/README.md": "r"}},
		"a move with an edit":        {files{"a.luau": "a", "f/b.luau": "b"}, `G.a.Source = "c" G.a.Parent = G.f`, files{"f/a.luau": "c", "f/b.luau": "b"}},
		"a move into what is new":    {files{"a.luau": "a"}, `G.a.Parent = new("Folder", "f", G)`, files{"f/a.luau": "a"}},
		"a swap of names":            {files{"a.luau": "a", "b.luau": "b"}, `local a, b = G.a, G.b a.Name, b.Name = "b", "a"`, files{"a.luau": "b", "b.luau": "a"}},
		"a swap of parent and child": {files{"f/g/a.luau": "a"}, `local f, g = G.f, G.f.g g.Parent = G f.Parent = g`, files{"g/a.luau": "a", "g/f/": ""}},
		"a deletion":                 {files{"a.luau": "a", "a.meta.json": meta, "f/g/b.luau": "b"}, `G.a:Destroy() G.f:Destroy()`, files{}},
		"a survivor":                 {files{"f/a.luau": "a", "f/b.luau": "b"}, `G.f.a.Parent = G G.f:Destroy()`, files{"a.luau": "a"}},
		"another class":              {files{"a.luau": "a"}, `G.a:Destroy() new("Script", "a", G, "b")`, files{"a.server.luau": "b"}},
		"names that mean something": {nil, `new("ModuleScript", "init", G, "i") new("ModuleScript", "a.server", G, "a")`,
			files{"init/init.luau": "i", "a.server/init.luau": "a"}},
		"scripts in a pulled model": {files{"m/init.meta.json": model, "m/a.luau": "a"}, `G.m.a.Source = "b" new("Script", "s", G.m, "s")`,
			files{"m/init.meta.json": model, "m/a.luau": "b", "m/s.server.luau": "s"}},
		"odd names": {nil, `new("ModuleScript", "é 世.spec", G, "a")`, files{"é 世.spec.luau": "a"}},
	} {
		for when, offline := range map[string]bool{"connected": false, "disconnected": true} {
			t.Run(name+", "+when, func(t *testing.T) {
				if name == "a change of case" {
					testenv.SkipUnderWine(t, "a rename that only changes case does nothing")
				}
				r := serving(t, twoWay, c.before)
				if offline {
					r.offline(twoWay, func() { r.run(c.code) })
				} else {
					r.run(c.code)
				}
				inStudio := outline(r.studio.Tree(t))
				r.settle()
				r.expectFiles(c.after)
				r.expectStudio(inStudio...)
				equal(t, len(r.studio.UndoSteps(t)), 1)
			})
		}
	}
}

func TestWhatIsOverwrittenOrDeletedInTheFilesIsKept(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "text of a", "f/b.luau": "text of b"})
	r.run(`G.a.Source = "" G.f:Destroy()`)
	r.settle()
	r.expectFiles(files{"a.luau": ""})
	r.expectKept("text of a", "text of b")
}

func TestNamesThatNoFileMayHaveAreNeverWritten(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "a"})
	for _, name := range []string{"../out", "..", ".", "", `..\out`, "/tmp/out", "C:out", "CON", "nul.x", "a?", "dot.", "space ", ".git", "A", strings.Repeat("名", 100)} {
		for _, class := range []string{"Folder", "ModuleScript"} {
			if name == ".git" && class != "Folder" {
				continue // .git.luau is a file like any other
			}
			r.run(`_G.made = new("` + class + `", [[` + name + `]], G)`)
			r.question("could not go to the files", "Rename")
			r.run(`_G.made:Destroy()`)
		}
	}
	r.run(`G.a.Name = "../a"`)
	r.question("Rename")
	r.expectFiles(files{"a.luau": "a"})
	equal(t, r.read("/a.luau")+r.read("/out.luau"), "")

	r.run(`G["../a"].Name = "b"`)
	r.expectChanges("moved a to src/b.luau")
}

func TestPackagesAndBuildOutputAreNeverWritten(t *testing.T) {
	before := files{"/.gitignore": "/src/out\n", "out/a.luau": "built", "Packages/_Index/x_y@1.0.0/y/init.luau": "installed", "data.json": "1"}
	r := serving(t, twoWay, before)
	inFiles, inStudio := r.files(), outline(r.studio.Tree(t))
	r.run(`G.out.a.Source = "edited" new("Script", "b", G.out) G.Packages._Index["x_y@1.0.0"].y.Source = "edited" G.data.Source = "return 2"`)
	question := r.question("git ignores this", "installed package", "src/data.json")
	r.answer(question.ID, live.KeepStudio)
	r.question("git ignores this", "installed package")
	r.expectFiles(inFiles)

	r.answer(question.ID, live.KeepFiles)
	r.settle()
	r.expectStudio(inStudio...)
	r.expectKept("edited", "return 2")
}

func TestOtherInstancesWaitForPull(t *testing.T) {
	r := serving(t, twoWay, files{"p.model.json": `{"className": "Part"}`})
	r.run(`new("Part", "Brick", G) G.p:Destroy()`)
	r.question("Brick (Part) was made in Studio", "rbxls pull", "p was deleted in Studio")
	r.expectFiles(files{"p.model.json": `{"className": "Part"}`})
	r.expectStudio("Brick Part")
}

func TestOneWaySyncWritesNoFileAndLosesNoEdit(t *testing.T) {
	before := files{"a.luau": "a", "b.luau": "b", "c.luau": "c"}
	r := serving(t, oneWay, before)
	r.run(`G.a.Source = "edited" G.b:Destroy() new("Script", "d", G, "made")`)
	equal(t, r.question("3 changes", "two-way sync is off").Quiet, true)
	r.expectFiles(before)

	r.write("c.luau", "saved")
	r.answer(r.question().ID, live.KeepFiles)
	r.settle()
	r.expectStudio("a ModuleScript a", "b ModuleScript b", "c ModuleScript saved")
	r.expectKept("edited", "made")
}

func TestAFileWhoseNameStudioCutsStillSyncs(t *testing.T) {
	long := strings.Repeat("n", 120) + ".luau"
	r := serving(t, twoWay, files{long: "a", "b.luau": "b"})
	r.run(`G.b.Source = "edited"`)
	r.settle()
	r.expectFiles(files{long: "a", "b.luau": "edited"})
}
