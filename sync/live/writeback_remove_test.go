package live_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

func TestDeletingAFolderInStudioKeepsTheFilesThatStudioNeverHad(t *testing.T) {
	project := strings.Replace(namedProject, `"tree"`, `"globIgnorePaths": ["**/*.spec.luau"], "tree"`, 1)
	for name, c := range map[string]struct {
		before files
		code   string
		after  files
		studio []string
	}{
		"a deletion": {
			files{"k/init.luau": "k", "k/x.luau": "x", "k/x.meta.json": "{}", "k/x.spec.luau": "spec", "k/in/y.luau": "y", "k/doc/README.md": "r"},
			`G.k:Destroy()`,
			files{"k/x.spec.luau": "spec", "k/doc/README.md": "r"},
			[]string{"k Folder", "k.doc Folder"},
		},
		"a cut and paste": {
			files{"k/x.luau": "x", "k/x.spec.luau": "spec", "to/": ""},
			`local copy = G.k:Clone() G.k:Destroy() copy.Parent = G.to`,
			files{"k/x.spec.luau": "spec", "to/k/x.luau": "x"},
			[]string{"k Folder", "to Folder", "to.k Folder", "to.k.x ModuleScript x"},
		},
		"nothing else in it": {files{"k/README.md": "r"}, `G.k:Destroy()`, files{"k/README.md": "r"}, []string{"k Folder"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.before["/default.project.json"] = project
			c.before["gone/.gitkeep"] = ""
			r := serving(t, twoWay, c.before)
			r.run(c.code + ` G.gone:Destroy()`)
			r.settle()
			r.expectFiles(c.after)
			r.expectStudio(c.studio...)
			r.awaitWarning("src/k stays")
		})
	}
}

func TestDeletingALinkedFolderInStudioRemovesOnlyTheLink(t *testing.T) {
	r := newRig(t, files{"/lib/a.luau": "a", "/lib/README.md": "r"})
	testenv.Symlink(t, r.path("/lib"), r.path("k"))
	r.serve(twoWay).settle()
	r.run(`G.k:Destroy()`)
	r.expectChanges("deleted src/k")
	equal(t, r.read("/lib/a.luau")+r.read("/lib/README.md"), "ar")
}
