// Package characters has avatars and what they use: spawning, Humanoid, the
// default controls, accessories, tools, seats, proximity prompts and click detectors.
package characters

import "github.com/rbxls/rbxls/internal/sim/engine"

// Define adds this package's classes to a catalog.
func Define(c *engine.Catalog) {
	defineAccessories(c)
	defineCharacters(c)
	defineClickDetector(c)
	defineCrowd(c)
	defineHumanoids(c)
	defineLimbs(c)
	defineWalking(c)
	definePrompts(c)
	defineSeats(c)
	defineTools(c)
	defineTouchControls(c)
}
