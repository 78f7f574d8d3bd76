package discover

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

const bootstrap = "TestBootstrap"

// Runner counts a script's calls of TestBootstrap:run, and lists the places
// where it may look for TestEZ, in source order. A runner that finds TestEZ in a
// way that syntax cannot follow has none.
func Runner(file *syntax.File) (testEZ []Path, calls int) {
	v := newValues(file)
	eachCalled(file, func(function syntax.Expr) {
		object, name := v.ask().member(v.certain(function))
		if name != "run" {
			return
		}
		paths, ok := v.bootstrapOwners(object)
		if ok {
			calls++
		}
		for _, path := range paths {
			if !slices.ContainsFunc(testEZ, path.equal) {
				testEZ = append(testEZ, path)
			}
		}
	})
	return testEZ, calls
}

// bootstrapOwners reports whether an expression is TestBootstrap, and of which TestEZ.
func (v *values) bootstrapOwners(expr syntax.Expr) (testEZ []Path, isBootstrap bool) {
	isBootstrap = variableName(expr) == bootstrap
	for _, value := range v.possible(expr) {
		if module, name := v.member(value); name == bootstrap {
			testEZ = append(testEZ, v.required(module)...)
			isBootstrap = true
		}
		for _, path := range v.required(value) {
			if len(path.Names) > 0 && path.Names[len(path.Names)-1] == bootstrap {
				testEZ = append(testEZ, path.parent())
				isBootstrap = true
			}
		}
	}
	return testEZ, isBootstrap
}

func (p Path) equal(q Path) bool {
	return p.FromGame == q.FromGame && p.Up == q.Up && slices.Equal(p.Names, q.Names)
}
