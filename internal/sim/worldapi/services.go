package worldapi

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// serviceCalls are the world's calls that control Roblox's web services and the players' chat.
var serviceCalls = map[string]func(call) vm.Result{
	"ReadDataStore":       func(c call) vm.Result { return c.Return(c.cloud().ReadDataStore(c.storeKey(c.Arg(3)))) },
	"WriteDataStore":      do(func(c call) { c.cloud().WriteDataStore(c.storeKey(c.Arg(4)), c.Arg(3)) }),
	"DataStoreCounts":     dataStoreCounts,
	"SetDataStoreLatency": do(func(c call) { c.world.Conditions.StoreLatency = engine.TicksOf(c.seconds(c.Arg(1))) }),
	"FailDataStore":       do(failDataStore),
	"MendDataStore":       do(func(c call) { c.world.Conditions.StoreFaults = nil }),
	"MockHttp":            do(func(c call) { c.cloud().MockHTTP(c.function(c.Arg(1))) }),
	"Befriend":            do(func(c call) { c.cloud().Befriend(c.userID(c.Arg(1)), c.userID(c.Arg(2))) }),
	"SetGroupRank":        do(setGroupRank),
	"FilterWord":          do(func(c call) { c.cloud().FilterWord(c.text(c.Arg(1), "a word")) }),
	"Chat":                do(func(c call) { c.check(web.Say(c.who(c.Arg(1)).Side, c.text(c.Arg(2), "a message"))) }),
}

func (c call) cloud() *web.Cloud { return web.CloudOf(c.world) }

func (c call) storeKey(options vm.Value) web.StoreKey {
	key := web.StoreKey{Name: c.text(c.Arg(1), "the store's name"), Key: c.text(c.Arg(2), "the key")}
	fields := c.options(options, "Scope", "Ordered")
	if scope, given := fields["Scope"]; given {
		key.Scope = c.text(scope, "the Scope")
	}
	key.Ordered = fields["Ordered"].Truthy()
	return key
}

func failDataStore(c call) {
	options := c.options(c.Arg(1), "kind", "key", "times", "applied")
	fault := engine.StoreFault{Times: c.times(options), Applied: c.flag(options, "applied")}
	if kind, given := options["kind"]; given && c.text(kind, "the kind") != "" {
		method, err := web.StoreMethod(c.text(kind, "the kind"))
		c.check(err)
		fault.Method = method
	}
	if key, given := options["key"]; given {
		fault.Key = c.text(key, "the key")
	}
	c.world.Conditions.StoreFaults = append(c.world.Conditions.StoreFaults, fault)
}

func setGroupRank(c call) {
	role := ""
	if !c.Arg(4).IsNil() {
		role = c.text(c.Arg(4), "the role")
	}
	c.check(c.cloud().SetGroupRank(c.userID(c.Arg(1)), c.whole(c.Arg(2), "the group's id"), int(c.whole(c.Arg(3), "the rank")), role))
}
