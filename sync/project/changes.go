package project

import "strings"

// changes is the set of paths that may differ from what the last accepted load read.
type changes struct {
	// touched has each changed path and every folder above one.
	touched  map[string]bool
	modified map[string]bool
	replaced map[string]bool
	entries  map[string][]string // the names of the replaced paths, by folder
}

func newChanges() *changes {
	return &changes{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string][]string{}}
}

func (c *changes) modify(name string) {
	c.modified[name] = true
	c.touch(name)
}

func (c *changes) replace(name string) {
	if !c.replaced[name] {
		c.replaced[name] = true
		c.entries[parent(name)] = append(c.entries[parent(name)], name[strings.LastIndexByte(name, '/')+1:])
		c.touch(name)
	}
}

func (c *changes) touch(name string) {
	for ; !c.touched[name]; name = parent(name) {
		c.touched[name] = true
	}
}

// affects reports whether anything at or below a path may differ.
func (c *changes) affects(name string) bool { return c.touched[name] || c.isReplaced(name) }

// isReplaced reports whether a path, or a folder above it, was created, removed or replaced.
func (c *changes) isReplaced(name string) bool {
	for len(c.replaced) > 0 && !c.replaced[name] && name != "." {
		name = parent(name)
	}
	return c.replaced[name]
}

// parent looks only at the text, so every path, even "../a", is below ".".
func parent(name string) string {
	if i := strings.LastIndexByte(name, '/'); i > 0 {
		return name[:i]
	}
	return "."
}
