package core

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// LocaleID is the language of every player, and of Roblox itself.
const LocaleID = "en-us"

func defineTranslators(c *engine.Catalog) {
	forPlayer := func(c engine.Call) any {
		member.ClassArg(c, 1, "Player")
		return newTranslator(c.Self, LocaleID)
	}
	forLocale := func(c engine.Call) any { return newTranslator(c.Self, c.Text(1)) }
	c.Define("LocalizationService", engine.Model{Members: engine.Members{
		"GetTranslatorForPlayer":      member.Query(forPlayer),
		"GetTranslatorForPlayerAsync": member.AsyncQuery(forPlayer),
		"GetTranslatorForLocaleAsync": member.AsyncQuery(forLocale),
	}.With(member.Constant(LocaleID), "RobloxLocaleId", "SystemLocaleId")})
	c.Define("LocalizationTable", engine.Model{Members: engine.Members{"GetTranslator": member.Query(forLocale)}})
	c.Define("Translator", engine.Model{Members: engine.Members{
		"LocaleId":    member.StoredOr("LocaleId", LocaleID),
		"Translate":   member.Limited(member.Query(translate), "there is no cloud table, and a source with parameters matches nothing"),
		"FormatByKey": member.Limited(member.Query(formatByKey), "there is no cloud table, and local numbers and dates are only in English"),
	}})
}

// translator is the state of a Translator.
type translator struct {
	// from is the LocalizationTable or the LocalizationService that made it.
	from   *engine.Instance
	locale string
}

func (t *translator) Trace(m *vm.Marker) { m.Mark(t.from.Value()) }

func newTranslator(from *engine.Instance, locale string) *engine.Instance {
	made := member.NewRecord(from.Side(), "Translator", "LocaleId", locale)
	*engine.StateOf[translator](made) = translator{from, locale}
	return made
}

// tables returns those that the translator searches, in order: a table comes before those above it.
func (t *translator) tables() (tables []*engine.Instance) {
	if t.from.IsA("LocalizationService") {
		return tablesUnder(t.from)
	}
	for table := t.from; table != nil; table = member.Ancestor(table, member.OfClass("LocalizationTable")) {
		tables = append(tables, table)
	}
	return tables
}

func tablesUnder(parent *engine.Instance) (tables []*engine.Instance) {
	for _, table := range member.ChildrenOfClass(parent, "LocalizationTable") {
		tables = append(append(tables, tablesUnder(table)...), table)
	}
	return tables
}

func languageOf(locale string) string {
	language, _, _ := strings.Cut(strings.ToLower(locale), "-")
	return language
}

// find returns the first matching entry's text in the translator's locale, or else in its language.
func (t *translator) find(matches func(localizedEntry) bool) (text string, found bool) {
	for _, table := range t.tables() {
		for _, entry := range entriesOf(table) {
			if !matches(entry) {
				continue
			}
			text = cmp.Or(entry.value(t.locale), entry.value(languageOf(t.locale)))
			if text == "" && languageOf(t.locale) == languageOf(engine.Get[string](table, "SourceLocaleId")) {
				text = entry.Source
			}
			if text != "" {
				return text, true
			}
		}
	}
	return "", false
}

// noteCloudTable names a method whose answer may be in the game's cloud table, which the simulator does not have.
func (t *translator) noteCloudTable(method string) {
	if t.from.IsA("LocalizationService") {
		t.from.World().NoteInert("Translator." + method)
	}
}

// translate prefers the entry whose context is the end of a path, then one with no context, then any.
func (t *translator) translate(source, path string) string {
	inContext := func(entry localizedEntry) bool {
		return entry.Context != "" && strings.HasSuffix(strings.ToLower("game."+path), strings.ToLower(entry.Context))
	}
	for _, prefers := range []func(localizedEntry) bool{
		inContext,
		func(entry localizedEntry) bool { return entry.Context == "" },
		func(localizedEntry) bool { return true },
	} {
		if text, found := t.find(func(entry localizedEntry) bool { return entry.Source == source && prefers(entry) }); found {
			return text
		}
	}
	if languageOf(t.locale) != languageOf(LocaleID) {
		t.noteCloudTable("Translate")
		if slices.ContainsFunc(t.tables(), hasSourceParameters) {
			t.from.World().NoteInert("Translator.Translate")
		}
	}
	return source
}

func hasSourceParameters(table *engine.Instance) bool {
	return slices.ContainsFunc(entriesOf(table), func(entry localizedEntry) bool { return strings.Contains(entry.Source, "{") })
}

func translate(c engine.Call) any {
	return engine.StateOf[translator](c.Self).translate(c.Text(2), c.Instance(1).FullName())
}

func formatByKey(c engine.Call) any {
	t, key := engine.StateOf[translator](c.Self), c.Text(1)
	format, found := t.find(func(entry localizedEntry) bool { return key != "" && entry.Key == key })
	if !found {
		t.noteCloudTable("FormatByKey")
		c.World.Fail("Key %q not found for locale %s", key, t.locale)
	}
	return t.format(c, format, c.Arg(2).AsTable())
}
