package web

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineContent(c *engine.Catalog) {
	const limit = "every asset loads"
	c.Define("ContentProvider", engine.Model{Members: engine.Members{
		"PreloadAsync":                     member.Limited(member.AsyncMethod(preload), limit),
		"GetAssetFetchStatus":              member.Limited(member.Answer(member.EnumItem("AssetFetchStatus", "Success")), limit),
		"GetAssetFetchStatusChangedSignal": member.AsInert(member.Query(func(c engine.Call) any { return c.Self.NewSignal("AssetFetchStatus").Value() }), limit),
		"RequestQueueSize":                 member.Constant(0),
	}.With(member.Inert, "Preload", "AssetFetchFailed")})
	c.DefineEach([]string{"ImageLabel", "ImageButton"}, engine.Model{Members: engine.Members{"IsLoaded": member.Limited(member.Constant(true), limit)}})
}

func preload(c engine.Call) member.Reply {
	var ids []string
	for _, entry := range member.TableArg(c, 1, "Array").All {
		if id, isText := entry.AsString(); isText {
			ids = append(ids, id)
		} else if root := engine.InstanceOf(entry); root != nil {
			for _, i := range append([]*engine.Instance{root}, root.Descendants()...) {
				ids = append(ids, contentIDs(i)...)
			}
		}
	}
	var callback *engine.Callback
	if !c.Arg(2).IsNil() {
		callback = c.Callback(2)
	}
	return func() []any {
		for _, id := range ids {
			if callback != nil {
				callback.Context.Spawn(callback.Function, vm.String(id), c.World.ToLuau(member.EnumItem("AssetFetchStatus", "Success")))
			}
		}
		return nil
	}
}

func contentIDs(i *engine.Instance) (ids []string) {
	for _, member := range i.Class().Members() {
		if id := engine.Get[string](i, member.Name); id != "" && member.Type.Name == "ContentId" && member.AliasOf == "" {
			ids = append(ids, id)
		}
	}
	return ids
}
