package core

import (
	"encoding/json"
	"slices"
	"strings"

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
	setField := func(field func(*localizedEntry) *string) engine.Behaviour {
		return editEntry(func(c engine.Call, entry *localizedEntry) { *field(entry) = c.Text(4) })
	}
	c.Define("LocalizationTable", engine.Model{Members: engine.Members{
		"GetEntries":  member.Query(getEntries),
		"SetEntries":  member.Action(setEntries),
		"GetContents": member.Query(func(c engine.Call) any { return contentsOf(entriesOf(c.Self)) }),
		"SetContents": member.Action(setContents),
		"GetString":   member.Query(getString),

		"SetEntryKey":        setField(func(entry *localizedEntry) *string { return &entry.Key }),
		"SetEntrySource":     setField(func(entry *localizedEntry) *string { return &entry.Source }),
		"SetEntryContext":    setField(func(entry *localizedEntry) *string { return &entry.Context }),
		"SetEntryExample":    setField(func(entry *localizedEntry) *string { return &entry.Example }),
		"SetEntryValue":      editEntry(func(c engine.Call, entry *localizedEntry) { entry.setValue(c.Text(4), c.Text(5)) }),
		"RemoveEntry":        member.Action(func(c engine.Call) { storeEntries(c.Self, slices.DeleteFunc(copyEntries(c.Self), entryArg(c).isSame)) }),
		"RemoveEntryValue":   member.Action(func(c engine.Call) { removeValues(c.Self, c.Text(4), entryArg(c).isSame) }),
		"RemoveTargetLocale": member.Action(func(c engine.Call) { removeValues(c.Self, c.Text(1), func(localizedEntry) bool { return true }) }),
	}})
}

// parsedContents is the state of a LocalizationTable, so that a look-up does not parse its JSON again.
type parsedContents struct {
	text    string
	entries []localizedEntry
}

// entriesOf returns a table's rows, which must not be changed.
func entriesOf(table *engine.Instance) []localizedEntry {
	parsed := engine.StateOf[parsedContents](table)
	if text := engine.Get[string](table, "Contents"); text != parsed.text {
		*parsed = parsedContents{text, copyEntries(table)}
	}
	return parsed.entries
}

func copyEntries(table *engine.Instance) (entries []localizedEntry) {
	_ = json.Unmarshal([]byte(engine.Get[string](table, "Contents")), &entries) // a new table has none
	return entries
}

func contentsOf(entries []localizedEntry) string {
	contents, _ := json.Marshal(append([]localizedEntry{}, entries...)) // plain strings cannot fail
	return string(contents)
}

func storeEntries(table *engine.Instance, entries []localizedEntry) {
	table.Store("Contents", contentsOf(entries))
}

// isSame reports whether two rows are one entry: a key identifies it, or else its source and context.
func (entry localizedEntry) isSame(other localizedEntry) bool {
	if entry.Key != "" {
		return entry.Key == other.Key
	}
	return other.Key == "" && entry.Source == other.Source && entry.Context == other.Context
}

// localeIn returns the entry's own spelling of a locale, or else the locale in small letters.
func (entry localizedEntry) localeIn(locale string) string {
	spelling := strings.ToLower(locale)
	for each := range entry.Values {
		if strings.EqualFold(each, locale) && (entry.Values[spelling] == "" || each > spelling) {
			spelling = each
		}
	}
	return spelling
}

func (entry localizedEntry) value(locale string) string { return entry.Values[entry.localeIn(locale)] }

func (entry *localizedEntry) setValue(locale, text string) {
	delete(entry.Values, entry.localeIn(locale))
	if text != "" {
		engine.Put(&entry.Values, strings.ToLower(locale), text)
	}
}

// entryArg reads the key, the source and the context with which a method's arguments begin.
func entryArg(c engine.Call) localizedEntry {
	return localizedEntry{Key: c.Text(1), Source: c.Text(2), Context: c.Text(3), Values: map[string]string{}}
}

// editEntry is a method that changes an entry, which it adds if there is none.
func editEntry(edit func(engine.Call, *localizedEntry)) engine.Behaviour {
	return member.Action(func(c engine.Call) {
		entries, entry := copyEntries(c.Self), entryArg(c)
		at := slices.IndexFunc(entries, entry.isSame)
		if at < 0 {
			at = len(entries)
		} else {
			entry = entries[at]
			entries = slices.Delete(entries, at, at+1)
		}
		edit(c, &entry)
		if entry.Key == "" && entry.Source == "" {
			c.World.Fail("An entry needs a key or a source")
		} else if slices.ContainsFunc(entries, entry.isSame) {
			c.World.Fail("The table already has an entry with this key, or with this source and context")
		}
		storeEntries(c.Self, slices.Insert(entries, at, entry))
	})
}

func removeValues(table *engine.Instance, locale string, matches func(localizedEntry) bool) {
	entries := copyEntries(table)
	for n := range entries {
		if matches(entries[n]) {
			entries[n].setValue(locale, "")
		}
	}
	storeEntries(table, entries)
}

func getString(c engine.Call) any {
	entries, locale := entriesOf(c.Self), c.Text(1)
	if at := slices.IndexFunc(entries, localizedEntry{Key: c.Text(2)}.isSame); at >= 0 {
		return entries[at].value(locale)
	}
	return ""
}

func setContents(c engine.Call) {
	var entries []localizedEntry
	if json.Unmarshal([]byte(c.Text(1)), &entries) != nil {
		c.World.Fail("Can't parse JSON")
	}
	storeEntries(c.Self, entries)
}

func getEntries(c engine.Call) any {
	return member.ArrayOf(c.World, entriesOf(c.Self), func(entry localizedEntry) any {
		return member.Dictionary(c.World, "Key", entry.Key, "Source", entry.Source, "Context", entry.Context, "Example", entry.Example, "Values", member.SortedDictionary(c.World, entry.Values))
	})
}

func setEntries(c engine.Call) {
	rows := member.TableArg(c, 1, "Array")
	var entries []localizedEntry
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
	storeEntries(c.Self, entries)
}
