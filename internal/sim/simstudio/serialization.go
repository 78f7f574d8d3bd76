package simstudio

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineSerialization(c *engine.Catalog) {
	c.Override("SerializationService", engine.Model{Members: engine.Members{
		"SerializeInstancesAsync":   {Call: serialize},
		"DeserializeInstancesAsync": {Call: deserialize},
	}})
}

func requireCreatable(c engine.Call, class string) {
	if info := api.Class(class); info != nil && !info.Creatable {
		c.World.Fail("A %s cannot be serialized or deserialized", class)
	}
}

func serialize(c engine.Call) vm.Result {
	var instances []*engine.Instance
	for _, item := range member.TableArg(c, 1, "Dictionary").All {
		i := engine.InstanceOf(item)
		if i == nil {
			c.World.Fail("Unable to cast value to Objects")
		}
		requireCreatable(c, i.ClassName())
		instances = append(instances, i)
	}
	// A model with several roots is laid out as a place is.
	data, err := modelfile.Encode(&tree.Instance{Class: "DataModel", Children: engine.Save(instances...)}, modelfile.RBXL)
	if err != nil {
		c.World.Fail("%s", err)
	}
	return returnLater(c, c.World.VM.NewBufferOf(data))
}

func deserialize(c engine.Call) vm.Result {
	buffer := c.Required(1).AsBuffer()
	if buffer == nil {
		c.World.Fail("Unable to cast %s to buffer", c.World.VM.TypeName(c.Arg(1)))
	}
	file, err := modelfile.Decode("the buffer", slices.Clone(buffer.Bytes))
	if err != nil {
		c.World.Fail("%s", err)
	}
	for _, root := range file.Children {
		requireCreatable(c, root.Class)
	}
	// Built together, so that references between the roots hold.
	roots := slices.Clone(c.Self.Side().Build(&tree.Instance{Class: "Folder", Children: file.Children}).Children())
	for _, root := range roots {
		root.SetParent(nil)
	}
	return returnLater(c, c.World.List(roots))
}
