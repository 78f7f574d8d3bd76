package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

// Catalog is everything that the simulator knows of particular classes. Worlds
// share it, so it holds no state, and must not change once one has it.
type Catalog struct {
	// members has a *member for each memberKey that a world has used. Nothing may be defined after that.
	members sync.Map

	// models is by class name. A class inherits from the models of its superclasses.
	models map[string][]Model
	setUps []func(*Side)

	joined, leaving []func(*Instance)
}

// Define adds to what a class does. Several calls may share a class, but not a member.
func (c *Catalog) Define(class string, model Model) {
	for name := range model.Members {
		if _, taken := c.listed(class, name); taken {
			panic("the catalog defines " + class + "." + name + " twice")
		}
	}
	c.Override(class, model)
}

// DefineEach is Define for several classes that do the same.
func (c *Catalog) DefineEach(classes []string, model Model) {
	for _, class := range classes {
		c.Define(class, model)
	}
}

// Override is Define for a host that replaces members.
func (c *Catalog) Override(class string, model Model) {
	Put(&c.models, class, append(c.models[class], model))
}

// OnSide adds a step to the setting up of every side, once its instances are built.
func (c *Catalog) OnSide(setUp func(*Side)) { c.setUps = append(c.setUps, setUp) }

// OnPlayerJoined adds a step for a server to take after PlayerAdded, once the player's client has loaded.
func (c *Catalog) OnPlayerJoined(hook func(player *Instance)) { c.joined = append(c.joined, hook) }

// OnPlayerLeaving adds a step for a server to take after PlayerRemoving, while the player is still there.
func (c *Catalog) OnPlayerLeaving(hook func(player *Instance)) { c.leaving = append(c.leaving, hook) }

// PlayerJoined takes the steps of OnPlayerJoined.
func (w *World) PlayerJoined(player *Instance) {
	for _, hook := range w.catalog.joined {
		hook(player)
	}
}

// PlayerLeaving takes the steps of OnPlayerLeaving.
func (w *World) PlayerLeaving(player *Instance) {
	for _, hook := range w.catalog.leaving {
		hook(player)
	}
}

// Listed returns the names of the members that were defined, by class.
func (c *Catalog) Listed() map[string][]string {
	names := map[string][]string{}
	for class, models := range c.models {
		names[class] = nil
		for _, model := range models {
			names[class] = slices.AppendSeq(names[class], maps.Keys(model.Members))
		}
	}
	return names
}

func (c *Catalog) listed(class, member string) (Behaviour, bool) {
	for _, model := range slices.Backward(c.models[class]) {
		if behaviour, found := model.Members[member]; found {
			return behaviour, true
		}
	}
	return Behaviour{}, false
}

// Model is what one class does.
type Model struct {
	Members Members
	// Derived lists the properties with a setter that a file may give values to,
	// in the order in which they are applied.
	Derived []string
	// ServerOnly keeps an instance's children from clients.
	ServerOnly bool
	// Local keeps an instance, and all under it, on the side that made it.
	Local bool
	// LocalProperties lists the properties that each side has its own value of.
	LocalProperties []string
	// ChangedCarries names the one property for which Changed fires, with its value.
	ChangedCarries string

	// Created is called for each new instance, before it has a parent. The side
	// may still be in the making, so it must not ask for a service.
	Created func(*Instance)
	// Moved is called when an instance or an ancestor has a new parent, before any
	// event. It is not called for the instances that a side is built with.
	Moved func(*Instance)
	// Stored is called when Store has changed a property, before any event.
	Stored func(i *Instance, property string)
}

// Members is behaviours by the current spelling of a member's name.
type Members map[string]Behaviour

// With gives one behaviour to several members, and returns m.
func (m Members) With(behaviour Behaviour, names ...string) Members {
	for _, name := range names {
		m[name] = behaviour
	}
	return m
}

// Fidelity is how far the simulator goes with a member.
type Fidelity uint8

// The kinds of member.
const (
	// Modelled members behave as documented.
	Modelled Fidelity = iota
	// Inert members have an effect that is only seen, heard or physical, or are
	// events that nothing here sets off. Calling, assigning or connecting is noted.
	Inert
	// Unsupported members raise an error.
	Unsupported
)

// Behaviour is what one member does. The zero Behaviour is right for an event
// that a service fires, and for a callback that it calls.
type Behaviour struct {
	Fidelity Fidelity
	// Limit says, for the documentation, what a member leaves out.
	Limit string

	// Call runs a method. An inert one may have none, and then returns nothing.
	Call func(Call) vm.Result
	// Get computes a property. It returns what Instance.Set takes.
	Get func(*Instance) any
	// Set runs instead of storing a property or a callback.
	Set func(i *Instance, v any)
	// Listen is called when a script connects to an event or to a property's changes, or waits for them.
	Listen func(i *Instance, waits bool)
}

// Behaviour returns what a member does in a class.
func (c *Catalog) Behaviour(class *api.ClassInfo, member *api.Member) Behaviour {
	name := cmp.Or(member.AliasOf, member.Name)
	for ancestor := class; ancestor != nil; ancestor = ancestor.Super {
		if behaviour, listed := c.listed(ancestor.Name, name); listed {
			return behaviour
		}
	}
	if member.Kind == api.Property {
		if _, known := class.Default(name); known {
			return Behaviour{}
		}
		if _, known := class.Default(pairOf(class, member)); known {
			return Behaviour{}
		}
		if !member.ReadOnly {
			return Behaviour{Limit: UnknownDefault}
		}
	}
	return Behaviour{Fidelity: Unsupported}
}

// UnknownDefault is the Limit of a property that is data with no known first value.
const UnknownDefault = "unsupported to read until it is set"
