// Package jestsnap edits Jest-Lua's snapshot files. It changes only the values that it is given,
// so that comments, and the snapshots of tests that did not run, stay as they are.
package jestsnap

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// Jest keeps a spec's snapshots beside it, in a module in Folder that has the spec's name and Suffix.
const (
	Folder = "__snapshots__"
	Suffix = ".snap"
)

// Empty is a file with no snapshots yet.
const Empty = "-- Jest Roblox Snapshot v1, http://roblox.github.io/jest-roblox-internal/snapshot-testing\nlocal exports = {}\nreturn exports\n"

var errLayout = errors.New("it does not end by returning a table of snapshots, as Jest's files do")

// entry is one snapshot in a file.
type entry struct {
	key   string
	value syntax.Range
	// start is where its statement begins.
	start syntax.Position
}

// layout is where a file has its snapshots.
type layout struct {
	// assigned has the statements like `exports[key] = value`, and listed the items of the table's constructor.
	assigned, listed []entry
	// name is that of the local which is returned. Without one, the table itself is.
	name  string
	table *syntax.TableExpr
	end   syntax.Position // where the return begins
}

type edit struct {
	from, to int
	text     string
}

// Set returns a file's text with these snapshots added or replaced.
func Set(source string, snapshots map[string]string) (string, error) {
	file, err := read(source)
	if err != nil {
		return "", err
	}
	offset := offsetsIn(source)
	known := map[string]entry{}
	for _, e := range slices.Concat(file.listed, file.assigned) {
		known[e.key] = e
	}
	var edits []edit
	next := 0 // the first assigned entry that does not sort before the key
	for _, key := range slices.SortedFunc(maps.Keys(snapshots), compareKeys) {
		value := literal(snapshots[key], "\n")
		if old, isKnown := known[key]; isKnown {
			edits = append(edits, edit{offset(old.value.Start), offset(old.value.End), value})
			continue
		}
		for next < len(file.assigned) && compareKeys(file.assigned[next].key, key) < 0 {
			next++
		}
		at, text := file.end, fmt.Sprintf("%s[ %s ] = %s\n\n", file.name, literal(key, ""), value)
		if file.name == "" {
			at = file.table.Start
			at.Column++
			text = fmt.Sprintf("\n\t[ %s ] = %s,", literal(key, ""), value)
		} else if next < len(file.assigned) {
			at = file.assigned[next].start
		}
		edits = append(edits, edit{offset(at), offset(at), text})
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })

	var result strings.Builder
	done := 0
	for _, e := range edits {
		result.WriteString(source[done:e.from] + e.text)
		done = e.to
	}
	return result.String() + source[done:], nil
}

func read(source string) (file layout, err error) {
	parsed := syntax.Parse(source)
	if len(parsed.Errors) > 0 {
		return file, fmt.Errorf("line %d: %s", parsed.Errors[0].Start.Line, parsed.Errors[0].Message)
	}
	stats := parsed.Body.Stats
	if len(stats) == 0 {
		return file, errLayout
	}
	last, returns := stats[len(stats)-1].(*syntax.ReturnStat)
	if !returns || len(last.Values) != 1 {
		return file, errLayout
	}
	file.end = last.Start
	switch returned := last.Values[0].(type) {
	case *syntax.TableExpr:
		file.table = returned
	case *syntax.LocalExpr:
		file.readLocal(returned.Local, stats)
	}
	if file.table == nil {
		return file, errLayout
	}
	for _, item := range file.table.Items {
		if key, isText := item.Key.(*syntax.StringExpr); isText {
			file.listed = append(file.listed, entry{key: key.Value, value: item.Value.Span()})
		}
	}
	return file, nil
}

func (l *layout) readLocal(local *syntax.Local, stats []syntax.Stat) {
	l.name = local.Name
	for _, stat := range stats {
		switch stat := stat.(type) {
		case *syntax.LocalStat:
			if stat.Locals[0] == local && len(stat.Values) > 0 {
				l.table, _ = stat.Values[0].(*syntax.TableExpr)
			}
		case *syntax.AssignStat:
			if key, isSnapshot := keyIn(local, stat.Targets[0]); isSnapshot {
				l.assigned = append(l.assigned, entry{key, stat.Values[0].Span(), stat.Start})
			}
		}
	}
}

// keyIn reads `table["key"]`.
func keyIn(table *syntax.Local, target syntax.Expr) (string, bool) {
	index, isIndex := target.(*syntax.IndexExpr)
	if !isIndex {
		return "", false
	}
	object, isLocal := index.Object.(*syntax.LocalExpr)
	key, isText := index.Key.(*syntax.StringExpr)
	if !isLocal || !isText || object.Local != table {
		return "", false
	}
	return key.Value, true
}

func offsetsIn(source string) func(syntax.Position) int {
	starts := []int{0}
	for line := range strings.Lines(source) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return func(at syntax.Position) int { return starts[at.Line-1] + int(at.Column) }
}

// literal writes a long string as Jest does, unless that would not read back the same.
// Luau drops a line break that comes first, so lead may be one.
func literal(text, lead string) string {
	isUnsafe := func(r rune) bool { return r != '\n' && r != '\t' && unicode.IsControl(r) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isUnsafe) || lead == "" && strings.HasPrefix(text, "\n") {
		return syntax.Quote(text)
	}
	level := "="
	for strings.Contains(text+"]", "]"+level+"]") {
		level += "="
	}
	return "[" + level + "[" + lead + text + "]" + level + "]"
}

var number = regexp.MustCompile(`\d+`)

// compareKeys is Jest's order, in which "test 2" comes before "test 10".
func compareKeys(a, b string) int {
	withLength := func(digits string) string { return fmt.Sprintf("%03d%s", len(digits), digits) }
	return cmp.Compare(number.ReplaceAllStringFunc(a, withLength), number.ReplaceAllStringFunc(b, withLength))
}
