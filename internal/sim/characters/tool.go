package characters

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/input"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// pickUpSeconds is how long a tool that was put down cannot be picked up.
const pickUpSeconds = 1

// heldAt is where a handle is, from the root part: in the hand of an arm held straight out.
var heldAt = parts.CFrameAt(1.5, 0.5, -1.5)

func defineTools(c *engine.Catalog) {
	grip := parts.Placement{
		Get: func(i *engine.Instance) value.CFrame { return engine.Get[value.CFrame](i, "Grip") },
		Set: func(i *engine.Instance, to value.CFrame) { i.Set("Grip", to) },
	}
	c.Define("Tool", engine.Model{
		Members: engine.Members{
			"Activate":    member.Action(func(c engine.Call) { useTool(c.Self, "Activated") }),
			"Deactivate":  member.Action(func(c engine.Call) { useTool(c.Self, "Deactivated") }),
			"GripPos":     grip.Position(),
			"GripRight":   gripColumn(0),
			"GripUp":      gripColumn(1),
			"GripForward": gripColumn(2),
		}.With(member.Modelled, "Equipped", "Unequipped", "Activated", "Deactivated"),
		Stored: func(tool *engine.Instance, property string) {
			if held := engine.FindState[toolState](tool); property == "Grip" && held != nil && held.weld != nil {
				held.weld.Store("C1", tool.Get("Grip"))
			}
		},
	})
	c.Define("Humanoid", engine.Model{Members: engine.Members{
		"EquipTool":    member.Action(func(c engine.Call) { humanoidOf(c.Self).equip(member.ClassArg(c, 1, "Tool")) }),
		"UnequipTools": member.Action(func(c engine.Call) { humanoidOf(c.Self).unequipAllBut(nil) }),
	}})
}

// gripColumn is one axis of a tool's Grip. Setting it turns the other two, to keep them square.
func gripColumn(n int) engine.Behaviour {
	return engine.Behaviour{
		Get: func(i *engine.Instance) any { return engine.Get[value.CFrame](i, "Grip").Rotation.Column(n) },
		Set: func(i *engine.Instance, v any) {
			grip := engine.Get[value.CFrame](i, "Grip")
			axis := v.(value.Vector3).Unit()
			for _, other := range []int{(n + 1) % 3, (n + 2) % 3} {
				// The other axis may lie along the new one, but both cannot.
				if side := axis.Cross(grip.Rotation.Column(other)); side.Magnitude() > 1e-3 {
					var columns [3]value.Vector3
					columns[n] = axis
					columns[other] = side.Unit().Cross(axis)
					third := 3 - n - other
					columns[third] = columns[(third+1)%3].Cross(columns[(third+2)%3])
					grip.Rotation = value.MatrixFromColumns(columns[0], columns[1], columns[2])
					i.Set("Grip", grip)
					return
				}
			}
		},
	}
}

// toolState is the state of a Tool.
type toolState struct {
	// holder is the humanoid that Equipped last fired for.
	holder *humanoid
	weld   *engine.Instance
	freeAt engine.Ticks
	// parent is where a client last saw the tool.
	parent *engine.Instance
	serial int // orders the hotbar
}

func backpackOf(player *engine.Instance) *engine.Instance {
	return player.Find(false, member.OfClass("Backpack"))
}

// carries reports whether a container is a player's character or Backpack.
func carries(player, container *engine.Instance) bool {
	return player != nil && container != nil && (container == players.CharacterOf(player) || container == backpackOf(player))
}

func toolMoved(tool *engine.Instance) {
	if tool.Side().Role == engine.Edit {
		return
	}
	if tool.Side().Role == engine.Client {
		askToMove(tool)
	}
	if engine.StateOf[toolState](tool).holder != nil || tool.InGame() {
		tool.World().Later(func() { updateTool(tool) }, tool.Value())
	}
}

