package input

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// What the input services say of a client's own character.

func defineCharacterInput(c *engine.Catalog) {
	c.Define("ContextActionService", engine.Model{Members: engine.Members{"GetCurrentLocalToolIcon": member.Query(func(c engine.Call) any {
		if character := localCharacter(c.Self.Side()); character != nil {
			if tool := character.Find(false, member.WhichIsA("Tool")); tool != nil {
				return tool.Get("TextureId")
			}
		}
		return ""
	})}.With(member.Modelled, "LocalToolEquipped", "LocalToolUnequipped")})
	c.Define("Tool", engine.Model{Moved: func(tool *engine.Instance) {
		state := engine.StateOf[localTool](tool)
		if inHand := tool.Parent() != nil && tool.Parent() == localCharacter(tool.Side()); inHand != state.inHand {
			state.inHand = inHand
			event := "LocalToolUnequipped"
			if inHand {
				event = "LocalToolEquipped"
			}
			member.Emit(tool.Side().Service("ContextActionService"), event, tool)
		}
	}})
}

// localTool is the state of a Tool.
type localTool struct{ inHand bool }

func localCharacter(side *engine.Side) *engine.Instance {
	if side.Role != engine.Client || players.LocalPlayer(side) == nil {
		return nil
	}
	return players.CharacterOf(players.LocalPlayer(side))
}
