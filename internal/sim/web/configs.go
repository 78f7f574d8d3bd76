package web

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineConfigs(c *engine.Catalog) {
	const limit = "only testing values exist"
	c.Define("ConfigService", engine.Model{Members: engine.Members{
		"GetConfigAsync": member.Limited(member.AsyncQuery(newConfigSnapshot), limit),
		"GetConfigForPlayerAsync": member.Limited(member.AsyncQuery(func(c engine.Call) any {
			member.ClassArg(c, 1, "Player")
			return newConfigSnapshot(c)
		}), limit),
		"SetTestingValue":   member.Action(func(c engine.Call) { setTestingValue(c, c.Required(2)) }),
		"ClearTestingValue": member.Action(func(c engine.Call) { setTestingValue(c, vm.Nil) }),
	}})
	c.Define("ConfigSnapshot", engine.Model{Members: engine.Members{
		"Error":           member.Constant(member.EnumItem("ConfigSnapshotErrorState", "None")),
		"Outdated":        member.Computed(func(i *engine.Instance) any { return !maps.Equal(snapshotOf(i).values, configsOf(i.Side()).values) }),
		"GetValue":        member.Query(func(c engine.Call) any { return snapshotOf(c.Self).values.get(c.World, c.Text(1)) }),
		"Refresh":         member.Action(refreshConfigSnapshot),
		"UpdateAvailable": {Listen: func(i *engine.Instance, _ bool) { configsOf(i.Side()).watch(i) }},
		"GetValueChangedSignal": member.Query(func(c engine.Call) any {
			return snapshotOf(c.Self).Ensure(c.Text(1), c.Self.NewSignal).Value()
		}),
	}})
}

// configValues is JSON by key. It is replaced, never changed, so that snapshots can share it.
type configValues map[string]string

func (values configValues) get(w *engine.World, key string) vm.Value {
	if text, found := values[key]; found {
		return core.DecodeJSON(w, text)
	}
	return vm.Nil
}

// configs is the state of a server.
type configs struct {
	values configValues
	// watched is the snapshots that scripts expect UpdateAvailable from.
	watched []*engine.Instance
}

func (all *configs) Trace(m *vm.Marker) { vm.MarkEach(m, all.watched) }

func configsOf(side *engine.Side) *configs { return engine.SideState[configs](side) }

func (all *configs) watch(snapshot *engine.Instance) {
	if !slices.Contains(all.watched, snapshot) {
		all.watched = append(all.watched, snapshot)
	}
}

// configSnapshot is the state of a ConfigSnapshot.
type configSnapshot struct {
	member.NamedSignals
	values configValues
}

func snapshotOf(i *engine.Instance) *configSnapshot { return engine.StateOf[configSnapshot](i) }

const configsOnlyOnServer = "ConfigService can only be used on the server"

func newConfigSnapshot(c engine.Call) any {
	member.OnlyOnServer(c, configsOnlyOnServer)
	snapshot := c.Self.Side().New("ConfigSnapshot")
	snapshotOf(snapshot).values = configsOf(c.Self.Side()).values
	return snapshot
}

func setTestingValue(c engine.Call, v vm.Value) {
	member.OnlyOnServer(c, configsOnlyOnServer)
	all, key := configsOf(c.Self.Side()), c.Text(1)
	values := maps.Clone(all.values)
	delete(values, key)
	if !v.IsNil() {
		engine.Put(&values, key, core.EncodeJSON(c.World, v))
	}
	if maps.Equal(values, all.values) {
		return
	}
	all.values = values
	all.watched = slices.DeleteFunc(slices.Clone(all.watched), func(i *engine.Instance) bool { return !i.Event("UpdateAvailable").HasListeners() })
	for _, snapshot := range all.watched {
		snapshot.Fire("UpdateAvailable")
	}
}

func refreshConfigSnapshot(c engine.Call) {
	snapshot := snapshotOf(c.Self)
	before, after := snapshot.values, configsOf(c.Self.Side()).values
	snapshot.values = after
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if before[key] != after[key] {
			snapshot.Find(key).Fire(after.get(c.World, key))
		}
	}
}
