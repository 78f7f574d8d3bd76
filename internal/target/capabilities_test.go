package target_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

var (
	targetName = regexp.MustCompile(`^("sim"|"studio"|"cloud"|defaultTarget|studioName|cloudName|onStudio|onSim|(playtest\.)?SimID|simtarget\.SessionID)$`)
	targetType = regexp.MustCompile(`^\*?(sim|studio|cloud)target\.|^target\.(Target|Session)$`)
)

// choosers turn a name or an id that the user gave into a target, a session or a consent.
var choosers = []string{"internal/workspace/target.go", "internal/playtest/find.go", "internal/trust/trust.go"}

// asksWhichTarget returns the places where code compares a target's name, or asserts its type.
func asksWhichTarget(file *ast.File) (found []ast.Expr) {
	check := func(pattern *regexp.Regexp, expressions ...ast.Expr) {
		for _, e := range expressions {
			if e != nil && pattern.MatchString(types.ExprString(e)) {
				found = append(found, e)
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if node.Op == token.EQL || node.Op == token.NEQ {
				check(targetName, node.X, node.Y)
			}
		case *ast.CaseClause:
			check(targetName, node.List...)
			check(targetType, node.List...)
		case *ast.TypeAssertExpr:
			check(targetType, node.Type)
			check(regexp.MustCompile(`(^|\.)(Target|session)$`), node.X)
		}
		return true
	})
	return found
}

func TestTheCheckFindsEachWayOfAsking(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
		var _ = on.Name() == "sim"
		var _ = on.(simtarget.Target)
		var _ = options.Target.(interface{ Cheap() })
		var _ = func() { switch name { case cloudName: } }
		var _ = Settings{On: "sim"}`, 0)
	if err != nil || len(asksWhichTarget(file)) != 4 {
		t.Errorf("found %v, %v", asksWhichTarget(file), err)
	}
}

func TestNothingAboveTheDriversAsksWhichTargetItHas(t *testing.T) {
	root, files := testenv.Root(t), token.NewFileSet()
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == "internal/target", entry.Name() == "node_modules", entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go"), strings.HasSuffix(path, "_test.go"), slices.Contains(choosers, path):
			return nil
		}
		file, err := parser.ParseFile(files, filepath.Join(root, path), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, e := range asksWhichTarget(file) {
			t.Errorf("%s: use the target's Capabilities instead of asking about %s", files.Position(e.Pos()), types.ExprString(e))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
