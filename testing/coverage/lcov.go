package coverage

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// LCOV returns the report as an lcov tracefile.
func (r Report) LCOV() []byte {
	var out bytes.Buffer
	for _, file := range r {
		if strings.ContainsAny(file.File, "\r\n") {
			continue // the format has no way to write this name
		}
		totals := Report{file}.Totals()
		fmt.Fprintf(&out, "TN:\nSF:%s\n", file.File)
		file.writeFunctions(&out)
		fmt.Fprintf(&out, "FNF:%d\nFNH:%d\n", totals.Functions.Total, totals.Functions.Covered)
		file.writeBranches(&out)
		fmt.Fprintf(&out, "BRF:%d\nBRH:%d\n", totals.Branches.Total, totals.Branches.Covered)
		for _, line := range file.Lines {
			fmt.Fprintf(&out, "DA:%d,%d\n", line.Line, line.Count)
		}
		fmt.Fprintf(&out, "LF:%d\nLH:%d\nend_of_record\n", totals.Lines.Total, totals.Lines.Covered)
	}
	return out.Bytes()
}

// writeFunctions gives each its own name, since that is how lcov tells them apart.
func (f File) writeFunctions(out *bytes.Buffer) {
	uses := map[string]int{}
	names := make([]string, len(f.Functions))
	for i, function := range f.Functions {
		name := function.Name
		if name == "" || uses[name] > 0 {
			name += "@" + strconv.Itoa(function.Line)
		}
		if function.Name == "" {
			name = "function" + name
		}
		uses[name]++
		if uses[name] > 1 {
			name += "#" + strconv.Itoa(uses[name])
		}
		names[i] = name
		fmt.Fprintf(out, "FN:%d,%s\n", function.Line, name)
	}
	for i, function := range f.Functions {
		fmt.Fprintf(out, "FNDA:%d,%s\n", function.Count, names[i])
	}
}

// writeBranches numbers the choices of each line, and the branches of each choice, from 0.
func (f File) writeBranches(out *bytes.Buffer) {
	ran := map[int]bool{}
	for _, line := range f.Lines {
		ran[line.Line] = line.Count > 0
	}
	block, number := 0, 0
	for i, branch := range f.Branches {
		switch {
		case i == 0 || branch.Line != f.Branches[i-1].Line:
			block = 0
			number = 0
		case branch.Choice != f.Branches[i-1].Choice:
			block++
			number = 0
		default:
			number++
		}
		taken := "-"
		if ran[branch.Line] {
			taken = strconv.FormatInt(branch.Count, 10)
		}
		fmt.Fprintf(out, "BRDA:%d,%d,%d,%s\n", branch.Line, block, number, taken)
	}
}
