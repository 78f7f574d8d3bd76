package engine

import "slices"

// ChangeKind is what part of an instance a Change is to.
type ChangeKind uint8

// The kinds of change, each with the type of its values.
const (
	PropertyChange  ChangeKind = iota // as Store takes them; Old is also nil for an unknown default
	ParentChange                      // *Instance, which may be nil
	AttributeChange                   // nil when absent
	TagChange                         // bool
)

// Change is one write to an instance.
type Change struct {
	Instance *Instance
	Kind     ChangeKind
	Name     string // of the property, attribute or tag
	Old, New any
}

func (i *Instance) beforeChange(kind ChangeKind, name string, old, next any) {
	i.World().noteChange(i, kind, next)
	if hook := i.side.BeforeChange; hook != nil {
		hook(Change{i, kind, name, old, next})
	}
}

func (i *Instance) afterChange(kind ChangeKind, name string, old, next any) {
	if hook := i.side.AfterChange; hook != nil {
		hook(Change{i, kind, name, old, next})
	}
	if w := i.World(); len(w.observers) > 0 {
		w.observeChange(Change{i, kind, name, old, next})
	}
}

// Unset takes back what was stored in a property since the instance was made.
func (i *Instance) Unset(name string) {
	isNamed := func(p Property) bool { return p.Name() == name }
	if at := slices.IndexFunc(i.own, isNamed); at >= 0 {
		i.beforeChange(PropertyChange, name, i.own[at].Value, nil)
		i.unshareOwn()
		i.own = slices.DeleteFunc(i.own, isNamed)
		i.Changed(name)
	}
}
