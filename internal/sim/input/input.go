// Package input has a client's keyboard, mouse, touch screen and gamepad, and what
// scripts see of them: UserInputService, ContextActionService, input actions, Mouse,
// and the input events of GUI objects.
package input

import "github.com/rbxls/rbxls/internal/sim/engine"

// Define adds this package's classes to a catalog.
func Define(c *engine.Catalog) {
	defineInputActions(c)
	defineCharacterInput(c)
	defineContextActions(c)
	defineGamepad(c)
	defineTouch(c)
	defineGUIInput(c)
	defineInputService(c)
	defineTextBox(c)
	defineVirtualInput(c)
	defineMouse(c)
	defineMouseTarget(c)
}
