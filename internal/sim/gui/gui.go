// Package gui has what is on a client's screen: GUI objects, GuiService and the
// camera. Sizes and positions are worked out in package layout. What a click or
// a key does to a GUI is in package input.
package gui

import "github.com/rbxls/rbxls/internal/sim/engine"

// Define adds this package's classes to a catalog.
func Define(c *engine.Catalog) {
	defineCamera(c)
	defineGUILayout(c)
	defineGUIPages(c)
	defineGUIService(c)
	defineSelection(c)
	defineStyleRule(c)
	defineGUI(c)
}
