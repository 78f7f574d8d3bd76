package project

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// A localizationEntry is a row in the form that LocalizationTable.Contents holds.
type localizationEntry struct {
	Key     string            `json:"key,omitempty"`
	Context string            `json:"context,omitempty"`
	Example string            `json:"example,omitempty"`
	Source  string            `json:"source,omitempty"`
	Values  map[string]string `json:"values"`
}

func (l *loader) localizationTable(instance *tree.Instance, text string) error {
	file := instance.Origin.File
	// Excel's "Macintosh" CSV ends rows with a lone CR.
	reader := csv.NewReader(strings.NewReader(strings.ReplaceAll(text, "\r", "\n")))
	reader.LazyQuotes = true
	header, _ := reader.Read()
	for i, cell := range header {
		header[i] = columnName(cell)
	}
	rows, err := readRows(reader, file)
	if header != nil && !slices.Contains(header, "Key") && !slices.Contains(header, "Source") {
		problem := &diag.Diagnostic{
			File: file, Line: 1,
			Message: "the first row has no Key or Source column, so no row can be used",
			Fix:     "Start the file with a row such as Key,Source,Context,Example,es and separate cells with commas.",
		}
		// Rojo makes an empty table of such a file, if it is CSV at all.
		if err != nil {
			return problem
		}
		l.warn(problem)
	}
	if err != nil {
		return err
	}

	entries := []localizationEntry{}
	for _, row := range rows {
		if entry := newLocalizationEntry(header, row); entry.Key != "" || entry.Source != "" {
			entries = append(entries, entry)
		}
	}
	var contents strings.Builder
	encoder := json.NewEncoder(&contents)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(entries); err != nil {
		return unreadable(file, err)
	}
	instance.Class = "LocalizationTable"
	instance.Properties = map[string]any{"Contents": strings.TrimSuffix(contents.String(), "\n")}
	return nil
}

var localizationColumns = []string{"Key", "Source", "Context", "Example"}

// columnName reads a header's cell as it was meant, so that "key" is not taken for a locale.
func columnName(cell string) string {
	cell = strings.TrimSpace(cell)
	for _, known := range localizationColumns {
		if strings.EqualFold(cell, known) {
			return known
		}
	}
	return cell
}

func readRows(reader *csv.Reader, file string) (rows [][]string, _ error) {
	for len(rows) <= maxValues {
		row, err := reader.Read()
		parseError, invalid := errors.AsType[*csv.ParseError](err)
		switch {
		case len(row) == 1 && strings.TrimSpace(row[0]) == "":
		case invalid:
			return nil, &diag.Diagnostic{
				File: file, Line: parseError.StartLine,
				Message: "invalid CSV: " + parseError.Err.Error(),
				Fix:     "Give each row as many cells as the header, and quote those that hold a comma.",
			}
		case err != nil:
			return rows, nil // the end
		default:
			rows = append(rows, row)
		}
	}
	return nil, tooMany(file, "rows")
}

func newLocalizationEntry(header, row []string) localizationEntry {
	entry := localizationEntry{Values: map[string]string{}}
	for i, cell := range row {
		switch column := header[i]; {
		case cell == "" || column == "":
		case column == "Key":
			entry.Key = cell
		case column == "Source":
			entry.Source = cell
		case column == "Context":
			entry.Context = cell
		case column == "Example":
			entry.Example = cell
		default:
			entry.Values[column] = cell
		}
	}
	return entry
}

// CSV returns the file that gives a LocalizationTable these Contents, if one can.
func CSV(contents string) (text string, ok bool) {
	var entries []struct {
		localizationEntry
		Examples string `json:"examples"` // Studio's spelling
	}
	decoder := json.NewDecoder(strings.NewReader(contents))
	decoder.DisallowUnknownFields()
	if checkUTF8("", contents) != nil || decoder.Decode(&entries) != nil {
		return "", false
	}
	used := map[string]bool{}
	for _, entry := range entries {
		for locale, translation := range entry.Values {
			if locale == "" || locale != columnName(locale) || slices.Contains(localizationColumns, locale) {
				return "", false
			} else if translation != "" {
				used[locale] = true
			}
		}
	}
	locales := slices.Sorted(maps.Keys(used))
	rows := [][]string{slices.Concat(localizationColumns, locales)}
	for _, entry := range entries {
		if entry.Key == "" && entry.Source == "" {
			return "", false
		}
		row := []string{entry.Key, entry.Source, entry.Context, entry.Example + entry.Examples}
		for _, locale := range locales {
			row = append(row, entry.Values[locale])
		}
		rows = append(rows, row)
	}
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(rows) // into memory
	return out.String(), !strings.Contains(out.String(), "\r")
}
