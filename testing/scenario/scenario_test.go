package scenario

import "testing"

func TestNameOf(t *testing.T) {
	for file, want := range map[string]string{
		"Scenarios/Gems.luau":      "Gems",
		"Scenarios/élan v1.2.luau": "élan v1.2",
		"Scenarios/_draft.luau":    "",
		"Scenarios/2players.luau":  "2players",
		"Scenarios/Buy.lua":        "Buy",
		"Scenarios/world.d.luau":   "",
		"Scenarios/._Gems.luau":    "",
		"Scenarios/Notes.txt":      "",
		"Scenarios/Shop/Gems.luau": "Shop/Gems",
		"Scenarios/_old/Gems.luau": "",
		"Scenarios/lib/Setup.luau": "",
		"scenarios/Gems.luau":      "",
		"src/Scenarios/Gems.luau":  "",
	} {
		if name, ok := NameOf(file); ok != (want != "") || ok && name != want {
			t.Errorf("%s: got %q, %t", file, name, ok)
		}
	}
}

func TestSummary(t *testing.T) {
	for source, want := range map[string]string{
		"-- Gems: are kept.\n--   Even   later.\nreturn f": "are kept. Even later.",
		"--!strict\n\n-- One.\n\n-- About the code below.": "One.",
		"--[[\n\tIn a\n\tblock.\n]]\nreturn f":             "In a block.",
		"--- Three dashes.":                                "Three dashes.",
		"return f -- not at the top":                       "",
	} {
		if got := (Scenario{Name: "Gems", Source: source}).Summary(); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