// askToMove passes on a client's own equipping, unequipping or dropping of a tool.
func askToMove(tool *engine.Instance) {
	side := tool.Side()
	server := network.ServerSide(side)
	original := network.Counterpart(tool, server)
	to := network.Counterpart(tool.Parent(), server)
	held := engine.StateOf[toolState](tool)
	from := held.parent
	held.parent = tool.Parent()
	if held.serial == 0 {
		all := crowdOf(side)
		all.toolsSeen++
		held.serial = all.toolsSeen
	}
	if original == nil || to == nil || from == nil || from == held.parent || network.MovedByServer(tool) {
		return
	}
	network.ToServer(side, func(player *engine.Instance) {
		drops := to.IsA("Workspace") && original.Parent() == players.CharacterOf(player) && engine.Get[bool](original, "CanBeDropped")
		if carries(player, original.Parent()) && (drops || carries(player, to)) && !original.Locked() && !to.IsDescendantOf(original) {
			network.MoveFor(player, original, to)
			updateTool(original)
		}
	}, original.Value(), to.Value())
}

func handleOf(tool *engine.Instance) *engine.Instance { return partNamed(tool, "Handle") }

func toolWorks(tool *engine.Instance) bool {
	return handleOf(tool) != nil || !engine.Get[bool](tool, "RequiresHandle")
}

// updateTool brings a tool's grip and events into line with where it is.
func updateTool(tool *engine.Instance) {
	held := engine.StateOf[toolState](tool)
	holder := humanoidIn(tool.Parent())
	if !parts.InWorkspace(tool) || !toolWorks(tool) {
		holder = nil
	}
	if handle := handleOf(tool); handle != nil && holder == nil && parts.InWorkspace(tool) && !network.IsReplica(tool) {
		parts.WatchTouches(handle)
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
		if !network.IsReplica(tool) {
			gripTool(tool, holder)
		}
		tool.Fire("Equipped", toolMouse(holder).Value())
	}
}

// toolMouse returns nil on any side but the holder's own client.
func toolMouse(holder *humanoid) *engine.Instance {
	if holder.controlled() {
		return input.MouseOf(holder.self.Side())
	}
	return nil
}

func gripTool(tool *engine.Instance, holder *humanoid) {
	model := holder.self.Parent()
	handle := handleOf(tool)
	hand := cmp.Or(partNamed(model, "RightHand"), partNamed(model, "Right Arm"))
	holder.findRoot()
	if hand == nil || handle == nil || holder.root == nil || !engine.Get[bool](tool, "RequiresHandle") {
		return
	}
	inHand := parts.CFrameOf(hand).ToObjectSpace(holder.root.CFrame().Mul(heldAt))
	weld := parts.NewWeld("RightGrip", hand, inHand, handle, engine.Get[value.CFrame](tool, "Grip"))
	engine.StateOf[toolState](tool).weld = weld
	weld.SetParent(hand)
}

func (h *humanoid) equip(tool *engine.Instance) {
	h.unequipAllBut(tool)
	if model := h.self.Parent(); model != nil {
		tool.SetParent(model)
		updateTool(tool)
	}
}

func (h *humanoid) unequipAllBut(kept *engine.Instance) {
	player := h.player()
	if player == nil || backpackOf(player) == nil {
		return
	}
	model := h.self.Parent()
	for _, tool := range slices.Clone(model.Children()) {
		if tool != kept && tool.IsA("Tool") && tool.Parent() == model {
			tool.SetParent(backpackOf(player))
			updateTool(tool)
		}
	}
}

// useTool fires Activated or Deactivated, on the server too if a client's own player holds the tool.
func useTool(tool *engine.Instance, event string) {
	updateTool(tool)
	holder := engine.StateOf[toolState](tool).holder
	if holder == nil || holder.dead() || !engine.Get[bool](tool, "Enabled") {
		return
	}
	if original := network.Counterpart(tool, network.ServerSide(tool.Side())); original != nil && holder.controlled() {
		network.ToServer(tool.Side(), func(player *engine.Instance) {
			if original.Parent() == players.CharacterOf(player) {
				useTool(original, event)
			}
		}, original.Value())
	}
	tool.Fire(event)
}

// toolTouched lets a player pick up a tool that is on the ground. With another in hand, it goes to the Backpack.
func toolTouched(tool *engine.Instance, h *humanoid) {
	player := h.player()
	if player == nil || network.IsReplica(tool) || humanoidIn(tool.Parent()) != nil || tool.Locked() ||
		tool.World().Now() < engine.StateOf[toolState](tool).freeAt || h.self.IsDescendantOf(tool) {
		return
	}
	if h.self.Parent().Find(false, member.WhichIsA("Tool")) != nil && backpackOf(player) != nil {
		tool.SetParent(backpackOf(player))
	} else {
		h.equip(tool)
	}
}
