package coverage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
)

// File is the coverage of one file. Each list is in the order of its lines.
type File struct {
	File      string     `json:"file"`
	Lines     []Line     `json:"lines"`
	Functions []Function `json:"functions"`
	Branches  []Branch   `json:"branches"`
}

// Line is a line on which a statement begins. Where several do, its count is that of the one that ran most.
type Line struct {
	Line  int   `json:"line"`
	Count int64 `json:"count"`
}

// Function is how often a function was called.
type Function struct {
	// Name is empty for a function that has none.
	Name  string `json:"name"`
	Line  int    `json:"line"`
	Count int64  `json:"count"`
	Range *Range `json:"range,omitempty"`
}

// Branch is how often one way of an `if` was taken, or one operand of `and` and `or` was evaluated.
type Branch struct {
	// Line is that of the statement that has the branch, so it is one of the file's Lines.
	Line int `json:"line"`
	// Choice is the same for the branches of one `if`, or of one chain of `and` and `or`.
	Choice int        `json:"choice"`
	Kind   BranchKind `json:"kind"`
	Count  int64      `json:"count"`
	Range  *Range     `json:"range,omitempty"`
}

// BranchKind is which way a Branch is.
type BranchKind string

// The kinds of branch.
const (
	Then    BranchKind = "then"
	Else    BranchKind = "else"
	NoElse  BranchKind = "no else" // every condition of an `if` with no `else` was false
	Operand BranchKind = "operand"
)

var branchKinds = map[bytecode.CounterKind]BranchKind{
	bytecode.Then: Then, bytecode.Else: Else, bytecode.MissingElse: NoElse, bytecode.Operand: Operand,
}

// Range is where some code is. Columns count UTF-16 units from 0. Code that was compiled to Luau has none.
type Range struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
}

// newFile takes nil counts for a file that never ran.
func newFile(name, source string, chunk *bytecode.Chunk, counts []int64, sources *compiled.Map) File {
	if counts == nil {
		counts = make([]int64, len(chunk.Counted))
	}
	f := File{File: sources.SourceFile(name), Functions: []Function{}, Branches: []Branch{}}
	text := newColumns(source)
	most := map[int]int64{}
	// around has the statements that the counter is inside, outermost first.
	var around []bytecode.Counter
	for i, counter := range chunk.Counters {
		for len(around) > 0 && !contains(around[len(around)-1], counter.Start) {
			around = around[:len(around)-1]
		}
		line := int(chunk.Counted[i])
		kind, isBranch := branchKinds[counter.Kind]
		if isBranch {
			line = int(around[len(around)-1].Start.Line)
		} else if counter.Kind == bytecode.Statement {
			around = append(around, counter)
		}
		if sources.IsAdded(name, line) {
			continue
		}
		_, line = sources.Source(name, line)
		var where *Range
		if f.File == name && counter.Kind != bytecode.Statement {
			where = &Range{int(counter.Start.Line), text.column(counter.Start), int(counter.End.Line), text.column(counter.End)}
		}
		switch {
		case isBranch:
			f.Branches = append(f.Branches, Branch{line, counter.Choice, kind, counts[i], where})
		case counter.Kind == bytecode.FunctionEntry:
			f.Functions = append(f.Functions, Function{counter.Name, line, counts[i], where})
		case counter.Kind == bytecode.Statement:
			most[line] = max(most[line], counts[i])
		}
	}
	for _, line := range slices.Sorted(maps.Keys(most)) {
		f.Lines = append(f.Lines, Line{line, most[line]})
	}
	f.Branches = withoutLoneBranches(f.Branches)
	slices.SortStableFunc(f.Functions, func(a, b Function) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(f.Branches, func(a, b Branch) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Choice, b.Choice)) })
	return f
}

func contains(code bytecode.Counter, at bytecode.Position) bool {
	return !isBefore(at, code.Start) && isBefore(at, code.End)
}

func isBefore(a, b bytecode.Position) bool {
	return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column
}

// withoutLoneBranches drops what is left of a choice whose other operands are constants.
func withoutLoneBranches(branches []Branch) []Branch {
	sizes := map[int]int{}
	for _, branch := range branches {
		sizes[branch.Choice]++
	}
	return slices.DeleteFunc(branches, func(branch Branch) bool { return sizes[branch.Choice] == 1 })
}

// columns has, for each line that is not ASCII, the UTF-16 column of each of its bytes.
type columns map[int32][]int

func newColumns(source string) columns {
	all := columns{}
	var number int32
	for line := range strings.Lines(source) {
		number++
		if !strings.ContainsFunc(line, func(r rune) bool { return r >= 0x80 }) {
			continue
		}
		ofByte, column := make([]int, len(line)+1), 0
		for at, letter := range line {
			ofByte[at] = column
			column += utf16.RuneLen(letter)
		}
		ofByte[len(line)] = column
		all[number] = ofByte
	}
	return all
}

func (c columns) column(at bytecode.Position) int {
	if ofByte := c[at.Line]; int(at.Column) < len(ofByte) {
		return ofByte[at.Column]
	}
	return int(at.Column)
}
