// Package affected tells which tests a change to the files could affect.
//
// A script's code matters only to a test that loaded it, and to the tests that
// share state with that one. The simulator records both. Any test may look at
// any instance, so every change but an edit to code reruns all.
package affected

import (
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/run"
)

// Change is how one version of a project differs from another.
type Change struct {
	// Edited lists the files whose code changed, and specs that came. Removed lists specs that went.
	Edited, Removed []string
	// Added is set when a spec came.
	Added bool
	// Broad is set when something changed that any test could see.
	Broad bool
}

// IsEmpty reports whether nothing differs.
func (c Change) IsEmpty() bool { return !c.Broad && len(c.Edited)+len(c.Removed) == 0 }

// Compare takes time only for the subtrees that two trees do not share.
func Compare(before, after *tree.Instance) Change {
	var c Change
	c.compare(before, after)
	return c
}

// startsTests finds a runner script's call, which changes how all tests run.
var startsTests = regexp.MustCompile(`TestBootstrap|runCLI`)

func (c *Change) compare(before, after *tree.Instance) {
	if before == after {
		return
	}
	if !reflect.DeepEqual(withoutCodeOrChildren(before), withoutCodeOrChildren(after)) {
		c.Broad = true
	}
	if before.Source() != after.Source() {
		c.note(&c.Edited, after)
		c.Broad = c.Broad || startsTests.MatchString(before.Source())
	}

	was, is := before.Children, after.Children
	for len(was) > 0 || len(is) > 0 {
		switch {
		case len(was) > 0 && len(is) > 0 && was[0].Name == is[0].Name:
			c.compare(was[0], is[0])
			was, is = was[1:], is[1:]
		case len(was) > 0 && isSpecMissingFrom(was[0], is):
			c.note(&c.Removed, was[0])
			was = was[1:]
		case len(is) > 0 && isSpecMissingFrom(is[0], was):
			c.note(&c.Edited, is[0])
			c.Added = true
			is = is[1:]
		default:
			c.Broad = true
			return
		}
	}
}

func (c *Change) note(list *[]string, script *tree.Instance) {
	if script.Origin.File == "" || startsTests.MatchString(script.Source()) {
		c.Broad = true
	}
	if script.Origin.File != "" {
		*list = append(*list, script.Origin.File)
	}
}

func isSpecMissingFrom(instance *tree.Instance, siblings []*tree.Instance) bool {
	return run.IsSpecFile(instance.Origin.File) && len(instance.Children) == 0 &&
		!slices.ContainsFunc(siblings, func(other *tree.Instance) bool { return other.Name == instance.Name })
}

func withoutCodeOrChildren(instance *tree.Instance) tree.Instance {
	rest := *instance
	rest.Children = nil
	rest.Properties = maps.Clone(rest.Properties)
	delete(rest.Properties, "Source")
	return rest
}
