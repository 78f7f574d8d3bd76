package service

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

func init() { register(defineTools) }

// pickUpSeconds is how long a tool that was put down cannot be picked up.
const pickUpSeconds = 1

// heldAt is where a handle is, from the root part: in the hand of an arm held straight out.
var heldAt = cframeAt(1.5, 0.5, -1.5)

func defineTools(c *catalog) {
	grip := placement{
		get: func(i *instance) value.CFrame { return engine.Get[value.CFrame](i, "Grip") },
		set: func(i *instance, to value.CFrame) { i.Set("Grip", to) },
	}
	c.Define("Tool", model{
		Members: members{
			"Activate":   action(func(c call) { useTool(c.Self, "Activated") }),
			"Deactivate": action(func(c call) { useTool(c.Self, "Deactivated") }),
			"GripPos":    grip.position(),
		}.With(modelled, "Equipped", "Unequipped", "Activated", "Deactivated"),
		Stored: func(tool *instance, property string) {
			if held := engine.FindState[holding](tool); property == "Grip" && held != nil && held.weld != nil {
				held.weld.Store("C1", tool.Get("Grip"))
			}
		},
	})
	c.Define("Humanoid", model{Members: members{
		"EquipTool":    action(func(c call) { humanoidOf(c.Self).equip(classArg(c, 1, "Tool")) }),
		"UnequipTools": action(func(c call) { humanoidOf(c.Self).unequipAllBut(nil) }),
	}})
}

// holding is the state of a Tool.
type holding struct {
	// holder is the humanoid that the tool's events last told of.
	holder *humanoid
	weld   *instance
	freeAt engine.Ticks
	// parent is where a client last saw the tool.
	parent *instance
	serial int // orders the hotbar
}

func backpackOf(player *instance) *instance { return player.Find(false, ofClass("Backpack")) }

// carries reports whether a container is a player's character or Backpack.
func carries(player, container *instance) bool {
	return player != nil && container != nil && (container == characterOf(player) || container == backpackOf(player))
}

func toolArrived(tool *instance) {
	if tool.Side().Role == engine.Edit {
		return
	}
	if tool.Side().Role == engine.Client {
		askToMove(tool)
	}
	if engine.StateOf[holding](tool).holder != nil || tool.InGame() {
		tool.World().Later(func() { settleTool(tool) }, tool.Value())
	}
}

// askToMove passes on a client's own equipping, unequipping or dropping of a tool.
func askToMove(tool *instance) {
	side := tool.Side()
	server := network.ServerSide(side)
	original, to := network.Twin(tool, server), network.Twin(tool.Parent(), server)
	held := engine.StateOf[holding](tool)
	from := held.parent
	held.parent = tool.Parent()
	if held.serial == 0 {
		sim := simulationOf(side)
		sim.toolsSeen++
		held.serial = sim.toolsSeen
	}
	if original == nil || to == nil || from == nil || from == held.parent || network.MovedByServer(tool) {
		return
	}
	network.ToServer(side, func(player *instance) {
		drops := to.IsA("Workspace") && original.Parent() == characterOf(player) && engine.Get[bool](original, "CanBeDropped")
		if carries(player, original.Parent()) && (drops || carries(player, to)) && !original.Locked() && !to.IsDescendantOf(original) {
			network.MoveFor(player, original, to)
			settleTool(original)
		}
	}, original.Value(), to.Value())
}

func handleOf(tool *instance) *instance { return partNamed(tool, "Handle") }

func toolWorks(tool *instance) bool {
	return handleOf(tool) != nil || !engine.Get[bool](tool, "RequiresHandle")
}

// settleTool brings a tool's grip and events into line with where it is.
func settleTool(tool *instance) {
	held, holder := engine.StateOf[holding](tool), humanoidIn(tool.Parent())
	if !inWorkspace(tool) || !toolWorks(tool) {
		holder = nil
	}
	if handle := handleOf(tool); handle != nil && holder == nil && inWorkspace(tool) && !network.IsTwin(tool) {
		sense(handle)
	}
	old, weld := held.holder, held.weld
	if holder == old {
		return
	}
	held.holder, held.weld = holder, nil
	if weld != nil {
		weld.Discard()
	}
	if old != nil {
		held.freeAt = tool.World().Now() + engine.TicksOf(pickUpSeconds)
		tool.Fire("Unequipped")
	}
	if holder != nil && held.holder == holder {
		if !network.IsTwin(tool) {
			gripTool(tool, holder)
		}
		tool.Fire("Equipped", toolMouse(holder).Value())
	}
}

// toolMouse returns nil on any side but the holder's own client.
func toolMouse(holder *humanoid) *instance {
	if holder.controlled() {
		return mouseOf(holder.self.Side())
	}
	return nil
}

func gripTool(tool *instance, holder *humanoid) {
	model, handle := holder.self.Parent(), handleOf(tool)
	hand := cmp.Or(partNamed(model, "RightHand"), partNamed(model, "Right Arm"))
	holder.findRoot()
	if hand == nil || handle == nil || holder.root == nil || !engine.Get[bool](tool, "RequiresHandle") {
		return
	}
	inHand := cframeOf(hand).ToObjectSpace(holder.root.CFrame().Mul(heldAt))
	weld := newWeld("RightGrip", hand, inHand, handle, engine.Get[value.CFrame](tool, "Grip"))
	engine.StateOf[holding](tool).weld = weld
	weld.SetParent(hand)
}

func (h *humanoid) equip(tool *instance) {
	h.unequipAllBut(tool)
	if model := h.self.Parent(); model != nil {
		tool.SetParent(model)
		settleTool(tool)
	}
}

func (h *humanoid) unequipAllBut(kept *instance) {
	player := h.player()
	if player == nil || backpackOf(player) == nil {
		return
	}
	model := h.self.Parent()
	for _, tool := range slices.Clone(model.Children()) {
		if tool != kept && tool.IsA("Tool") && tool.Parent() == model {
			tool.SetParent(backpackOf(player))
			settleTool(tool)
		}
	}
}

// useTool fires Activated or Deactivated, on the server too if a client's own player holds the tool.
func useTool(tool *instance, event string) {
	settleTool(tool)
	holder := engine.StateOf[holding](tool).holder
	if holder == nil || holder.dead() || !engine.Get[bool](tool, "Enabled") {
		return
	}
	if original := network.Twin(tool, network.ServerSide(tool.Side())); original != nil && holder.controlled() {
		network.ToServer(tool.Side(), func(player *instance) {
			if original.Parent() == characterOf(player) {
				useTool(original, event)
			}
		}, original.Value())
	}
	tool.Fire(event)
}

// toolTouched lets a player pick up a tool that lies about. With another in hand, it goes to the Backpack.
func toolTouched(tool *instance, h *humanoid) {
	player := h.player()
	if player == nil || network.IsTwin(tool) || humanoidIn(tool.Parent()) != nil || tool.Locked() ||
		tool.World().Now() < engine.StateOf[holding](tool).freeAt || h.self.IsDescendantOf(tool) {
		return
	}
	if h.self.Parent().Find(false, whichIsA("Tool")) != nil && backpackOf(player) != nil {
		tool.SetParent(backpackOf(player))
	} else {
		h.equip(tool)
	}
}
