package live_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/live"
)

func TestStylesFollowTheirFile(t *testing.T) {
	rule := func(styles string) string {
		return `{"className": "StyleRule", "properties": {"Properties": {"Attributes": {` + styles + `}}}}`
	}
	saved, err := modelfile.Encode(&tree.Instance{Class: "StyleRule", Properties: map[string]any{
		"Properties": value.Attributes{"TextSize": float32(14), "ZIndex": int32(2)},
	}}, modelfile.RBXM)
	check(t, err)
	r := serving(t, oneWay, files{
		"a.model.json": rule(`"Text": {"String": "$Token"}, "Size": {"UDim2": [[1, 2], [3, 4]]}, "AutomaticSize": {"EnumItem": {"type": "AutomaticSize", "value": 3}}`),
		"b.rbxm":       string(saved),
	})
	expect := func(name, want string) {
		t.Helper()
		_, back := r.roundTrip()
		equal(t, fmt.Sprint(back.Child(name).Properties["Properties"]), want)
	}
	equal(t, r.run(`return game.ReplicatedStorage.Game.a:GetProperty("Size") == UDim2.new(1, 2, 3, 4)`), "true")
	sent, _ := r.roundTrip()
	expect("a", fmt.Sprint(sent.Child("a").Properties["Properties"]))
	expect("b", "map[TextSize:14 ZIndex:2]")

	r.write("a.model.json", rule(`"Text": {"String": "Hi"}`))
	r.settle()
	expect("a", "map[Text:Hi]")
	r.write("a.model.json", `{"className": "StyleRule"}`)
	r.settle()
	expect("a", "map[]")
	equal(t, strings.TrimSpace(r.warnings()), "")
}

func TestAFolderUnderTheGameIsRead(t *testing.T) {
	r := serving(t, oneWay, files{"a.luau": ""})
	r.run(`Instance.new("ModuleScript", Instance.new("Folder", game))`)
	game, _, err := live.ReadPlace(studiotest.Context(t), studiotest.Session(t, r.bridge))
	check(t, err)
	equal(t, game.Find("Folder", "ModuleScript") != nil, true)
}
