package scenario

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// Outline is what syntax shows of a scenario's file. Only a run can tell all of its tests.
type Outline struct {
	// Range is where the file makes and returns its function or its table, or else the file's start.
	Range syntax.Range
	// IsFunction is true if the file is sure to return one function.
	IsFunction bool
	Entries    []Entry // in the file's order
}

// Entry is where the file puts a test into the table that it returns.
type Entry struct {
	Name string
	// Dynamic is true if the name is not constant, or the entry is made under a condition or in a loop.
	Dynamic         bool
	Range, KeyRange syntax.Range
	// Line is where the entry begins, or for a dynamic one where its function does.
	Line int
}

// Outline reads the file, which need not be free of errors.
func (s Scenario) Outline() Outline {
	body := syntax.Parse(s.Source).Body
	returns := returnsOf(body)
	start := syntax.Position{Line: 1}
	if len(returns) == 0 {
		return Outline{Range: syntax.Range{Start: start, End: start}}
	}
	last := returns[len(returns)-1]
	o := Outline{Range: last.Range}
	if len(returns) > 1 || len(last.Values) == 0 {
		return o
	}
	switch returned := bare(last.Values[0]).(type) {
	case *syntax.FunctionExpr:
		o.IsFunction = true
	case *syntax.TableExpr:
		o.addItems(returned)
	case *syntax.LocalExpr:
		o.addEntriesOf(returned.Local, body)
	}
	return o
}

// returnsOf leaves out the returns of nested functions.
func returnsOf(body *syntax.Block) (returns []*syntax.ReturnStat) {
	syntax.Inspect(body, func(node syntax.Node) bool {
		if returned, isReturn := node.(*syntax.ReturnStat); isReturn {
			returns = append(returns, returned)
		}
		_, isExpression := node.(syntax.Expr)
		return !isExpression
	})
	return returns
}

// bare removes brackets and casts.
func bare(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return bare(e.Inner)
	case *syntax.CastExpr:
		return bare(e.Inner)
	}
	return e
}

func (o *Outline) addItems(table *syntax.TableExpr) {
	for _, item := range table.Items {
		if item.Key != nil {
			o.add(syntax.Range{Start: item.Key.Span().Start, End: item.Value.Span().End}, item.Key, item.Value, true)
		}
	}
}

// addEntriesOf finds what the file puts into a local's table.
func (o *Outline) addEntriesOf(table *syntax.Local, body *syntax.Block) {
	if table.Assigned {
		return
	}
	for _, top := range body.Stats {
		syntax.Inspect(top, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.LocalStat:
				if at := slices.Index(n.Locals, table); at >= 0 && at < len(n.Values) {
					if made, isTable := bare(n.Values[at]).(*syntax.TableExpr); isTable {
						o.Range.Start = n.Start
						o.addItems(made)
					}
				}
			case *syntax.FunctionStat:
				o.add(n.Range, keyIn(table, n.Target), n.Func, node == top)
			case *syntax.AssignStat:
				for at := range min(len(n.Targets), len(n.Values)) {
					o.add(n.Range, keyIn(table, n.Targets[at]), n.Values[at], node == top)
				}
			}
			return true
		})
	}
}

// keyIn returns the key of `table.key` or `table[key]`, and nil for any other target.
func keyIn(table *syntax.Local, target syntax.Expr) syntax.Expr {
	var object, key syntax.Expr
	switch t := target.(type) {
	case *syntax.FieldExpr:
		object, key = t.Object, &syntax.StringExpr{Range: t.NameRange, Value: t.Name}
	case *syntax.IndexExpr:
		object, key = t.Object, t.Key
	}
	if local, isLocal := object.(*syntax.LocalExpr); isLocal && local.Local == table {
		return key
	}
	return nil
}

func (o *Outline) add(whole syntax.Range, key, value syntax.Expr, alwaysRuns bool) {
	if key == nil {
		return
	}
	entry := Entry{Range: whole, KeyRange: key.Span(), Line: int(whole.Start.Line)}
	name, isConstant := bare(key).(*syntax.StringExpr)
	if isConstant {
		entry.Name = name.Value
	}
	if !isConstant || !alwaysRuns {
		// A run knows such a test only by the line of its function.
		function, isFunction := bare(value).(*syntax.FunctionExpr)
		if !isFunction {
			return
		}
		entry.Dynamic = true
		entry.Line = int(function.Start.Line)
	}
	o.Entries = append(o.Entries, entry)
}

// Tests returns a Scenario for each of the file's tests, by line and then by name. found has the
// line of each that a run found, or 0. An entry that the run did not find is nil, and is kept so that it fails.
func (s Scenario) Tests(o Outline, found map[string]int) []Scenario {
	byName := map[string]Scenario{}
	s.Line = int(o.Range.Start.Line)
	for name, line := range found {
		test := s
		test.Test = name
		test.Line = cmp.Or(line, s.Line)
		byName[name] = test
	}
	declaredAt := map[string]int{}
	for _, entry := range o.Entries {
		if entry.Dynamic || entry.Name == "" {
			continue
		}
		test := s
		test.Test = entry.Name
		test.Line = entry.Line
		test.Replaces = declaredAt[entry.Name]
		byName[entry.Name] = test
		declaredAt[entry.Name] = entry.Line
	}
	var tests []Scenario
	for _, test := range byName {
		tests = append(tests, test)
	}
	if tests == nil {
		return []Scenario{s}
	}
	slices.SortFunc(tests, func(a, b Scenario) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Test, b.Test)) })
	return tests
}

// Path returns the scenario's name, and then the test's if it has one.
func (s Scenario) Path() []string {
	if s.Test == "" {
		return []string{s.Name}
	}
	return []string{s.Name, s.Test}
}

// FullName is the name of the scenario's case.
func (s Scenario) FullName() string { return strings.Join(s.Path(), " ") }

// TestSeparator joins a scenario's name and a test's in an argument of `rbxls run`.
const TestSeparator = "::"

// Argument returns what asks `rbxls run` for this scenario or test.
func (s Scenario) Argument() string {
	if s.Test == "" && s.Line > 0 {
		return fmt.Sprintf("%s:%d", s.Name, s.Line)
	}
	return strings.Join(s.Path(), TestSeparator)
}

var notInFolderName = regexp.MustCompile(`[^a-z0-9]+`)

// longestFolderName leaves room in a path on Windows.
const longestFolderName = 40

// BaselineFolder returns the folder of the scenario's baselines, within that of all.
// A test's name can be any text, so a hash keeps apart those that would make the same folder name.
func (s Scenario) BaselineFolder() string {
	if s.Test == "" {
		return s.Name
	}
	words := notInFolderName.ReplaceAllString(strings.ToLower(s.Test), "-")
	words = strings.Trim(words[:min(len(words), longestFolderName)], "-")
	hash := sha256.Sum256([]byte(s.Test))
	return fmt.Sprintf("%s/%s-%x", s.Name, cmp.Or(words, "test"), hash[:4])
}
