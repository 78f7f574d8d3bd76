package discover

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// Path is a way to an instance as a script writes it: from the game, or else
// from the script's Up-th ancestor, down through Names.
type Path struct {
	FromGame bool
	Up       int
	Names    []string
}

// Resolve returns the names from the game down to the instance, given those
// down to the script. It reports false if the path climbs above the game.
func (p Path) Resolve(script []string) ([]string, bool) {
	switch {
	case p.Up > len(script) || p.FromGame && p.Up > 0:
		return nil, false
	case p.FromGame:
		return p.Names, true
	}
	return slices.Concat(script[:len(script)-p.Up], p.Names), true
}

// String writes the path as a script would.
func (p Path) String() string {
	start := "script"
	if p.FromGame {
		start = "game"
	}
	return strings.Join(append([]string{start + strings.Repeat(".Parent", p.Up)}, p.Names...), ".")
}

func (p Path) child(name string) Path {
	p.Names = append(slices.Clip(p.Names), name)
	return p
}

func (p Path) parent() Path {
	if len(p.Names) == 0 {
		p.Up++
	} else {
		p.Names = p.Names[:len(p.Names)-1]
	}
	return p
}

var startingPoints = map[string]Path{
	"script":    {},
	"game":      {FromGame: true},
	"Game":      {FromGame: true},
	"workspace": {FromGame: true, Names: []string{"Workspace"}},
	"Workspace": {FromGame: true, Names: []string{"Workspace"}},
}

var childLookups = []string{"GetService", "FindService", "WaitForChild", "FindFirstChild", "getService", "findFirstChild", "service"}

// instances lists the instances that an expression may refer to.
func (v *values) instances(expr syntax.Expr) (paths []Path) {
	for _, value := range v.possible(expr) {
		if global, ok := value.(*syntax.GlobalExpr); ok {
			if start, ok := startingPoints[global.Name]; ok {
				paths = append(paths, start)
			}
			continue
		}
		object, name := v.lookup(value)
		for _, path := range v.instances(object) {
			if name == "Parent" {
				paths = append(paths, path.parent())
			} else {
				paths = append(paths, path.child(name))
			}
		}
	}
	return paths
}

// lookup is member, but also knows the methods that find a child by name.
func (v *values) lookup(expr syntax.Expr) (object syntax.Expr, name string) {
	call, ok := expr.(*syntax.CallExpr)
	if !ok {
		return v.member(expr)
	}
	if method, ok := call.Func.(*syntax.FieldExpr); ok && method.Colon && len(call.Args) > 0 && slices.Contains(childLookups, method.Name) {
		if child, ok := v.text(call.Args[0]); ok {
			return method.Object, child
		}
	}
	return nil, ""
}

// required lists the modules that an expression may be the result of.
func (v *values) required(expr syntax.Expr) (paths []Path) {
	for _, value := range v.possible(expr) {
		call, ok := value.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || variableName(v.certain(call.Func)) != "require" {
			continue
		}
		if text, ok := v.text(call.Args[0]); !ok {
			paths = append(paths, v.instances(call.Args[0])...)
		} else if path, ok := parseRequirePath(text); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

var requirePrefixes = map[string]Path{"@self": {}, ".": {Up: 1}, "..": {Up: 2}, "@game": {FromGame: true}}

func parseRequirePath(text string) (Path, bool) {
	segments := strings.Split(text, "/")
	path, ok := requirePrefixes[segments[0]]
	for _, segment := range segments[1:] {
		switch segment {
		case "", ".":
		case "..":
			path = path.parent()
		default:
			path = path.child(segment)
		}
	}
	return path, ok
}
