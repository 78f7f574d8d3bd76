// Package discover reads from syntax alone which tests a spec declares, and
// whether a script starts a test run. It runs no code, so it works on broken
// and unsaved files too; what only a run can tell is marked as such.
package discover

import (
	"math"
	"strconv"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// maxSteps bounds the work on one question, since locals can be defined in
// terms of each other, or each as twice the last.
const maxSteps = 1000

// values knows what a file's locals are set to.
type values struct {
	ofLocal [][]syntax.Expr // by Local.Index
	steps   int
}

func newValues(file *syntax.File) *values {
	v := &values{ofLocal: make([][]syntax.Expr, file.Locals)}
	syntax.Inspect(file.Body, func(node syntax.Node) bool {
		switch stat := node.(type) {
		case *syntax.LocalFunctionStat:
			v.record(stat.Local, []syntax.Expr{stat.Func}, 0)
		case *syntax.LocalStat:
			for i, local := range stat.Locals {
				v.record(local, stat.Values, i)
			}
		case *syntax.AssignStat:
			for i, target := range stat.Targets {
				if use, ok := target.(*syntax.LocalExpr); ok {
					v.record(use.Local, stat.Values, i)
				}
			}
		}
		return true
	})
	return v
}

// record notes that a local is set to the i-th of a list of values.
func (v *values) record(local *syntax.Local, list []syntax.Expr, i int) {
	var value syntax.Expr
	if i < len(list) {
		value = list[i]
	} else if i == 1 && len(list) == 1 {
		value = protectedResult(list[0])
	}
	if value != nil {
		v.ofLocal[local.Index] = append(v.ofLocal[local.Index], value)
	}
}

// protectedResult returns an expression for what a pcall gives on success, or nil.
func protectedResult(expr syntax.Expr) syntax.Expr {
	call, ok := expr.(*syntax.CallExpr)
	if !ok || variableName(call.Func) != "pcall" || len(call.Args) == 0 {
		return nil
	}
	if function, ok := call.Args[0].(*syntax.FunctionExpr); ok {
		return returned(function.Body)
	}
	return &syntax.CallExpr{Func: call.Args[0], Args: call.Args[1:]}
}

// returned gives the first value of the `return` that ends a block, or nil.
func returned(block *syntax.Block) syntax.Expr {
	if len(block.Stats) == 0 {
		return nil
	}
	if last, ok := block.Stats[len(block.Stats)-1].(*syntax.ReturnStat); ok && len(last.Values) > 0 {
		return last.Values[0]
	}
	return nil
}

func variableName(expr syntax.Expr) string {
	switch variable := expr.(type) {
	case *syntax.GlobalExpr:
		return variable.Name
	case *syntax.LocalExpr:
		return variable.Local.Name
	}
	return ""
}

// ask begins a new question, with a fresh budget of steps.
func (v *values) ask() *values {
	v.steps = maxSteps
	return v
}

func (v *values) step() bool {
	v.steps--
	return v.steps >= 0
}

// certain looks through parentheses, casts and locals that never change.
func (v *values) certain(expr syntax.Expr) syntax.Expr {
	if !v.step() {
		return nil
	}
	switch e := expr.(type) {
	case *syntax.ParenExpr:
		return v.certain(e.Inner)
	case *syntax.CastExpr:
		return v.certain(e.Inner)
	case *syntax.LocalExpr:
		if set := v.ofLocal[e.Local.Index]; len(set) == 1 && !e.Local.Assigned {
			return v.certain(set[0])
		}
	}
	return expr
}

// possible lists what an expression may refer to, down every branch.
func (v *values) possible(expr syntax.Expr) []syntax.Expr {
	var branches []syntax.Expr
	switch e := v.certain(expr).(type) {
	case nil:
		return nil
	case *syntax.LocalExpr:
		branches = v.ofLocal[e.Local.Index]
		expr = e
	case *syntax.IfExpr:
		branches = []syntax.Expr{e.Then, e.Else}
	case *syntax.BinaryExpr:
		switch e.Op {
		case syntax.Or:
			branches = []syntax.Expr{e.Left, e.Right}
		case syntax.And:
			branches = []syntax.Expr{e.Right}
		}
	default:
		expr = e
	}
	if len(branches) == 0 {
		return []syntax.Expr{expr}
	}
	var found []syntax.Expr
	for _, branch := range branches {
		found = append(found, v.possible(branch)...)
	}
	return found
}

// text folds an expression into a string, if it is constant.
func (v *values) text(expr syntax.Expr) (string, bool) {
	switch e := v.certain(expr).(type) {
	case *syntax.StringExpr:
		return e.Value, true
	case *syntax.NumberExpr:
		// Only for these is Luau's spelling plainly the same as Go's.
		if e.Value == math.Trunc(e.Value) && e.Value < 1e15 {
			return strconv.FormatFloat(e.Value, 'f', 0, 64), true
		}
	case *syntax.BinaryExpr:
		if e.Op == syntax.Concat {
			return v.joined([]string{"", "", ""}, []syntax.Expr{e.Left, e.Right})
		}
	case *syntax.InterpolatedExpr:
		return v.joined(e.Strings, e.Exprs)
	}
	return "", false
}

// joined folds expressions and sets them between pieces of text.
func (v *values) joined(pieces []string, exprs []syntax.Expr) (string, bool) {
	whole := pieces[0]
	for i, expr := range exprs {
		text, ok := v.text(expr)
		if !ok {
			return "", false
		}
		whole += text + pieces[i+1]
	}
	return whole, true
}

// member splits `object.name`, `object:name` or `object["name"]`. The object is nil for anything else.
func (v *values) member(expr syntax.Expr) (object syntax.Expr, name string) {
	switch e := expr.(type) {
	case *syntax.FieldExpr:
		return e.Object, e.Name
	case *syntax.IndexExpr:
		if key, ok := v.text(e.Key); ok {
			return e.Object, key
		}
	}
	return nil, ""
}
