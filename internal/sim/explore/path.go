package explore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// PathOf returns the names from below a root down to an instance. Siblings that share a name are numbered, as in "Row[2]".
func PathOf(instance, root *engine.Instance) string {
	var names []string
	for ; instance != root && instance.Parent() != nil; instance = instance.Parent() {
		name, place := instance.Name(), 0
		for _, sibling := range instance.Parent().Children() {
			if sibling.Name() == name {
				place++
			}
			if sibling == instance {
				break
			}
		}
		if place > 1 {
			name = fmt.Sprintf("%s[%d]", name, place)
		}
		names = append(names, name)
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// Find returns the instance that PathOf gave a path for, or nil. Names may hold dots.
func Find(root *engine.Instance, path string) *engine.Instance {
	seen := map[string]int{}
	for _, child := range root.Children() {
		rest, fits := strings.CutPrefix(path, child.Name())
		if !fits {
			continue
		}
		seen[child.Name()]++
		if place := seen[child.Name()]; place > 1 {
			rest, fits = strings.CutPrefix(rest, fmt.Sprintf("[%d]", place))
		}
		if fits && rest == "" {
			return child
		}
		if below, goesOn := strings.CutPrefix(rest, "."); fits && goesOn {
			if found := Find(child, below); found != nil {
				return found
			}
		}
	}
	return nil
}

var serial = regexp.MustCompile(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|\d{3,}`)

// labelOf is PathOf without what differs between copies and between runs, such as ids.
func labelOf(instance, root *engine.Instance) string {
	var names []string
	for ; instance != root && instance != nil; instance = instance.Parent() {
		name := instance.Name()
		if strings.ContainsAny(name, "0123456789") {
			name = serial.ReplaceAllString(name, "*")
		}
		names = append(names, name)
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}
