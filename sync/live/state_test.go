package live_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
)

// What is in .rbxls, once a disk, a merge or an editor has damaged it and left it valid JSON.

func TestAGarbledBaseLosesNothing(t *testing.T) {
	t.Run("a record with no key", func(t *testing.T) {
		syncsFromBase(t, func(string) []byte { return []byte(`{"put": [{"name": "its own parent"}]}`) })
	})
	for seed := range uint64(*garbles / 40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			syncsFromBase(t, func(revision string) []byte { return garble(rand.New(rand.NewPCG(5, seed)), revision, 12) })
		})
	}
}

func syncsFromBase(t *testing.T, damage func(revision string) []byte) {
	r := serving(t, twoWay, files{"a.luau": "a", "f/init.luau": "f", "f/b.luau": "b", "p.model.json": `{"className": "Part", "properties": {"Locked": true}}`})
	r.offline(twoWay, func() {
		bases, _ := filepath.Glob(r.path("/.rbxls/sync/*/*.jsonl"))
		whole, err := os.ReadFile(bases[0])
		check(t, err)
		base := damage(strings.Fields(string(whole))[0])
		t.Logf("the base is %s", base)
		check(t, os.WriteFile(bases[0], base, 0o666))
		r.write("a.luau", "saved in a file")
		r.run(`G.f.b.Source = "typed in Studio"`)
	})
	_, _, err := live.SyncedWithStudio(studiotest.Context(t), studiotest.Session(t, r.bridge), r.projectFile())
	check(t, err)
	r.now()
	r.stop()
	everything := fmt.Sprint(r.files(), outline(r.studio.Tree(t)))
	for _, item := range r.kept() {
		everything += string(item.Data)
	}
	mentions(t, everything, "saved in a file", "typed in Studio")
}

func TestAGarbledEntryIsExportedOrRefused(t *testing.T) {
	const dumped = `[{"id": 2, "parent": 1, "name": "made", "class": "Part", "settings": ` + someSettings + `},
		{"id": 3, "parent": 2, "name": "s", "class": "Script", "source": "s"},
		{"id": 5, "parent": 3, "name": "v", "class": "ObjectValue", "settings": [{"key": "Value", "value": ["Ref", 2]}, {"key": "#tag", "value": true}]}]`
	random, exported := rand.New(rand.NewPCG(7, 8)), 0
	for range *garbles {
		item := state.Item{Kind: state.Instances, Data: garble(random, dumped, 15)}
		if model, err := live.Export(item); err == nil {
			exported++
			if _, err := modelfile.Decode("exported", model); err != nil {
				t.Fatalf("%s gives a model that cannot be read: %v", item.Data, err)
			}
		}
	}
	if exported == 0 {
		t.Error("every entry was refused")
	}
}
