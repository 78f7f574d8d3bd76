package doctor

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/testing/run"
)

func TestMentions(t *testing.T) {
	stubs := &run.Script{Source: `return { ["TeleportService.ReserveServer"] = function() end }`}
	for code, want := range map[string]string{
		`game:GetService("AssetService"):SavePlaceAsync()`:                      "AssetService.SavePlaceAsync:1",
		"local a = game.AssetService :: any\nlocal b = (a)\nb:SavePlaceAsync()": "AssetService.SavePlaceAsync:3",
		`print(game:GetService("Players").BubbleChat)`:                          "Players.BubbleChat:1",
		`Instance.new("Part"):UnionAsync({})`:                                   "BasePart.UnionAsync:1",
		`model:FindFirstChildWhichIsA("BasePart"):UnionAsync({})`:               "BasePart.UnionAsync:1",
		"workspace.Terrain\n\t:CopyRegion()":                                    "Terrain.CopyRegion:2",
		`Content.fromObject(image)`:                                             "Content.fromObject:1",
		"service:SavePlaceAsync()\ngame.AssetService:SavePlaceAsync()":          "AssetService.SavePlaceAsync:1?,2",
		`script.Parent:UnionAsync({})`:                                          "BasePart.UnionAsync or GeometryService.UnionAsync:1?",
		"game.AssetService:SavePlaceAsync() local = 1":                          "AssetService.SavePlaceAsync:1",

		`workspace:Raycast() game.Players.PlayerAdded:Connect() part:Destroy()`: "",
		`game.TeleportService:ReserveServer(1)`:                                 "",
		`-- game.AssetService:SavePlaceAsync()`:                                 "",
		`print("game.AssetService:SavePlaceAsync()", players.BubbleChat)`:       "",
		`local game = {} print(game.Stats.ContactsCount)`:                       "",
		`local s = game.Stats s = {} print(s.ContactsCount)`:                    "",
		`workspace.ContactsCount:Destroy()`:                                     "",
		`function Saver:SavePlaceAsync() end saver:SavePlaceAsync()`:            "",
		`saver:SavePlaceAsync() return { SavePlaceAsync = print }`:              "",
		`a:Lerp(b) text:format() signal:Connect(f):Disconnect()`:                "",
	} {
		s := newSearch(stubs)
		s.read("a.luau", false, syntax.Parse(code).Body)
		var got []string
		for _, m := range s.mentions() {
			var lines []string
			for _, use := range m.Uses {
				lines = append(lines, fmt.Sprint(use.Line, map[bool]string{true: "?"}[use.ByName]))
			}
			got = append(got, m.Member+":"+strings.Join(lines, ","))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\ngot  %q\nwant %q", code, got, want)
		}
	}
}
