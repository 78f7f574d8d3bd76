package catalog_test

import "testing"

func TestBindToCloseRaisesWhileClosing(t *testing.T) {
	p := newParty(t, `game:BindToClose(function() print(pcall(game.BindToClose, game, print)) end)`)
	p.game.Shutdown()
	wantConsole(t, p.World, "false BindToClose failed because the model is already being closed.")
}

func TestKickOfAPlayerWhoIsLeavingSaysNothing(t *testing.T) {
	p := newParty(t, `game.Players.PlayerRemoving:Connect(function(player) player:Kick("Session ended") print("kicked") end)`)
	p.game.RemovePlayer(p.join("Mina", 5, ""))
	p.want("kicked")
}
