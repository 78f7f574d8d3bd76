package engine

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/nametable"
)

// class is one world's view of a class. Members are resolved as scripts ask for them.
type class struct {
	world *World
	name  string
	// info is Instance's for a class that the API table lacks.
	info    *api.ClassInfo
	members nametable.Table[member]
	// otherNames has some of the names that are no member, such as those of children.
	otherNames map[string]struct{}

	derived         []string
	serverOnly      bool
	local           bool
	localProperties []string
	changedCarries  string
	created, moved  []func(*Instance)
	stored          []func(*Instance, string)
}

// maxRememberedNames bounds otherNames.
const maxRememberedNames = 1024

type member struct {
	*api.Member
	Behaviour
	name     string  // the current spelling
	current  *member // under that spelling
	function vm.Value
	// initial is a property's default, if hasDefault.
	initial    any
	hasDefault bool
	pair       string // see pairOf
	// goType is that of a property's values, where only one will do.
	goType reflect.Type
}

func (m *member) fullName() string { return m.Class + "." + m.name }

func (w *World) class(name string) *class {
	if c := w.classes[name]; c != nil {
		return c
	}
	c := &class{world: w, name: name, info: api.Class(name)}
	if c.info == nil {
		c.info = api.Class("Instance")
	}
	for info := c.info; info != nil; info = info.Super {
		for _, model := range slices.Backward(w.catalog.models[info.Name]) {
			c.inherit(model)
		}
	}
	w.classes[name] = c
	return c
}

// inherit puts a model under those that the class has, so that its hooks run first.
func (c *class) inherit(model Model) {
	c.derived = slices.Concat(model.Derived, c.derived)
	c.serverOnly = c.serverOnly || model.ServerOnly
	c.local = c.local || model.Local
	c.localProperties = append(c.localProperties, model.LocalProperties...)
	c.changedCarries = cmp.Or(c.changedCarries, model.ChangedCarries)
	if model.Created != nil {
		c.created = slices.Insert(c.created, 0, model.Created)
	}
	if model.Stored != nil {
		c.stored = slices.Insert(c.stored, 0, model.Stored)
	}
	if model.Moved != nil {
		c.moved = slices.Insert(c.moved, 0, model.Moved)
	}
}

// member returns nil for a name that the class lacks.
func (c *class) member(name string) *member {
	if m := c.members.Get(name); m != nil {
		return m
	}
	return c.firstUse(name)
}

func (c *class) firstUse(name string) *member {
	if _, isOther := c.otherNames[name]; isOther {
		return nil
	}
	defer c.world.ownWork()()
	declared := c.info.Member(name)
	if declared == nil {
		if len(c.otherNames) < maxRememberedNames {
			Put(&c.otherNames, name, struct{}{})
		}
		return nil
	}
	m := new(c.world.catalog.member(c.info, declared))
	m.current = m
	if declared.AliasOf != "" {
		m.current = cmp.Or(c.member(m.name), m)
	}
	c.members.Add(declared.Name, m)
	return m
}

type memberKey struct {
	class    *api.ClassInfo
	declared *api.Member
}

// member returns what a member is in every world.
func (c *Catalog) member(class *api.ClassInfo, declared *api.Member) member {
	m, known := c.members.Load(memberKey{class, declared})
	if !known {
		m, _ = c.members.LoadOrStore(memberKey{class, declared}, c.resolve(class, declared))
	}
	return *m.(*member)
}

func (c *Catalog) resolve(class *api.ClassInfo, declared *api.Member) *member {
	m := &member{
		Member:    declared,
		Behaviour: c.Behaviour(class, declared),
		name:      cmp.Or(declared.AliasOf, declared.Name),
	}
	if m.Kind == api.Property {
		if zero, hasZero := m.Type.Zero(); hasZero {
			m.goType = reflect.TypeOf(zero)
		}
		m.initial, m.hasDefault = class.Default(m.name)
		m.pair = pairOf(class, declared)
		if pairInitial, known := class.Default(m.pair); known && !m.hasDefault {
			m.initial = asPair(pairInitial)
			m.hasDefault = true
		}
	}
	return m
}
