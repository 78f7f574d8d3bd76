package live_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/project"
)

// roundTrip returns G as the files have it, and as Studio gives it back.
func (r *rig) roundTrip() (sent, back *tree.Instance) {
	loaded, err := project.Load(r.projectFile(), project.Options{})
	check(r.t, err)
	game, _, err := live.ReadPlace(studiotest.Context(r.t), studiotest.Session(r.t, r.bridge))
	check(r.t, err)
	return loaded.Root.Child("ReplicatedStorage").Child("Game"), game.Child("ReplicatedStorage").Child("Game")
}

func TestEveryTypeOfValueGoesToStudioAndBack(t *testing.T) {
	r := serving(t, oneWay, files{
		"a.model.json": `{"className": "Folder", "attributes": {
			"brick": {"BrickColor": 21}, "bytes": {"BinaryString": "/wA="}, "color": {"Color3": [0.25, 0.5, 1]},
			"frame": {"CFrame": {"position": [1, 2, 3], "orientation": [[0, 1, 0], [1, 0, 0], [0, 0, -1]]}},
			"colors": {"ColorSequence": {"keypoints": [{"time": 0, "color": [1, 0, 0]}, {"time": 1, "color": [0, 0, 1]}]}},
			"numbers": {"NumberSequence": {"keypoints": [{"time": 0, "value": 1, "envelope": 0.5}, {"time": 1, "value": 2, "envelope": 0}]}},
			"item": {"EnumItem": {"type": "Material", "value": 512}}, "range": {"NumberRange": [1, 2]}, "rect": {"Rect": [[1, 2], [3, 4]]},
			"udim": {"UDim": [0.5, 2]}, "udim2": {"UDim2": [[0.5, 2], [1, -3]]}, "v2": {"Vector2": [1, 2]}, "v3": {"Vector3": [1, 2, 3]},
			"no": false, "zero": 0, "empty": ""}}`,
		"b.model.json": `{"className": "Part", "properties": {"CustomPhysicalProperties": {"PhysicalProperties":
			{"density": 2, "friction": 0.5, "elasticity": 0.25, "frictionWeight": 3, "elasticityWeight": 4, "acousticAbsorption": 0.5}}}}`,
		"c.model.json": `{"className": "Handles", "properties": {"Faces": {"Faces": ["Top", "Back"]}}}`,
		"d.model.json": `{"className": "ArcHandles", "properties": {"Axes": {"Axes": ["Y"]}}}`,
		"e.model.json": `{"className": "RayValue", "properties": {"Value": {"Ray": {"origin": [1, 2, 3], "direction": [4, 5, 6]}}}}`,
		"f.model.json": `{"className": "TextLabel", "properties": {"FontFace": {"family": "rbxasset://fonts/families/Arial.json", "weight": "Bold", "style": "Italic"}}}`,
		"g.model.json": `{"className": "IntValue", "properties": {"Value": 9007199254740991}}`,
		"h.model.json": `{"className": "MeshPart", "properties": {"MeshContent": "rbxassetid://1", "Size": [1, 2, 3]}}`,
	})
	equal(t, strings.TrimSpace(r.warnings()), "")
	sent, back := r.roundTrip()
	for _, instance := range sent.Children {
		got := diff.SettingsOf(back.Child(instance.Name))
		for key, want := range diff.SettingsOf(instance) {
			if !syncwire.Alike(syncwire.Encode(want), syncwire.Encode(got[key])) {
				t.Errorf("%s of %s came back as %v, not %v", key, instance.Name, got[key], want)
			}
		}
	}
}

func TestModelsThatStudioSavedArriveWhole(t *testing.T) {
	models := os.DirFS(testenv.SharedData(t, "models"))
	r := newRig(t, nil)
	check(t, fs.WalkDir(models, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".rbxm" {
			data, _ := fs.ReadFile(models, name)
			file := strings.ReplaceAll(name, "/", "-")
			r.write(file, string(data))
			if _, err := project.Load(r.projectFile(), project.Options{}); err != nil {
				r.remove(file) // a project takes only those with one root
			}
		}
		return err
	}))
	r.serve(oneWay).settle()
	r.awaitWarning(`Unable to create an Instance of type "PackageLink"`)
	equal(t, strings.Contains(r.warnings(), "refused to set"), false)
	sent, _ := r.roundTrip()
	equal(t, len(sent.Children) > 10, true)
	all := outline(&tree.Instance{Children: []*tree.Instance{{Name: "ReplicatedStorage", Children: []*tree.Instance{sent}}}})
	r.expectStudio(slices.DeleteFunc(all, func(line string) bool {
		return strings.HasSuffix(line, " PackageLink") || strings.HasSuffix(line, " Lighting") // no script can make these
	})...)
	r.offline(oneWay, func() {})
	r.expectChanges()
}
