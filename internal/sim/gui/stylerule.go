package gui

import (
	"maps"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// A rule keeps its styles, and no GUI takes them on.
func defineStyleRule(c *engine.Catalog) {
	setter := func(set func(engine.Call, value.Attributes)) engine.Behaviour {
		b := member.Action(func(c engine.Call) {
			styles := value.Attributes{}
			maps.Copy(styles, stylesOf(c.Self)) // clones and the project's tree share the old map
			set(c, styles)
			c.Self.Store("Properties", styles)
		})
		b.Fidelity = engine.Inert
		return b
	}
	c.Define("StyleRule", engine.Model{Members: engine.Members{
		"GetProperty":   member.Query(func(c engine.Call) any { return stylesOf(c.Self)[c.Text(1)] }),
		"GetProperties": member.Query(func(c engine.Call) any { return member.SortedDictionary(c.World, stylesOf(c.Self)) }),
		"SetProperty":   setter(func(c engine.Call, styles value.Attributes) { setStyle(c, styles, c.Text(1), c.Arg(2)) }),
		"SetProperties": setter(func(c engine.Call, styles value.Attributes) {
			for key, v := range member.TableArg(c, 1, "Dictionary").All {
				name, isText := key.AsString()
				if !isText {
					c.World.Fail("Unable to cast to Dictionary")
				}
				setStyle(c, styles, name, v)
			}
		}),
	}})
}

func stylesOf(rule *engine.Instance) value.Attributes {
	return engine.Get[value.Attributes](rule, "Properties")
}

func setStyle(c engine.Call, styles value.Attributes, name string, given vm.Value) {
	v, ok := c.World.Types.FromLuau(given)
	switch {
	case !ok:
		c.World.Fail("%s is not a supported style type", c.World.VM.TypeName(given))
	case v == nil:
		delete(styles, name)
	default:
		styles[name] = v
	}
}
