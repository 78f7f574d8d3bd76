package characters

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/space"
	"github.com/rbxls/rbxls/internal/sim/streaming"
)

func defineHumanoids(c *engine.Catalog) {
	c.Define("Humanoid", engine.Model{
		Members: engine.Members{
			"Health":     {Set: func(i *engine.Instance, v any) { humanoidOf(i).setHealth(v.(float32)) }},
			"MaxHealth":  {Set: setMaxHealth},
			"TakeDamage": member.Action(takeDamage),
			"RootPart":   member.Computed(func(i *engine.Instance) any { return rootPartOf(i) }),
			"GetState":   member.Query(func(c engine.Call) any { return stateItem(humanoidOf(c.Self).state) }),
			"GetStateEnabled": member.Query(func(c engine.Call) any {
				return !humanoidOf(c.Self).disabled[member.ItemArg(c, 1, "HumanoidStateType", "")]
			}),
			"SetStateEnabled": member.Action(setStateEnabled),
			"ChangeState":     member.Action(changeState),
		}.With(member.Modelled,
			"Died", "HealthChanged", "StateChanged", "StateEnabledChanged", "Running", "Jumping", "FreeFalling",
			"PlatformStanding", "GettingUp", "FallingDown", "Ragdoll", "Climbing", "Swimming",
		).With(member.Inert, "Strafing"),
		Stored: humanoidStored,
	})
}

// humanoid is the state of a Humanoid. Each side has one, but only its owner
// moves it: a player's client for their character, and otherwise the side that made it.
type humanoid struct {
	self     *engine.Instance
	state    string
	disabled map[string]bool
	// awake and watchesSpace say which of the crowd's lists it is on.
	awake, watchesSpace           bool
	hadNeck, hadCamera, hasWalked bool

	root *space.Part
	// measured is the assembly that body was sized to, and rootHeight is from the soles.
	measured   *space.Assembly
	rootHeight float64
	body       space.Body
	motion     motion
	follower   *follower // nil unless a pose is waiting
	intent
	momentum
	jostling
}

func humanoidOf(i *engine.Instance) *humanoid {
	h := engine.StateOf[humanoid](i)
	if h.self == nil {
		h.self, h.state = i, "Running"
	}
	h.catchUp()
	return h
}

// humanoidIn returns the humanoid of a character, or nil. The character may be nil.
func humanoidIn(character *engine.Instance) *humanoid {
	if i := space.HumanoidIn(character); i != nil {
		return humanoidOf(i)
	}
	return nil
}

func partNamed(model *engine.Instance, name string) *engine.Instance {
	if model != nil {
		if part := model.Child(name); part != nil && part.IsA("BasePart") {
			return part
		}
	}
	return nil
}

func rootPartOf(humanoid *engine.Instance) *engine.Instance {
	return partNamed(humanoid.Parent(), "HumanoidRootPart")
}

func humanoidMoved(i *engine.Instance) {
	space.HumanoidMoved(i)
	h := humanoidOf(i)
	h.findRoot()
	h.wake()
	h.setPresent(parts.InWorkspace(i))
	if !h.present {
		h.watch(false)
	}
}

func humanoidStored(i *engine.Instance, property string) {
	h := humanoidOf(i)
	h.wake()
	h.steady = false
	switch property {
	case "HipHeight", "RigType":
		h.measured = nil
	case "Sit":
		h.sitChanged()
	}
}

func (h *humanoid) wake() {
	if side := h.self.Side(); !h.awake && side.Role != engine.Edit && parts.InWorkspace(h.self) {
		all := crowdOf(side)
		h.awake = true
		all.awake = append(all.awake, h)
	}
}

func (h *humanoid) watch(watchesSpace bool) {
	if h.watchesSpace != watchesSpace {
		all := crowdOf(h.self.Side())
		h.watchesSpace = watchesSpace
		all.watchesSpace = member.SetListed(all.watchesSpace, h, watchesSpace)
	}
}

func (h *humanoid) dead() bool { return h.state == "Dead" }

func (h *humanoid) findRoot() {
	h.catchUp()
	part := rootPartOf(h.self)
	if h.root != nil && h.root.Instance != part {
		h.root.RemoveDriver()
		h.root, h.steady = nil, false
	}
	if h.root == nil && part != nil {
		h.root = space.PartOf(part)
		h.measured = nil
		h.placed = true
		h.root.Driver = h
		h.at = parts.CentreOf(part)
		h.rebuild, h.steady = true, false
		h.wake()
	}
}

// step runs the humanoid for one frame. It sleeps afterwards unless it wakes itself.
func (h *humanoid) step(seconds float64) {
	if !parts.InWorkspace(h.self) {
		return
	}
	parts.SpaceOn(h.self.Side()) // whose changes will wake it
	owned := h.owned()
	h.watch(!h.dead() && (owned || h.self.Side().Role == engine.Server))
	h.measure()
	fallen := h.fallen()
	if fallen || member.NumberOf(h.self, "Health") <= 0 || h.watchesSpace && h.lostNeck() {
		h.enter("Dead")
	}
	switch {
	case fallen && h.root != nil && !network.IsReplica(h.self):
		h.removeFallenParts()
	case h.controlled() && streaming.Paused(h.self.Side()):
		h.wake()
	case owned && !h.dead() && h.root != nil && engine.Get[bool](h.self, "EvaluateStateMachine"):
		h.move(seconds)
		if h.controlled() {
			h.updateCamera()
		}
	}
	h.self.Set("Jump", false)
}

