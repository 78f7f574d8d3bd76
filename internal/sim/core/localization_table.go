package core

import (
	"encoding/json"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// A localizedEntry is a row of Contents, the JSON that files store and no script sees.
type localizedEntry struct {
	Key     string            `json:"key,omitempty"`
	Context string            `json:"context,omitempty"`
	Example string            `json:"example,omitempty"`
	Source  string            `json:"source,omitempty"`
	Values  map[string]string `json:"values"`
}

func defineLocalizationTable(c *engine.Catalog) {
	c.Define("LocalizationTable", engine.Model{Members: engine.Members{"GetEntries": member.Query(getEntries), "SetEntries": member.Action(setEntries)}})
}

func getEntries(c engine.Call) any {
	var entries []localizedEntry
	_ = json.Unmarshal([]byte(engine.Get[string](c.Self, "Contents")), &entries) // a new table has none
	return member.ArrayOf(c.World, entries, func(entry localizedEntry) any {
		return member.Dictionary(c.World, "Key", entry.Key, "Source", entry.Source, "Context", entry.Context, "Example", entry.Example, "Values", member.SortedDictionary(c.World, entry.Values))
	})
}

func setEntries(c engine.Call) {
	rows := member.TableArg(c, 1, "Array")
	entries := []localizedEntry{}
	for _, row := range rows.All {
		if row.AsTable() == nil {
			c.FailArgument(1, "Unable to cast to Dictionary")
		}
		field := func(name string) vm.Value { return row.AsTable().Get(vm.String(name)) }
		text := func(v vm.Value) string {
			text, _ := v.AsString()
			return text
		}
		entry := localizedEntry{text(field("Key")), text(field("Context")), text(field("Example")), text(field("Source")), map[string]string{}}
		if values := field("Values").AsTable(); values != nil {
			for locale, translation := range values.All {
				entry.Values[text(locale)] = text(translation)
			}
		}
		entries = append(entries, entry)
	}
	contents, _ := json.Marshal(entries) // plain strings cannot fail
	c.Self.Store("Contents", string(contents))
}
