// Package web has the services that Roblox answers from outside the game server:
// data stores, memory stores, messaging, HTTP, accounts, groups, badges,
// purchases, chat and teleports. They all answer from a world's Cloud, and
// none reaches a real network.
package web

import "github.com/rbxls/rbxls/internal/sim/engine"

// Define adds this package's classes to a catalog.
func Define(c *engine.Catalog) {
	defineAccounts(c)
	defineAssets(c)
	defineBadges(c)
	defineBans(c)
	defineChat(c)
	defineConfigs(c)
	defineContent(c)
	defineDataStores(c)
	defineDataStoreListing(c)
	defineDataStoreMetadata(c)
	defineGroups(c)
	defineHTTPService(c)
	defineHTTPRequests(c)
	defineMarketplace(c)
	defineMemoryStores(c)
	defineMemoryMaps(c)
	defineMemoryQueue(c)
	defineMessaging(c)
	definePages(c)
	definePlatform(c)
	defineReceipts(c)
	defineTeleports(c)
	defineTeleportData(c)
	defineTextFilter(c)
}
