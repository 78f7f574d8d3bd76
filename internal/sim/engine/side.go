package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Role is what a side is.
type Role string

// The roles. Edit is Studio outside a playtest.
const (
	Edit   Role = "edit"
	Server Role = "server"
	Client Role = "client"
)

// SignalBehavior is when event handlers run.
type SignalBehavior string

// The values of Enum.SignalBehavior.
const (
	AsInPlace        SignalBehavior = "" // as Workspace.SignalBehavior says
	Immediate        SignalBehavior = "immediate"
	Deferred         SignalBehavior = "deferred"
	AncestryDeferred SignalBehavior = "ancestry"
)

// SideID is unique among all the sides that a world has had. It does not depend
// on what other players do, so a run with one player less gives the rest the same IDs.
type SideID struct {
	Role Role
	// ServerNumber counts the world's servers from 1. A client has its server's.
	ServerNumber int
	// Player is the name of a client's player, and JoinNumber counts that player's joins of the server from 1.
	Player     string
	JoinNumber int
}

// MainPlace is the name of the place that the project itself builds.
const MainPlace = "main"

// Place is one of the game's places. Zero IDs are a place that is not published.
type Place struct {
	Name       string
	ID, GameID int64
	// Load returns the DataModel of one of Options.Places. Its error is ready to show to the user.
	Load func() (*tree.Instance, error)
}

// Side is one DataModel, with its own modules, globals, clock and random numbers.
type Side struct {
	SideID
	World *World
	// Server is a client's server. For any other side it is the side itself.
	Server *Side
	// Place is shared by a server and its clients.
	Place *Place
	// PrivateServerID is empty unless the side is a reserved server.
	PrivateServerID string
	Game            *Instance
	// Live is set when the side is set up, so scripts that arrive from now on start.
	Live bool
	// OnLog and OnError are for the services that pass the console on to scripts.
	OnLog   func(level Level, message string, context vm.Value)
	OnError func(message string, stack []vm.Frame, script *Instance)
	// BeforeChange, if set, is called with each change to an instance just before it is made. It may raise.
	BeforeChange func(Change)
	// AfterChange, if set, is called with each change once it is made, before any event. It runs no Luau.
	AfterChange func(Change)

	began       Ticks
	joins       map[string]int // by player
	streams     map[string]*rand.Rand
	mathRandom  *lib.Generator
	states      []any
	closed      bool
	asleep      bool
	order       int // among all the sides that the world has had
	clientCount int
	crashed     bool
	// hadNoJobID is set once a script has seen the empty JobId of Studio.
	hadNoJobID bool
	era        int // counts the calls of StopScripts
	receiving  *Context
	signals    SignalBehavior
	builtins   *vm.Table
	services   map[string]*Instance
	own        *Context // for Guard
	frameTasks [phaseCount]phaseTasks
}

// NewSide builds a server, or a side that has no server, from a DataModel. It starts no script.
func (w *World) NewSide(role Role, place *tree.Instance) *Side {
	return w.NewSideOf(role, Place{Name: MainPlace, ID: w.Options.PlaceID}, place)
}

// NewSideOf is NewSide for any of the game's places.
func (w *World) NewSideOf(role Role, place Place, game *tree.Instance) *Side {
	w.serverCount++
	place.GameID = w.Options.GameID
	s := &Side{
		SideID: SideID{Role: role, ServerNumber: w.serverCount},
		Place:  &place,
		joins:  map[string]int{},
	}
	s.Server = s
	return w.open(s, game)
}

// NewClient builds a player's client of this server from a DataModel. It starts no script.
func (s *Side) NewClient(player string, place *tree.Instance) *Side {
	s.joins[player]++
	s.clientCount++
	s.World.clientCount++
	s.wake()
	id := SideID{Role: Client, ServerNumber: s.ServerNumber, Player: player, JoinNumber: s.joins[player]}
	return s.World.open(&Side{SideID: id, Server: s, Place: s.Place}, place)
}

func (w *World) open(s *Side, place *tree.Instance) *Side {
	s.World = w
	s.began = w.now
	s.services = map[string]*Instance{}
	s.streams = map[string]*rand.Rand{}
	s.signals = cmp.Or(w.Options.Signals, SignalBehaviorOf(place), Immediate)
	w.sidesOpened++
	s.order = w.sidesOpened
	w.sides = append(w.sides, s)
	w.awake = append(w.awake, s)
	s.Game = s.Build(place)
	s.Game.LockParent()
	for _, child := range s.Game.children {
		if info := child.class.info; info.Service && s.services[info.Name] == nil {
			s.services[info.Name] = child
			child.LockParent()
		}
	}
	s.builtins = s.newBuiltins()
	for _, setUp := range w.catalog.setUps {
		setUp(s)
	}
	return s
}

// SignalBehaviorOf returns the mode that a place sets, or AsInPlace when it leaves that to Roblox.
func SignalBehaviorOf(place *tree.Instance) SignalBehavior {
	var item value.EnumItem
	for _, service := range place.Children {
		if service.Class == "Workspace" {
			item, _ = service.Properties["SignalBehavior"].(value.EnumItem)
		}
	}
	return map[string]SignalBehavior{"Deferred": Deferred, "AncestryDeferred": AncestryDeferred, "Immediate": Immediate}[item.Name]
}

// Sides returns the world's sides, oldest first.
func (w *World) Sides() []*Side { return w.sides }

// ClientCount returns how many of the sides are clients.
func (w *World) ClientCount() int { return w.clientCount }

// Close takes the side out of its world. None of its code runs again, and the world keeps nothing of it.
func (s *Side) Close() {
	w := s.World
	if s.Role == Client && !s.closed {
		s.Server.clientCount--
		w.clientCount--
	}
	s.closed = true
	s.Live = false
	// A frame may be going through the old list.
	w.sides = slices.DeleteFunc(slices.Clone(w.sides), (*Side).Closed)
	w.awake = slices.DeleteFunc(slices.Clone(w.awake), (*Side).Closed)
	w.scheduler.forget(s)
	w.dropTimers(s)
	w.dropEndedWaits()
}

// StopScripts stops all that the side's scripts and modules have started, and lets
// no other script start. The host's own code goes on, and may call their functions.
func (s *Side) StopScripts() {
	s.era++
	s.Live = false
}

// Crash is StopScripts, and also stops the host's own threads that are inside one of the side's modules.
func (s *Side) Crash() {
	s.StopScripts()
	s.crashed = true
}

// Stopped reports whether the side has closed, or its scripts were stopped.
func (s *Side) Stopped() bool { return s.closed || s.era > 0 }

// Closed reports whether Close was called.
func (s *Side) Closed() bool { return s.closed }

// FindService returns a service if it exists yet, and otherwise nil.
func (s *Side) FindService(class string) *Instance { return s.services[class] }

// Service returns the one instance of a service class, making it on first use.
func (s *Side) Service(class string) *Instance {
	service := s.services[class]
	if service == nil {
		service = s.New(class)
		s.services[class] = service
		service.SetParent(s.Game)
		service.LockParent()
		s.Game.Fire("ServiceAdded", service.Value())
	}
	return service
}

// singleton returns the one instance of a class that lives outside the DataModel.
func (s *Side) singleton(class, name string) *Instance {
	if s.services[class] == nil {
		s.services[class] = s.New(class)
		s.services[class].name = name
		s.services[class].LockParent()
	}
	return s.services[class]
}

func (s *Side) trace(m *vm.Marker) {
	m.MarkTable(s.builtins)
	m.Mark(s.Game.Value())
	for _, service := range s.services {
		m.Mark(service.Value())
	}
	traceStates(m, s.states)
}
