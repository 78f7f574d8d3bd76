package debugger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// pageSize is how many entries a list shows before it is split into ranges.
const pageSize = 200

// Variable is a value as a debugger shows it. It is valid until the next Move.
type Variable struct {
	Name, Text, Type string
	// Whole is all of a string, of which Text may be only the start.
	Whole string
	// Children is nil for a value that does not expand.
	Children func() []Variable
}

func (f *Frame) describeAll(variables []vm.Variable) []Variable {
	described := make([]Variable, len(variables))
	for n, variable := range variables {
		described[n] = f.describe(variable.Name, variable.Value)
	}
	return described
}

func (f *Frame) describe(name string, v vm.Value) Variable {
	described := Variable{Name: name, Text: f.format(v), Type: f.run.world.VM.TypeName(v)}
	described.Whole, _ = v.AsString()
	switch instance, table, closure := engine.InstanceOf(v), v.AsTable(), v.AsClosure(); {
	case instance != nil:
		described.Type = instance.ClassName()
		described.Children = func() []Variable { return f.membersOf(instance) }
	case table != nil:
		described.Children = func() []Variable { return f.entriesOf(table) }
	case closure != nil:
		function := vm.Describe(v)
		described.Text = fmt.Sprintf("function %s (%s:%d)", function.Name, cmp.Or(fileOf(function), function.Chunk), function.Line)
		if upvalues := closure.Upvalues(); len(upvalues) > 0 {
			described.Children = func() []Variable { return f.describeAll(upvalues) }
		}
	}
	return described
}

// entriesOf reads a table without its metamethods: numbers first, and then the other keys by their text.
func (f *Frame) entriesOf(table *vm.Table) []Variable {
	type entry struct {
		vm.Variable
		isName bool
		index  float64
	}
	var entries []entry
	for key, value := range table.All {
		e := entry{Variable: vm.Variable{Value: value}, isName: true}
		if index, isNumber := key.AsNumber(); isNumber {
			text, _ := key.ToText()
			e = entry{Variable: vm.Variable{Name: "[" + text + "]", Value: value}, index: index}
		} else if name, isText := key.AsString(); isText {
			e.Name = name
		} else {
			e.Name = "[" + f.format(key) + "]"
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		if a.isName != b.isName {
			return map[bool]int{true: 1, false: -1}[a.isName]
		}
		return cmp.Or(cmp.Compare(a.index, b.index), cmp.Compare(a.Name, b.Name))
	})
	variables := make([]vm.Variable, len(entries))
	for n, e := range entries {
		variables[n] = e.Variable
	}
	children := f.paged(variables)
	if meta := table.Metatable(); meta != nil {
		children = append(children, f.describe("(metatable)", meta.Value()))
	}
	return children
}

// paged keeps a long list short, by ranges that expand.
func (f *Frame) paged(variables []vm.Variable) (pages []Variable) {
	if len(variables) <= pageSize {
		return f.describeAll(variables)
	}
	size := pageSize
	for len(variables) > size*pageSize {
		size *= pageSize
	}
	for page := range slices.Chunk(variables, size) {
		pages = append(pages, f.group(page[0].Name+" to "+page[len(page)-1].Name, page))
	}
	return pages
}

func (f *Frame) group(name string, variables []vm.Variable) Variable {
	return Variable{Name: name, Text: fmt.Sprintf("(%d)", len(variables)), Children: func() []Variable { return f.paged(variables) }}
}

// membersOf gives an instance's children, attributes and tags, and then each property that a script could read.
func (f *Frame) membersOf(i *engine.Instance) []Variable {
	var children, attributes, tags, properties []vm.Variable
	_ = f.runCode(func(*vm.Thread) { // these cannot raise
		for _, child := range i.Children() {
			children = append(children, vm.Variable{Name: child.Name(), Value: child.Value()})
		}
		for _, attribute := range i.Attributes() {
			attributes = append(attributes, vm.Variable{Name: attribute.Name, Value: i.World().ToLuau(attribute.Value)})
		}
		for n, tag := range i.Tags() {
			tags = append(tags, vm.Variable{Name: fmt.Sprintf("[%d]", n+1), Value: vm.String(tag)})
		}
	})
	for _, member := range i.Class().Members() {
		if member.Kind == api.Property && !member.Deprecated && !member.NotScriptable && member.AliasOf == "" {
			_ = f.runCode(func(t *vm.Thread) { // one that raises is left out
				properties = append(properties, vm.Variable{Name: member.Name, Value: t.Index(i.Value(), vm.String(member.Name))})
			})
		}
	}
	groups := []Variable{f.group("(children)", children)}
	if attributes != nil {
		groups = append(groups, f.group("(attributes)", attributes))
	}
	if tags != nil {
		groups = append(groups, f.group("(tags)", tags))
	}
	return append(groups, f.describeAll(properties)...)
}
