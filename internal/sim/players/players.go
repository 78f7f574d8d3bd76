// Package players has Players and what passes between a player's client and the
// server: joining and leaving, the starter containers, teams, remotes, and
// StudioTestService. A player's character is in package characters.
package players

import "github.com/rbxls/rbxls/internal/sim/engine"

// Define adds this package's classes to a catalog.
func Define(c *engine.Catalog) {
	defineJoining(c)
	definePlayers(c)
	defineRemoteEvents(c)
	defineRemoteFunction(c)
	defineSettings(c)
	defineStudioTestService(c)
	defineTeams(c)
}
