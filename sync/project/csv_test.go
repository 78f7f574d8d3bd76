package project

import "testing"

func TestLocalizationTables(t *testing.T) {
	for text, want := range map[string]string{
		"":                               `[]`,
		"Key,Source":                     `[]`,
		"KEY, source , es\nk,s,e\n \t\n": `[{"key":"k","source":"s","values":{"es":"e"}}]`,
		"Key\rk\r":                       `[{"key":"k","values":{}}]`,
		"Source,Key,fr,de,,Context,Example\n\"a, <b>\",k,é,d,lost,c,e\n,,x,,,,\n\n5\" nail,,,,,,\n": `[{"key":"k","context":"c","example":"e","source":"a, <b>","values":{"de":"d","fr":"é"}},` +
			`{"source":"5\" nail","values":{}}]`,
	} {
		table := disk{"src/a.csv": text}.load(t).Child("a")
		expect(t, table.Class, "LocalizationTable")
		expect(t, table.Properties, map[string]any{"Contents": want})
	}
}

func TestSuspiciousCSV(t *testing.T) {
	disk{"src/a.csv": "Key;Source\na;b\n"}.load(t, "src/a.csv:1: the first row has no Key or Source column")
	disk{"src/a.csv": "Key;Source\na;b, c\n"}.refuse(t, "src/a.csv:1: the first row has no Key or Source column")
	disk{"src/a.csv": "Key,Source\na,b\nc,d,e\n"}.refuse(t, "src/a.csv:3: invalid CSV: wrong number of fields")
}
