package web

import (
	"errors"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineDataStoreMetadata(c *engine.Catalog) {
	c.Define("DataStoreKeyInfo", engine.Model{Members: member.WithStored(engine.Members{
		"GetMetadata": member.Query(func(c engine.Call) any { return metadataCopy(c.World, engine.StateOf[storeVersion](c.Self).metadata) }),
		"GetUserIds":  member.Query(func(c engine.Call) any { return member.List(c.World, engine.StateOf[storeVersion](c.Self).userIDs) }),
	}, "CreatedTime", "UpdatedTime", "Version")})
	c.DefineEach([]string{"DataStoreSetOptions", "DataStoreIncrementOptions"}, engine.Model{Members: engine.Members{
		"GetMetadata": member.Query(func(c engine.Call) any { return metadataCopy(c.World, *engine.StateOf[stored](c.Self)) }),
		"SetMetadata": member.Action(func(c engine.Call) {
			*engine.StateOf[stored](c.Self) = stored{value: core.Transfer(c.World, []vm.Value{member.TableArg(c, 1, "Dictionary").Value()})[0]}
		}),
	}})
	c.Define("DataStoreOptions", engine.Model{Members: engine.Members{
		"SetExperimentalFeatures": member.Action(func(c engine.Call) { member.TableArg(c, 1, "Dictionary") }), // it does nothing in Roblox either
	}})
}

const (
	maxUserIDs       = 4
	maxMetadata      = 300
	maxMetadataName  = 50
	maxMetadataValue = 250
)

func newKeyInfo(side *engine.Side, version *storeVersion) *engine.Instance {
	info := member.NewRecord(side, "DataStoreKeyInfo", "CreatedTime", version.created, "UpdatedTime", version.updated, "Version", version.id)
	*engine.StateOf[storeVersion](info) = storeVersion{userIDs: version.userIDs, metadata: version.metadata}
	return info
}

func metadataCopy(w *engine.World, metadata stored) vm.Value {
	if metadata.value.IsNil() {
		return member.Dictionary(w)
	}
	return core.Transfer(w, []vm.Value{metadata.value})[0]
}

func optionsMetadata(c engine.Call, n int, class string) vm.Value {
	if c.Arg(n).IsNil() {
		return vm.Nil
	}
	return engine.StateOf[stored](member.ClassArg(c, n, class)).value
}

// labelledVersion returns a version with no value yet, or raises Roblox's error.
func (s *dataStore) labelledVersion(userIDs, metadata vm.Value) storeVersion {
	if s.Ordered {
		return storeVersion{}
	}
	return storeVersion{userIDs: checkUserIDs(s.side.World, userIDs), metadata: checkMetadata(s.side.World, metadata)}
}

func checkUserIDs(w *engine.World, list vm.Value) (ids []int64) {
	const malformed = "513: Attribute userId format is invalid."
	if list.IsNil() {
		return nil
	} else if list.AsTable() == nil {
		w.Fail(malformed)
	}
	for item := range core.ArrayItems(list.AsTable()) {
		id, ok := item.AsNumber()
		if !ok {
			w.Fail(malformed)
		}
		ids = append(ids, int64(id))
	}
	if len(ids) > maxUserIDs {
		w.Fail("512: UserID size exceeds %d limit.", maxUserIDs)
	}
	return ids
}

func checkMetadata(w *engine.World, metadata vm.Value) stored {
	const tooLarge = "511: Metadata attribute size exceeds %d limit."
	if metadata.IsNil() {
		return stored{}
	}
	data, err := serialize(w, metadata, maxMetadata, nil)
	if errors.Is(err, errTooLarge) {
		w.Fail(tooLarge, maxMetadata)
	} else if err != nil || metadata.AsTable() == nil {
		w.Fail("513: Attribute metadata format is invalid.")
	}
	for key, item := range data.value.AsTable().All {
		if name, _ := key.ToText(); len(name) > maxMetadataName {
			w.Fail(tooLarge, maxMetadataName)
		} else if text, _ := item.ToText(); len(text) > maxMetadataValue {
			w.Fail(tooLarge, maxMetadataValue)
		}
	}
	return data
}
