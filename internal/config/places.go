package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
)

// OtherPlace is a [places.NAME] table: one of the game's places beside the project's own.
type OtherPlace struct {
	Name    string
	Project string // a project file or its folder, relative to the folder of rbxls.toml, with "/"
	Place   string // a saved place to add that project to, written like Project
	PlaceID int64
	Line    int // of the table's first key
}

const (
	placesKey    = "places"
	placeExample = "For example:\n[places.Match]\nproject = \"match.project.json\"\nPlaceId = 22"
	// placeKeyDepth is that of places.NAME.key.
	placeKeyDepth = 3
	// mainPlace is what scenarios and logs call the project's own place.
	mainPlace = "main"
)

// A place's name is shown in logs, and typed in scenarios and commands.
var placeName = regexp.MustCompile(`^\pL[\pL\pN_ -]*$`)

// keyLines has the first line on which each path of keys is written. keySeparator joins a path.
type keyLines map[string]int

const keySeparator = "\x00"

func (l keyLines) add(path []string, line int) {
	for end := range path {
		if key := strings.Join(path[:end+1], keySeparator); l[key] == 0 {
			l[key] = line
		}
	}
}

// find gives a key inside an inline table the line of that table.
func (l keyLines) find(path ...string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if line := l[strings.Join(path, keySeparator)]; line > 0 {
			return line
		}
	}
	return 0
}

func problemAt(line int, message, fix string) *diag.Diagnostic {
	return &diag.Diagnostic{File: FileName, Line: line, Message: message, Fix: fix}
}

// setPlaces stores the value of "places", which may be nil. The other settings must be stored first.
func (c *Config) setPlaces(value any, lines keyLines) error {
	tables, isTable := value.(map[string]any)
	if !isTable && value != nil {
		return problemAt(lines.find(placesKey), "places must hold one named table for each of the game's other places", placeExample)
	}
	names := slices.Sorted(maps.Keys(tables))
	slices.SortStableFunc(names, func(a, b string) int { return lines.find(placesKey, a) - lines.find(placesKey, b) })
	for _, name := range names {
		place, err := readPlace(name, tables[name], lines)
		if err != nil {
			return err
		}
		for _, other := range c.Places {
			switch {
			case strings.EqualFold(other.Name, name):
				return problemAt(place.Line, fmt.Sprintf("the places %s and %s differ only in case", other.Name, name), "Rename one of them.")
			case other.PlaceID == place.PlaceID:
				return sameID(place, lines.find(placesKey, name, "PlaceId"), other.Name)
			}
		}
		if place.PlaceID == c.PlaceID {
			return sameID(place, lines.find(placesKey, name, "PlaceId"), "the main place")
		}
		c.Places = append(c.Places, place)
	}
	return nil
}

func sameID(place OtherPlace, line int, other string) error {
	return problemAt(line, fmt.Sprintf("the place %s has the same PlaceId as %s, %d", place.Name, other, place.PlaceID), "Give each place its own, since a teleport finds a place by it.")
}

// CheckMainID refuses a place that has the id which the project file gives the main place.
func (c Config) CheckMainID(id int64) error {
	for _, place := range c.Places {
		if place.PlaceID == id {
			return sameID(place, place.Line, "the main place")
		}
	}
	return nil
}

func readPlace(name string, value any, lines keyLines) (OtherPlace, error) {
	place := OtherPlace{Name: name, Line: lines.find(placesKey, name)}
	table, isTable := value.(map[string]any)
	switch {
	case !isTable:
		return place, problemAt(place.Line, fmt.Sprintf("places.%s must be one table, with a project and a PlaceId", name), placeExample)
	case strings.EqualFold(name, mainPlace):
		return place, problemAt(place.Line, fmt.Sprintf("the name %s means the project's own place", name), "Put that place's PlaceId at the top of the file, or choose another name.")
	case !placeName.MatchString(name):
		return place, problemAt(place.Line, fmt.Sprintf("%q cannot name a place", name), "Start with a letter, and use only letters, digits, spaces, _ and -, as in [places.Match].")
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if message, fix := place.set(key, table[key]); message != "" {
			return place, problemAt(lines.find(placesKey, name, key), fmt.Sprintf("%s in [places.%s]", message, name), fix)
		}
	}
	switch {
	case place.Project == "":
		return place, problemAt(place.Line, fmt.Sprintf("the place %s has no project", name), `Name its project file, as in project = "match.project.json".`)
	case place.PlaceID == 0:
		return place, problemAt(place.Line, fmt.Sprintf("the place %s has no PlaceId", name), "Add the id that the game teleports to, as in PlaceId = 22.")
	}
	return place, nil
}

// set stores one setting, or says what is wrong with it.
func (p *OtherPlace) set(key string, value any) (message, fix string) {
	switch {
	case key == "project" && !storePath(&p.Project, value):
		return "project must be the path of a project file", `For example: project = "match.project.json"`
	case key == "place" && !storePath(&p.Place, value):
		return "place must be the path of a place file", `For example: place = "match.rbxl"`
	case key == "PlaceId" && (!store(&p.PlaceID, value) || p.PlaceID <= 0):
		return "PlaceId must be a whole number above 0", "For example: PlaceId = 22"
	}
	message = fmt.Sprintf("unknown setting %q", key)
	for _, known := range []string{"project", "PlaceId", "place"} {
		if key == known {
			return "", ""
		}
		if isSpellingOf(known, key) {
			return message, fmt.Sprintf("Spell it %s.", known)
		}
	}
	if IsKey(key) {
		return message, "It is a setting of the whole game, so move it above the first [places] table."
	}
	return message, "A place has project, PlaceId and place."
}
