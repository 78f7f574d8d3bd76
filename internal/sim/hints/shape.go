package hints

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

const (
	// maxCallDepth is how many calls an argument is followed through, and maxCalls how many for one handler.
	maxCallDepth = 5
	maxCalls     = 200
	// maxNamesakes is how many functions of one name are all taken to be the one that is called.
	maxNamesakes = 4
)

// Shape is how a handler uses one argument, or a field of one.
type Shape struct {
	// Types are results of typeof that it checks for, or that its use implies.
	Types []string
	// Values are the strings and numbers that it is compared with.
	Values []any
	// Sources name the tables that it is looked up in, and the fields and variables that it is compared with.
	Sources []string
	// Names are what the code calls it.
	Names  []string
	Fields []Field
	// Item is the shape of its items, if it is used as a list.
	Item *Shape
}

// Field is one that the handler reads.
type Field struct {
	Name string
	*Shape
}

func (s *Shape) field(name string) *Shape {
	at := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name })
	if at < 0 {
		at = len(s.Fields)
		s.Fields = append(s.Fields, Field{name, &Shape{Names: []string{name}}})
	}
	return s.Fields[at].Shape
}

func (s *Shape) item() *Shape {
	if s.Item == nil {
		s.Item = &Shape{}
	}
	return s.Item
}

// Arguments returns the shapes of what a client sends to a remote, whose handler begins on a line of a script.
// The caller must not change them.
func (g *Game) Arguments(remote string, script *tree.Instance, line int) []*Shape {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	handler := g.defined[definition{script, line}]
	if wrapped := g.handlers[remote]; len(wrapped) > 0 && (handler == nil || handler.Vararg) {
		handler = wrapped[0]
	}
	if handler == nil || len(handler.Params) == 0 {
		return nil
	}
	shapes, isKnown := g.shapes[handler]
	if !isKnown {
		for range handler.Params[1:] {
			shapes = append(shapes, &Shape{})
		}
		f := &follower{Game: g, held: map[*syntax.Local]*Shape{}}
		f.enter(handler.Params[1:], handler.Body, shapes)
		g.shapes[handler] = shapes
	}
	return shapes
}

// follower follows a handler's arguments through variables and calls.
type follower struct {
	*Game
	held         map[*syntax.Local]*Shape
	depth, calls int
}

func (f *follower) enter(params []*syntax.Local, body *syntax.Block, shapes []*Shape) {
	isNew := false
	for i, param := range params[:min(len(params), len(shapes))] {
		isNew = isNew || shapes[i] != nil && f.held[param] != shapes[i]
		f.hold(param, shapes[i])
	}
	if !isNew || f.depth == maxCallDepth || f.calls == maxCalls {
		return
	}
	f.calls++
	f.depth++
	syntax.Inspect(body, f.visit)
	f.depth--
}

func (f *follower) hold(local *syntax.Local, shape *Shape) {
	f.held[local] = shape
	if shape != nil {
		add(&shape.Names, local.Name)
	}
}

// memberTypes has the members that tell the type of what they are read from.
var memberTypes = map[string]string{
	"X": "Vector3", "Y": "Vector3", "Z": "Vector3", "Magnitude": "Vector3", "Unit": "Vector3", "Dot": "Vector3",
	"LookVector": "CFrame", "ToObjectSpace": "CFrame",
	"Parent": "Instance", "IsA": "Instance", "IsDescendantOf": "Instance", "FindFirstChild": "Instance", "GetAttribute": "Instance",
	"FindFirstChildOfClass": "Instance", "Destroy": "Instance", "Character": "Player", "UserId": "Player",
	"lower": "string", "upper": "string", "sub": "string", "match": "string", "gsub": "string", "len": "string",
}

// passesOn are the functions whose result is much like their first argument.
var passesOn = []string{"tonumber", "tostring", "lower", "upper", "floor", "round", "clamp", "abs", "sub", "gsub"}

// shapeOf returns the shape of the argument that an expression holds, or nil.
func (f *follower) shapeOf(expr syntax.Expr) *Shape {
	switch e := bare(expr).(type) {
	case *syntax.LocalExpr:
		return f.held[e.Local]
	case *syntax.FieldExpr:
		object := f.shapeOf(e.Object)
		if object != nil && memberTypes[e.Name] != "" {
			add(&object.Types, memberTypes[e.Name])
		} else if object != nil && !e.Colon {
			return object.field(e.Name)
		}
	case *syntax.IndexExpr:
		object := f.shapeOf(e.Object)
		if name, isText := literal(e.Key).(string); object != nil && isText {
			return object.field(name)
		} else if object != nil {
			return object.item()
		}
	case *syntax.BinaryExpr:
		switch e.Op {
		case syntax.Or:
			return f.shapeOf(e.Left)
		case syntax.And:
			return f.shapeOf(e.Right)
		}
	case *syntax.IfExpr:
		return f.shapeOf(e.Then)
	case *syntax.CallExpr:
		if args := argumentsOf(e); len(args) > 0 && slices.Contains(passesOn, nameOf(e.Func)) {
			return f.shapeOf(args[0])
		}
	}
	return nil
}

