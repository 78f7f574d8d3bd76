package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestPlacesInEachFormOfTOML(t *testing.T) {
	for _, text := range []string{
		"[places.Match]\r\nproject = 'a\\m.project.json' # c\r\nPlaceId = 22\r\n[places.'Big Arena']\r\nPlaceId = 3\r\nproject = 'b'\r\nplace = 'b.rbxl'",
		"[places]\nMatch = {project = 'a/m.project.json', PlaceId = 22}\n'Big Arena' = {project = 'b', PlaceId = 3, place = 'b.rbxl'}",
		"places.Match.project = 'a/m.project.json'\nplaces.Match.PlaceId = 22\nplaces.'Big Arena' = {project = 'b', PlaceId = 3, place = 'b.rbxl'}",
	} {
		got, err := parse([]byte("PlaceId = 11\n" + text))
		for i := range got.Places {
			got.Places[i].Line = 0
		}
		want := Config{PlaceID: 11, Places: []OtherPlace{{Name: "Match", Project: "a/m.project.json", PlaceID: 22}, {Name: "Big Arena", Project: "b", Place: "b.rbxl", PlaceID: 3}}}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestBadPlacesSayWhatToWrite(t *testing.T) {
	const match = "[places.Match]\nproject = 'm'\nPlaceId = 22\n"
	for text, want := range map[string]string{
		"places = 1":                                      ":1: places must hold one named table",
		"[[places]]\nproject = 'm'":                       ":1: places must hold one named table",
		"[places]\nproject = 'm'":                         ":2: places.project must be one table",
		"[[places.Match]]\nproject = 'm'":                 ":1: places.Match must be one table",
		"\n[places.Match]":                                ":2: the place Match has no project\n  Name its project file",
		"[places.Match]\nproject = 'm'":                   ":1: the place Match has no PlaceId\n  Add the id",
		"[places.Match]\nproject = 1":                     ":2: project must be the path",
		"[places.Match]\nPlaceId = '22'":                  ":2: PlaceId must be a whole number above 0 in [places.Match]",
		"[places.Match]\nPlaceId = 0":                     ":2: PlaceId must be a whole number above 0",
		"[places.Match]\nplace_id = 2":                    ":2: unknown setting \"place_id\" in [places.Match]\n  Spell it PlaceId.",
		match + "seed = 1":                                ":4: unknown setting \"seed\" in [places.Match]\n  It is a setting of the whole game",
		match + "[places.Match.more]":                     ":4: unknown setting \"more\" in [places.Match]\n  A place has project",
		match + match:                                     ":4: not valid TOML",
		"PlaceId = 22\n" + match:                          ":4: the place Match has the same PlaceId as the main place, 22",
		match + "[places.A]\nproject='m'\nPlaceId = 22":   ":6: the place A has the same PlaceId as Match, 22",
		match + "[places.match]\nproject='m'\nPlaceId= 2": ":4: the places Match and match differ only in case",
		"[places.Main]":                                   ":1: the name Main means the project's own place",
		"[places.\"a\\nb\"]":                              `:1: "a\nb" cannot name a place`,
		"[Places.Match]":                                  ":1: unknown setting \"Places\"\n  Spell it places.",
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), FileName+want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}