func (h *humanoid) fallen() bool {
	workspace := crowdOf(h.self.Side()).workspace
	return h.root != nil && float64(h.root.CFrame().Position.Y) < member.NumberOf(workspace, "FallenPartsDestroyHeight") &&
		engine.Get[bool](workspace, "FallHeightEnabled") && !h.root.Anchored()
}

func (h *humanoid) removeFallenParts() {
	model := h.self.Parent()
	player := h.player()
	for _, part := range parts.In(model) {
		part.Discard()
	}
	if player == nil && !model.IsA("WorldRoot") {
		model.Discard()
	}
}

func (h *humanoid) lostNeck() bool {
	head := partNamed(h.self.Parent(), "Head")
	has := head != nil && h.root != nil && space.PartOf(head).Assembly() == h.root.Assembly()
	if !has && head != nil && h.root != nil { // Anchored parts are joined, but in assemblies of their own.
		has = slices.Contains(h.root.Connected(), space.PartOf(head))
	}
	lost := h.hadNeck && !has
	h.hadNeck = has
	return lost && engine.Get[bool](h.self, "RequiresNeck")
}

func (h *humanoid) setHealth(health float32) {
	if h.dead() || health != health {
		health = 0
	}
	health = max(min(health, engine.Get[float32](h.self, "MaxHealth")), 0)
	if h.self.Store("Health", health) {
		h.self.Changed("Health")
		member.Emit(h.self, "HealthChanged", health)
	}
}

func setMaxHealth(i *engine.Instance, v any) {
	i.Set("MaxHealth", max(v.(float32), 0))
	humanoidOf(i).setHealth(engine.Get[float32](i, "Health"))
}

func takeDamage(c engine.Call) {
	amount := float32(c.Number(1))
	if !parts.HasForceField(rootPartOf(c.Self)) && !parts.UnderForceField(c.Self) {
		humanoidOf(c.Self).setHealth(engine.Get[float32](c.Self, "Health") - amount)
	}
}

func stateItem(name string) value.EnumItem { return member.EnumItem("HumanoidStateType", name) }

func setStateEnabled(c engine.Call) {
	h := humanoidOf(c.Self)
	state := member.ItemArg(c, 1, "HumanoidStateType", "")
	enabled := c.Required(2).Truthy()
	if h.disabled[state] != enabled {
		return
	}
	engine.Put(&h.disabled, state, !enabled)
	h.wake()
	member.Emit(c.Self, "StateEnabledChanged", stateItem(state), enabled)
}

func changeState(c engine.Call) {
	h := humanoidOf(c.Self)
	state := member.ItemArg(c, 1, "HumanoidStateType", "None")
	if state == "None" || h.disabled[state] || !parts.InWorkspace(c.Self) || !h.owned() && state != "Dead" {
		return
	}
	switch state {
	case "Jumping":
		h.forcedJump = true
	case "FallingDown":
		h.getUpLater()
	case "Flying":
		c.World.NoteInert("HumanoidStateType." + state)
	}
	h.wake()
	h.enter(state)
}

// stateEvents holds the event that fires as each state begins and ends.
var stateEvents = map[string]string{
	"Jumping": "Jumping", "Freefall": "FreeFalling", "PlatformStanding": "PlatformStanding",
	"GettingUp": "GettingUp", "FallingDown": "FallingDown", "Ragdoll": "Ragdoll",
}

// enter changes the state, on every side if this one owns the humanoid.
func (h *humanoid) enter(state string) {
	if state == h.state || h.dead() || h.disabled[state] {
		return
	}
	if h.owned() {
		h.onOtherSides(func(other *humanoid) { other.showState(state) })
	}
	h.showState(state)
}

func (h *humanoid) showState(state string) {
	old := h.state
	if state == old || h.dead() || h.disabled[state] {
		return
	}
	h.state = state
	if h.posture != walking || postures[state] != walking {
		h.steady = false
		h.wake()
	}
	if h.dead() {
		h.die()
	}
	if event := stateEvents[old]; event != "" {
		member.Emit(h.self, event, false)
	}
	if h.self.Watched() {
		member.Emit(h.self, "StateChanged", stateItem(old), stateItem(state))
	}
	if event := stateEvents[state]; event != "" {
		member.Emit(h.self, event, true)
	} else if state == "Dead" {
		h.self.Fire("Died")
	}
}

func (h *humanoid) die() {
	h.setHealth(0)
	h.clearGoal()
	h.motion = motion{}
	if network.IsReplica(h.self) {
		return
	}
	h.leaveSeat()
	if player := h.player(); player != nil {
		respawnLater(player)
	}
	if model := h.self.Parent(); model != nil && !model.IsA("WorldRoot") && engine.Get[bool](h.self, "BreakJointsOnDeath") {
		parts.BreakJoints(model)
	}
}
