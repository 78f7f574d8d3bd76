package darklua

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/packages"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/project"
)

// stringRequire spares most scripts the parser.
var stringRequire = regexp.MustCompile(`require\s*\(?\s*["'\[]`)

type converter struct {
	resolver
	// places has the path of each script, from below the DataModel, by its file. For a file that is in two places it has the first.
	places   map[string][]*tree.Instance
	absent   []project.Absent
	warnings []*diag.Diagnostic
}

// Convert returns a place in which each require of a path is one of an instance. No line moves.
// A path that leads to no module fails when it runs. It gets a warning too, unless it is in a package or leads into an absent one.
func (config *Config) Convert(place *tree.Instance, absent []project.Absent) (_ *tree.Instance, warnings []*diag.Diagnostic, _ error) {
	c := &converter{resolver: resolver{Config: config, aliases: map[string]map[string]string{}}, places: map[string][]*tree.Instance{}, absent: absent}
	place.Walk(func(path []*tree.Instance) bool {
		if script := path[len(path)-1]; script.IsScript() && script.Origin.File != "" && c.places[script.Origin.File] == nil {
			c.places[script.Origin.File] = slices.Clone(path)
		}
		return true
	})
	converted := place.Rewrite(func(instance *tree.Instance) *tree.Instance {
		if from := c.places[instance.Origin.File]; from != nil && instance.IsScript() && instance.Source() == from[len(from)-1].Source() {
			if source := c.convertScript(from); source != instance.Source() {
				return instance.With("Source", source)
			}
		}
		return instance
	})
	return converted, c.warnings, c.err
}

func (c *converter) convertScript(from []*tree.Instance) string {
	script := from[len(from)-1]
	file, source := script.Origin.File, script.Source()
	if !stringRequire.MatchString(source) || slices.ContainsFunc(c.filters, func(f filter) bool { return f.excludes(file) }) {
		return source
	}
	lines := strings.Split(source, "\n")
	for _, literal := range slices.Backward(requiredPaths(source)) {
		if code := c.convertPath(from, literal); code != "" {
			line := lines[literal.Start.Line-1]
			lines[literal.Start.Line-1] = line[:literal.Start.Column] + "(" + code + ")" + line[literal.End.Column:]
		}
	}
	return strings.Join(lines, "\n")
}

// requiredPaths returns the strings that the global require is called with, in order. A file with a syntax error has none.
func requiredPaths(source string) (literals []*syntax.StringExpr) {
	file := syntax.Parse(source)
	if len(file.Errors) > 0 {
		return nil
	}
	syntax.Inspect(file.Body, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) == 1 {
			callee, _ := call.Func.(*syntax.GlobalExpr)
			literal, _ := call.Args[0].(*syntax.StringExpr)
			if callee != nil && callee.Name == "require" && literal != nil && literal.Start.Line == literal.End.Line {
				literals = append(literals, literal)
			}
		}
		return true
	})
	slices.SortFunc(literals, func(a, b *syntax.StringExpr) int {
		return cmp.Or(cmp.Compare(a.Start.Line, b.Start.Line), cmp.Compare(a.Start.Column, b.Start.Column))
	})
	return literals
}

// convertPath returns the code to use instead of a path, or nothing to leave it.
func (c *converter) convertPath(from []*tree.Instance, required *syntax.StringExpr) string {
	file := from[len(from)-1].Origin.File
	module := c.modulePath(file, required.Value)
	if module == "" {
		return ""
	}
	for _, candidate := range c.candidates(module) {
		if to := c.places[candidate]; to != nil && to[len(to)-1].Class == "ModuleScript" {
			return c.expression(from, to)
		}
	}
	problem := &diag.Diagnostic{
		File: file, Line: int(required.Start.Line),
		Message: fmt.Sprintf("by %s, %q is %s, and the project has no module there", c.file, required.Value, module),
		Fix:     "Correct the path, install the package, or add its folder to the project file.",
	}
	if i := slices.IndexFunc(c.absent, func(absent project.Absent) bool { return strings.HasPrefix(module+"/", absent.Path+"/") }); i >= 0 {
		problem.Fix = cmp.Or(c.absent[i].Install, problem.Fix)
	} else if !packages.InFolder(file) {
		c.warnings = append(c.warnings, problem)
	}
	if first, _, _ := strings.Cut(required.Value, "/"); slices.Contains([]string{".", "..", "@self", "@game"}, first) {
		return "" // Roblox may find it among the instances
	}
	return "error(" + syntax.Quote(problem.Message+". "+problem.Fix) + ")"
}

// expression starts from the script when that is the shorter way, as darklua's does. It matters in a copy, as in PlayerScripts.
func (c *converter) expression(from, to []*tree.Instance) string {
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	code, below := "script"+strings.Repeat(".Parent", len(from)-shared), to[shared:]
	if len(from)+len(to)-2*shared > len(to)+1 {
		code = "game:GetService(" + syntax.Quote(to[0].Class) + ")"
		below = to[1:]
	}
	for _, child := range below {
		switch name := syntax.Quote(child.Name); c.target.IndexingStyle {
		case "wait_for_child":
			code += ":WaitForChild(" + name + ")"
		case "property":
			code += "[" + name + "]"
		default:
			code += ":FindFirstChild(" + name + ")"
		}
	}
	return code
}
