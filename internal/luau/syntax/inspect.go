package syntax

// Inspect calls visit on node and, unless that returns false, on each
// statement and expression within it, in source order.
func Inspect(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	switch n := node.(type) {
	case *InterpolatedExpr:
		inspectAll(visit, n.Exprs...)
	case *FieldExpr:
		Inspect(n.Object, visit)
	case *IndexExpr:
		inspectAll(visit, n.Object, n.Key)
	case *CallExpr:
		Inspect(n.Func, visit)
		inspectAll(visit, n.Args...)
	case *FunctionExpr:
		Inspect(n.Body, visit)
	case *TableExpr:
		for _, item := range n.Items {
			inspectAll(visit, item.Key, item.Value)
		}
	case *ParenExpr:
		Inspect(n.Inner, visit)
	case *CastExpr:
		Inspect(n.Inner, visit)
	case *UnaryExpr:
		Inspect(n.Operand, visit)
	case *BinaryExpr:
		inspectAll(visit, n.Left, n.Right)
	case *IfExpr:
		inspectAll(visit, n.Condition, n.Then, n.Else)
	case *BadExpr:
		inspectAll(visit, n.Parts...)
	case *Block:
		inspectAll(visit, n.Stats...)
	case *LocalStat:
		inspectAll(visit, n.Values...)
	case *LocalFunctionStat:
		Inspect(n.Func, visit)
	case *FunctionStat:
		inspectAll[Node](visit, n.Target, n.Func)
	case *AssignStat:
		inspectAll(visit, n.Targets...)
		inspectAll(visit, n.Values...)
	case *CompoundAssignStat:
		inspectAll(visit, n.Target, n.Value)
	case *CallStat:
		Inspect(n.Call, visit)
	case *IfStat:
		inspectAll[Node](visit, n.Condition, n.Then, n.Else)
	case *WhileStat:
		inspectAll[Node](visit, n.Condition, n.Body)
	case *RepeatStat:
		inspectAll[Node](visit, n.Body, n.Condition)
	case *ForStat:
		inspectAll[Node](visit, n.From, n.To, n.Step, n.Body)
	case *ForInStat:
		inspectAll(visit, n.Values...)
		Inspect(n.Body, visit)
	case *ReturnStat:
		inspectAll(visit, n.Values...)
	case *BadStat:
		inspectAll(visit, n.Parts...)
	}
}

func inspectAll[N Node](visit func(Node) bool, nodes ...N) {
	for _, node := range nodes {
		Inspect(node, visit)
	}
}
