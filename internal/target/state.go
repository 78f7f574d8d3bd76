package target

import (
	"image"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/testing/event"
)

// State is a game's instances at one moment.
type State struct {
	Seconds  float64
	Sides    []SideState
	Drawings []Drawing
}

// SideState is one DataModel. A reference in it holds its target's full name.
type SideState struct {
	Side   event.Side
	Player string
	event.OnServer
	Game *tree.Instance
}

// Scene is a game that can be read, but only during the call that gave it.
type Scene interface {
	// State has the first servers and clients, and always a named player's client and a numbered server.
	State(player string, server int) State
}

// Drawing is a map or a screen that has not been drawn yet.
type Drawing struct {
	Title, Name string
	Draw        func() *image.RGBA
	// Labels returns what the picture names, the most important first.
	Labels func() []Label
}

// Label describes an instance in a picture.
type Label struct {
	Name, Class, Path string
	Position          *value.Vector3  // its middle in the world, on a map
	Pixels            image.Rectangle // where it is in the picture
	Text              string          // what it shows, or what a player can do with it
	Problem           string          // what looks wrong with it
}

// Look says what a picture shows.
type Look struct {
	Player string // empty for the first
	Server int    // as in Code
	// Around is the middle of a map: the name or the path of an instance in Workspace, or else At.
	Around string
	At     *value.Vector3
	Radius float64
}
