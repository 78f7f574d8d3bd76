package characters

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// addPlayerModule imitates the module that Roblox puts in PlayerScripts, as
// far as games use it to turn the controls off and on and to read them.
func addPlayerModule(player *engine.Instance) {
	if replacesDefault(player.Side(), "PlayerModule") {
		return
	}
	side := player.Side()
	state := engine.StateOf[controls](player)
	state.addTouchControls(player)
	w := side.World
	switchTo := func(enabled bool) {
		state.disabled = !enabled
		state.showTouchControls(side)
		if h := humanoidIn(players.CharacterOf(player)); h != nil {
			h.wake()
		}
	}
	controlModule := partialObject(w, "ControlModule",
		"Enable", w.VM.NewFunction("Enable", func(t *vm.Thread) vm.Result {
			switchTo(t.Arg(2).IsNil() || t.Arg(2).Truthy())
			return t.Return()
		}),
		"Disable", w.VM.NewFunction("Disable", func(t *vm.Thread) vm.Result {
			switchTo(false)
			return t.Return()
		}),
		"GetMoveVector", w.VM.NewFunction("GetMoveVector", func(t *vm.Thread) vm.Result {
			return t.Return(w.ToLuau(state.moveVector().Vector3()))
		}))
	playerModule := partialObject(w, "PlayerModule",
		"controls", controlModule,
		"GetControls", w.VM.NewFunction("GetControls", func(t *vm.Thread) vm.Result { return t.Return(controlModule) }))

	script := side.NewModule("PlayerModule", playerModule)
	side.NewModule("ControlModule", controlModule).SetParent(script)
	script.SetParent(member.EnsureChild(player, "PlayerScripts"))
}

// partialObject makes a table of alternating names and values, in which any other name is unsupported.
func partialObject(w *engine.World, name string, pairs ...any) vm.Value {
	refuse := w.VM.NewFunction(name, func(t *vm.Thread) vm.Result {
		w.Unsupported(name + "." + t.ToString(t.Arg(2)))
		return t.Return()
	})
	object := member.Dictionary(w, pairs...)
	object.AsTable().SetMetatable(member.Dictionary(w, "__index", refuse, "__newindex", refuse).AsTable())
	return object
}

// replacesDefault reports whether a place has its own script in the place of one that Roblox gives each player.
func replacesDefault(side *engine.Side, name string) bool {
	return member.EnsureChild(side.Service("StarterPlayer"), "StarterPlayerScripts").Child(name) != nil
}
