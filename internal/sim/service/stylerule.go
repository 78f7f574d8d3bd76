package service

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func init() { register(defineStyleRule) }

// A rule keeps its styles, and no GUI takes them on.
func defineStyleRule(c *catalog) {
	setter := func(set func(call, value.Attributes)) behaviour {
		b := action(func(c call) {
			styles := value.Attributes{}
			maps.Copy(styles, stylesOf(c.Self)) // clones and the project's tree share the old map
			set(c, styles)
			c.Self.Store("Properties", styles)
		})
		b.Fidelity = engine.Inert
		return b
	}
	c.Define("StyleRule", model{Members: members{
		"GetProperty":   query(func(c call) any { return stylesOf(c.Self)[c.Text(1)] }),
		"GetProperties": query(getStyles),
		"SetProperty":   setter(func(c call, styles value.Attributes) { setStyle(c, styles, c.Text(1), c.Arg(2)) }),
		"SetProperties": setter(func(c call, styles value.Attributes) {
			for key, v := range tableArg(c, 1, "Dictionary").All {
				name, isText := key.AsString()
				if !isText {
					c.World.Fail("Unable to cast to Dictionary")
				}
				setStyle(c, styles, name, v)
			}
		}),
	}})
}

func stylesOf(rule *instance) value.Attributes {
	return engine.Get[value.Attributes](rule, "Properties")
}

func getStyles(c call) any {
	styles := stylesOf(c.Self)
	all := c.World.VM.NewTable(0, len(styles))
	for _, name := range slices.Sorted(maps.Keys(styles)) {
		all.SetField(name, c.World.ToLuau(styles[name]))
	}
	return all.Value()
}

func setStyle(c call, styles value.Attributes, name string, given vm.Value) {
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
