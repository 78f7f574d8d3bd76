package simstudio

import (
	"strconv"
	"sync"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// Settings is what a plugin has stored with SetSetting. The zero value is empty.
type Settings struct {
	texts sync.Map // JSON, by key
}

func defineSettings(c *engine.Catalog) {
	c.Override("Plugin", engine.Model{Members: engine.Members{
		"SetSetting": member.Action(func(c engine.Call) {
			studioOf(c.Self).options.Settings.texts.Store(c.Text(1), core.EncodeJSON(c.World, c.Arg(2)))
		}),
		"GetSetting": member.Query(func(c engine.Call) any {
			text, stored := studioOf(c.Self).options.Settings.texts.Load(c.Text(1))
			if !stored {
				return nil
			}
			return withTextKeys(c.World, core.DecodeJSON(c.World, text.(string)))
		}),
	}})
}

// withTextKeys turns arrays into maps, which is how Studio gives them back.
func withTextKeys(w *engine.World, v vm.Value) vm.Value {
	if v.AsTable() == nil {
		return v
	}
	table := w.VM.NewTable(0, 0)
	for key, item := range v.AsTable().All {
		if index, isNumber := key.AsNumber(); isNumber {
			key = vm.String(strconv.Itoa(int(index)))
		}
		table.Set(key, withTextKeys(w, item))
	}
	return table.Value()
}
