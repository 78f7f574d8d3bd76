// Package core has the classes that need no player, part, screen or network:
// Instance and DataModel, attributes and tags, scripts, RunService, bindables,
// LogService and value objects. It also copies Luau values, and writes them as JSON.
package core

import "github.com/rbxls/rbxls/internal/sim/engine"

// Define adds this package's classes to a catalog.
func Define(c *engine.Catalog) {
	defineActors(c)
	defineAttributes(c)
	defineBindables(c)
	defineCollectionService(c)
	defineDataModel(c)
	defineDebris(c)
	defineEncoding(c)
	defineInstance(c)
	defineLighting(c)
	defineLocalizationTable(c)
	defineLogService(c)
	defineRunService(c)
	defineScripts(c)
	defineQueries(c)
	defineShutdown(c)
	defineSky(c)
	defineStats(c)
	defineTestService(c)
	defineTranslators(c)
	defineValues(c)
}
