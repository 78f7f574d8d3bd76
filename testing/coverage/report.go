package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/testing/event"
)

// Report lists files by name.
type Report []File

// Covered returns how many of the file's lines ran.
func (f File) Covered() int { return Report{f}.Totals().Lines.Covered }

// Totals adds up the files.
func (r Report) Totals() (totals event.Coverage) {
	add := func(to *event.Covered, count int64) {
		to.Total++
		to.Covered += int(min(count, 1))
	}
	for _, file := range r {
		for _, line := range file.Lines {
			add(&totals.Lines, line.Count)
		}
		for _, function := range file.Functions {
			add(&totals.Functions, function.Count)
		}
		for _, branch := range file.Branches {
			add(&totals.Branches, branch.Count)
		}
	}
	return totals
}

// share is one of the three totals.
type share struct {
	event.Covered
	of string
}

// shares leaves out those of which the code has none.
func (r Report) shares() []share {
	totals := r.Totals()
	all := []share{{totals.Lines, "lines"}, {totals.Functions, "functions"}, {totals.Branches, "branches"}}
	return slices.DeleteFunc(all, func(s share) bool { return s.Total == 0 })
}

// text rounds down, so that only full coverage reads 100%.
func (s share) text(verb string) string {
	return fmt.Sprintf("%.1f%% of %s%s (%d of %d)", float64(s.Covered.Covered*1000/s.Total)/10, s.of, verb, s.Covered.Covered, s.Total)
}

func describe(shares []share) string {
	texts := []string{shares[0].text(" covered")}
	for _, s := range shares[1:] {
		texts = append(texts, s.text(""))
	}
	return strings.Join(texts, ", ")
}

// String sums the report up.
func (r Report) String() string {
	if len(r) == 0 {
		return "no lines to cover"
	}
	return describe(r.shares())
}

// Shortfall says which totals are below a percentage, or is empty if none is.
func (r Report) Shortfall(minimum float64) string {
	if len(r) == 0 && minimum > 0 {
		return fmt.Sprintf("coverage cannot reach the minimum of %g%%, since the project has no lines to cover outside its tests and packages", minimum)
	}
	low := slices.DeleteFunc(r.shares(), func(s share) bool { return float64(s.Covered.Covered*100)/float64(s.Total) >= minimum })
	if len(low) == 0 {
		return ""
	}
	return fmt.Sprintf("coverage is below the minimum of %g%%: %s", minimum, describe(low))
}

// Gap is a line with code that did not run, and a few words for it.
type Gap struct {
	Line int
	Text string
}

var neverTaken = map[BranchKind]string{Then: "never true", Else: "never false", NoElse: "never false", Operand: "an operand never evaluated"}

// Gaps returns at most one for each line, in order.
func (f File) Gaps() (gaps []Gap) {
	for _, line := range f.Lines {
		if line.Count == 0 {
			gaps = append(gaps, Gap{line.Line, "not covered"})
		}
	}
	for _, function := range f.Functions {
		if function.Count == 0 {
			gaps = append(gaps, Gap{function.Line, "never called"})
		}
	}
	for _, branch := range f.Branches {
		if branch.Count == 0 {
			gaps = append(gaps, Gap{branch.Line, "partly covered: " + neverTaken[branch.Kind]})
		}
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int { return cmp.Compare(a.Line, b.Line) })
	return slices.CompactFunc(gaps, func(a, b Gap) bool { return a.Line == b.Line })
}
