package discover

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// eachCalled visits every function that a script calls, directly or as in pcall(f, ...).
func eachCalled(file *syntax.File, visit func(function syntax.Expr)) {
	syntax.Inspect(file.Body, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			visit(call.Func)
			if len(call.Args) > 0 {
				visit(call.Args[0])
			}
		}
		return true
	})
}

// IdleEnding returns where a script's last statement begins, if that only keeps
// the script alive: a wait by itself, or a `while true` loop with no way out.
func IdleEnding(file *syntax.File) (start syntax.Position, isIdle bool) {
	statements := file.Body.Stats
	if len(statements) == 0 {
		return start, false
	}
	switch last := statements[len(statements)-1].(type) {
	case *syntax.CallStat:
		return last.Start, isWait(file, last.Call) && !isShort(last.Call)
	case *syntax.WhileStat:
		condition, isCall := last.Condition.(*syntax.CallExpr)
		always, isBool := last.Condition.(*syntax.BoolExpr)
		isEndless := isBool && always.Value || isCall && isWait(file, condition)
		return last.Start, isEndless && !hasWayOut(last.Body)
	}
	return start, false
}

func isWait(file *syntax.File, call *syntax.CallExpr) bool {
	_, member := newValues(file).ask().member(call.Func)
	return slices.Contains([]string{"wait", "yield", "Wait"}, member) || variableName(call.Func) == "wait"
}

// longestUsefulWait, in seconds, separates a wait for late results from one that is meant never to end.
const longestUsefulWait = 60

func isShort(wait *syntax.CallExpr) bool {
	if len(wait.Args) == 0 {
		return false
	}
	seconds, isNumber := wait.Args[0].(*syntax.NumberExpr)
	return isNumber && seconds.Value <= longestUsefulWait
}

func hasWayOut(loop *syntax.Block) (found bool) {
	syntax.Inspect(loop, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.BreakStat, *syntax.ReturnStat:
			found = true
		case *syntax.FunctionExpr:
			return false
		}
		return !found
	})
	return found
}