// argumentsOf begins with the object of a method call.
func argumentsOf(call *syntax.CallExpr) []syntax.Expr {
	if method, isField := call.Func.(*syntax.FieldExpr); isField && method.Colon {
		return append([]syntax.Expr{method.Object}, call.Args...)
	}
	return call.Args
}

// typeChecked returns x for typeof(x), and else nil.
func typeChecked(expr syntax.Expr) syntax.Expr {
	call, isCall := bare(expr).(*syntax.CallExpr)
	if isCall && len(call.Args) == 1 && (nameOf(call.Func) == "type" || nameOf(call.Func) == "typeof") {
		return call.Args[0]
	}
	return nil
}

func (f *follower) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.LocalStat:
		for i, local := range n.Locals[:min(len(n.Locals), len(n.Values))] {
			f.hold(local, f.shapeOf(n.Values[i]))
		}
	case *syntax.ForInStat:
		list := n.Values[0]
		if call, isCall := list.(*syntax.CallExpr); isCall && len(call.Args) == 1 && strings.HasSuffix(nameOf(call.Func), "pairs") {
			list = call.Args[0]
		}
		if shape := f.shapeOf(list); shape != nil && len(n.Locals) == 2 {
			f.hold(n.Locals[1], shape.item())
		}
	case *syntax.FieldExpr:
		f.shapeOf(n)
	case *syntax.IndexExpr:
		f.shapeOf(n)
		f.source(f.shapeOf(n.Key), n.Object)
	case *syntax.CompoundAssignStat:
		f.relate(n.Op, n.Value, n.Target)
	case *syntax.BinaryExpr:
		f.relate(n.Op, n.Left, n.Right)
		f.relate(n.Op, n.Right, n.Left)
	case *syntax.CallExpr:
		f.call(n)
	}
	return true
}

func (f *follower) source(shape *Shape, from syntax.Expr) {
	if shape == nil {
		return
	}
	if name := nameOf(from); name != "" {
		add(&shape.Sources, name)
	}
	if local, isLocal := bare(from).(*syntax.LocalExpr); isLocal && f.aliases[local.Local] != "" {
		add(&shape.Sources, f.aliases[local.Local])
	}
}

func (f *follower) relate(op syntax.BinaryOp, subject, with syntax.Expr) {
	if checked := f.shapeOf(typeChecked(subject)); checked != nil {
		if name, isText := literal(with).(string); isText {
			add(&checked.Types, name)
		}
		return
	}
	shape := f.shapeOf(subject)
	switch {
	case shape == nil || op == syntax.And || op == syntax.Or || op == syntax.Concat:
	case op == syntax.Equal || op == syntax.NotEqual:
		if _, isBool := bare(with).(*syntax.BoolExpr); isBool {
			add(&shape.Types, "boolean")
		} else if constant := literal(with); constant != nil {
			add(&shape.Values, constant)
		} else if f.shapeOf(with) == nil {
			f.source(shape, with)
		}
	case op >= syntax.Less:
		add(&shape.Types, "number")
		if limit, isNumber := literal(with).(float64); isNumber {
			add(&shape.Values, any(limit))
			add(&shape.Values, any(limit+1))
		}
	case nameOf(with) == "Position":
		add(&shape.Types, "Vector3")
	case len(shape.Types) == 0:
		add(&shape.Types, "number")
	}
}

func (f *follower) call(call *syntax.CallExpr) {
	args, name := argumentsOf(call), nameOf(call.Func)
	var shapes []*Shape
	for _, arg := range args {
		shapes = append(shapes, f.shapeOf(arg))
	}
	switch {
	case !slices.ContainsFunc(shapes, func(s *Shape) bool { return s != nil }):
		return
	case len(args) > 1 && (name == "FindFirstChild" || name == "WaitForChild" || name == "find"):
		f.source(shapes[1], args[0])
	case len(args) > 1 && name == "GetPlayerByUserId" && shapes[1] != nil:
		add(&shapes[1].Names, "userId")
	case len(args) > 1 && (name == "pcall" || name == "spawn" || name == "defer"):
		name = nameOf(args[0])
		shapes = shapes[1:]
	}
	callees := f.functions[name]
	if table, isIndex := bare(call.Func).(*syntax.IndexExpr); isIndex && name == "" {
		// As in handlers[action](player, data).
		for _, key := range f.Constants(nameOf(table.Object)) {
			if key, isText := key.(string); isText && len(f.functions[key]) > 0 {
				callees = append(callees, f.functions[key][0])
			}
		}
	} else if len(callees) > maxNamesakes {
		return
	}
	for _, callee := range callees {
		f.enter(callee.Params, callee.Body, shapes)
	}
}
