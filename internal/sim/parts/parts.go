// Package parts has what is in the 3D world: Workspace, parts, models, joints,
// terrain, raycasts, pathfinding, touches and explosions. The geometry behind
// them is in package space. It reaches characters only through the interfaces
// Characters and Driver.
package parts

import (
	"github.com/rbxls/rbxls/internal/sim/constraints"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Define adds this package's classes to a catalog.
func Define(c *engine.Catalog) {
	defineCollisionGroups(c)
	defineExplosions(c)
	defineJoints(c)
	defineMeshes(c)
	defineMotion(c)
	defineOwnership(c)
	defineParts(c)
	definePathfinding(c)
	definePivots(c)
	defineSpatialQueries(c)
	defineSimulation(c)
	defineTerrain(c)
	defineTouches(c)
	defineVoxels(c)
	defineWorkspace(c)
	constraints.Define(c)
}
