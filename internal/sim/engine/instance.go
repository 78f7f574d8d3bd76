package engine

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Instance is a live instance on one side.
type Instance struct {
	class    *class
	side     *Side
	userdata vm.Userdata
	name     string
	// origin is the snapshot's node that the instance, or what it is a copy of, was built from.
	origin *tree.Instance
	// builtIn is the parent that the snapshot gave it. A copy has none.
	builtIn *Instance

	parent   *Instance
	children []*Instance

	// stored is the properties from the place's files, shared and never written.
	stored map[string]any
	// own is those that were set since, by name.
	own []Property
	*extras
	// states has the first few: see StateOf.
	states    [2]any
	postponed func()

	parentLocked, reparenting, destroyed bool
	// ownShared is set while others may be reading own.
	ownShared bool
	// folded is set while children lacks those of origin.Folded: see Children.
	folded bool
	// fromPlace is set for an instance that the place began with, and for its replicas.
	fromPlace bool
	// extraBytes is the sum of what charge was given.
	extraBytes int32
}

const (
	instanceSize = int(unsafe.Sizeof(Instance{}) - unsafe.Sizeof(vm.Userdata{})) // the VM counts the userdata
	// overhead is charged for each instance that is made or cloned, beside its own size. It covers the lists
	// and indexes that hold it, and the room that Go's collector needs while a runaway loop makes more.
	overhead  = 512
	entrySize = 64 // of a property, an attribute or a tag, beside its text
)

// New returns an instance of a class, with no parent.
func (s *Side) New(class string) *Instance {
	i := s.allocate(s.World.class(class))
	i.charge(overhead)
	i.name = class
	if m := i.class.member("Name"); m != nil { // an Object that is no Instance has none
		i.name, _ = m.initial.(string)
	}
	i.runCreatedHooks()
	return i
}

func (s *Side) allocate(of *class) *Instance {
	i := &Instance{class: of, side: s, extras: &noExtras}
	s.World.VM.InitUserdata(&i.userdata, s.World.instanceType, i)
	s.World.VM.Charge(instanceSize)
	return i
}

func (i *Instance) runCreatedHooks() {
	for _, created := range i.class.created {
		created(i)
	}
}

// InstanceOf returns the instance that v is, or nil.
func InstanceOf(v vm.Value) *Instance { return dataOf[Instance](v) }

// Value returns the instance as scripts see it. A nil instance is nil.
func (i *Instance) Value() vm.Value {
	if i == nil {
		return vm.Nil
	}
	return i.userdata.Value()
}

// Side returns the side that the instance lives on.
func (i *Instance) Side() *Side { return i.side }

// World returns the world that the instance lives in.
func (i *Instance) World() *World { return i.side.World }

// ClassName returns the name of the instance's class.
func (i *Instance) ClassName() string { return i.class.name }

// Class returns what the API table says of the instance's class.
func (i *Instance) Class() *api.ClassInfo { return i.class.info }

// IsA reports whether the instance is of a class or inherits from it.
func (i *Instance) IsA(class string) bool { return i.class.name == class || i.class.info.IsA(class) }

// Name returns the instance's name.
func (i *Instance) Name() string { return i.name }

// FullName returns the names from the top down to the instance, without the DataModel's.
func (i *Instance) FullName() string {
	names := []string{i.name}
	for above := i.parent; above != nil && above != i.side.Game; above = above.parent {
		names = append(names, above.name)
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// CopyBytes is the memory that a copy of the instance takes, without its texts and its children.
func (i *Instance) CopyBytes() int {
	return instanceSize + entrySize*(len(i.own)+len(i.attributes)+len(i.tags))
}

// Trace keeps alive all that a script could reach from the instance.
func (i *Instance) Trace(m *vm.Marker) {
	m.Count(i.CopyBytes() + int(i.extraBytes))
	m.Mark(i.parent.Value())
	for _, child := range i.children {
		m.Mark(child.Value())
	}
	for _, property := range i.own {
		traceProperty(m, property.Value)
	}
	for _, attribute := range i.attributes {
		traceProperty(m, attribute.Value)
	}
	for _, tag := range i.tags {
		m.Count(len(tag))
	}
	for _, signal := range i.signals {
		m.Mark(signal.Value())
	}
	traceStates(m, i.states[:])
	traceStates(m, i.moreStates)
}

func traceProperty(m *vm.Marker, v any) {
	switch v := v.(type) {
	case string:
		m.Mark(vm.String(v))
	case *Instance:
		m.Mark(v.Value())
	case vm.Value:
		m.Mark(v)
	case vm.Tracer:
		v.Trace(m)
	}
}
