package locate

import (
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// script is an instance that holds code.
type script struct {
	instance *tree.Instance
	fullName string
	file     string // empty when no file's lines are its lines
}

// index finds scripts by each thing that a message can say about them.
type index struct {
	byFullName map[string][]*script
	byTail     map[string][]*script // "Parent.Name"
	byName     map[string][]*script
	byFile     map[string]*script
	long       []*script // those whose name Luau may have cut
	heads      []string  // every text with which a chunk name can begin
	// whole returns the index that has the folded scripts too. It is nil when none are left out.
	whole             func() *index
	unfold, hasFolded bool
}

func newIndex(root *tree.Instance, unfold bool) *index {
	x := &index{
		byFullName: map[string][]*script{},
		byTail:     map[string][]*script{},
		byName:     map[string][]*script{},
		byFile:     map[string]*script{},
		unfold:     unfold,
		heads:      []string{"Players.", "Workspace.", "game.", "cloud_", "user_", "...", stringChunkOpen},
	}
	tops := []*tree.Instance{root}
	if root.Class == "DataModel" {
		tops = root.Children
	}
	for _, top := range tops {
		x.heads = append(x.heads, top.Name)
		x.add(top, top.Name, top.Name)
	}
	if x.hasFolded && !unfold {
		x.whole = sync.OnceValue(func() *index { return newIndex(root, true) })
	}
	return x
}

func (x *index) add(instance *tree.Instance, fullName, tail string) {
	if instance.IsScript() {
		s := &script{instance, fullName, callstack.FileOf(instance)}
		x.byFullName[fullName] = append(x.byFullName[fullName], s)
		x.byTail[tail] = append(x.byTail[tail], s)
		x.byName[instance.Name] = append(x.byName[instance.Name], s)
		x.byFile[s.file] = s
		if len(fullName) > chunkLimit-copyGrowth {
			x.long = append(x.long, s)
		}
	}
	children := instance.Children
	x.hasFolded = x.hasFolded || instance.Folded != nil
	if x.unfold && instance.Folded != nil {
		children = instance.Folded
	}
	for _, child := range children {
		if child.IsScript() || len(child.Children)+len(child.Folded) > 0 {
			name := fullName + "." + child.Name
			x.add(child, name, name[len(fullName)-len(instance.Name):])
		}
	}
}

func (x *index) inFile(file string) *script {
	if x.byFile[file] == nil && x.whole != nil && file != "" {
		x = x.whole()
	}
	return x.byFile[file]
}

// sourceLine returns the code at a line of a file, or "".
func (x *index) sourceLine(file string, line int) string {
	if s := x.inFile(file); s != nil && file != "" {
		for text := range strings.Lines(s.instance.Source()) {
			line--
			if line == 0 {
				return text
			}
		}
	}
	return ""
}
