package characters

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
	"github.com/rbxls/rbxls/internal/sim/web"
)

const plainAvatar = "every avatar is the plain block rig"

func defineCharacters(c *engine.Catalog) {
	load := member.Action(func(c engine.Call) {
		member.OnlyOnServer(c, "LoadCharacter can only be called by the backend server")
		if !c.Self.InGame() {
			c.World.Fail("LoadCharacter can only be called when Player is in the world")
		}
		LoadCharacter(c.Self)
	})
	c.Define("Player", engine.Model{
		Members: engine.Members{
			"Character":                 {Set: func(i *engine.Instance, v any) { setCharacter(i, v) }},
			"CharacterAppearanceLoaded": member.Modelled,
			"HasAppearanceLoaded":       member.Query(func(c engine.Call) any { return players.CharacterOf(c.Self) != nil }),
			"DistanceFromCharacter":     member.Query(distanceFromCharacter),
		}.With(member.Modelled, "CharacterAdded", "CharacterRemoving").With(load, "LoadCharacter", "LoadCharacterAsync").
			With(member.Limited(load, plainAvatar), "LoadCharacterWithHumanoidDescription", "LoadCharacterWithHumanoidDescriptionAsync").
			With(member.Inert, "ClearCharacterAppearance", "ClearCachedAvatarAppearance"),
		Stored: func(player *engine.Instance, property string) {
			if character := players.CharacterOf(player); property == "Character" && character != nil {
				engine.StateOf[characterOwner](character).player = player
			}
		},
	})
	c.Define("Players", engine.Model{Members: engine.Members{}.With(member.Limited(member.Query(func(c engine.Call) any { return c.Self.Side().Build(r15Rig()) }), plainAvatar),
		"CreateHumanoidModelFromUserId", "CreateHumanoidModelFromUserIdAsync",
	).With(member.Limited(member.Query(rigFromDescription), plainAvatar),
		"CreateHumanoidModelFromDescription", "CreateHumanoidModelFromDescriptionAsync",
	).With(member.Limited(member.AsyncQuery(descriptionOfUser), plainAvatar),
		"GetHumanoidDescriptionFromUserId", "GetHumanoidDescriptionFromUserIdAsync",
	)})
	c.Define("NumberValue", engine.Model{Stored: noteRescaling})
	c.OnPlayerJoined(func(player *engine.Instance) {
		if autoLoads(player) && players.CharacterOf(player) == nil {
			LoadCharacter(player)
		}
	})
	c.OnPlayerLeaving(removeCharacter)
}

func autoLoads(player *engine.Instance) bool {
	return engine.Get[bool](player.Side().Service("Players"), "CharacterAutoLoads")
}

func setCharacter(player *engine.Instance, v any) {
	character, _ := v.(*engine.Instance)
	old := players.CharacterOf(player)
	if character == old {
		return
	}
	// A handler of CharacterRemoving still finds the character there, and is not called twice.
	if state := engine.StateOf[removingCharacter](player); old != nil && state.character != old {
		state.character = old
		player.Fire("CharacterRemoving", old.Value())
		state.character = nil
	}
	player.Store("Character", character)
	if h := humanoidIn(character); h != nil {
		h.wake()
	}
	if character != nil {
		player.Fire("CharacterAdded", character.Value())
	}
	player.Changed("Character")
}

// removingCharacter is the state of a Player while CharacterRemoving fires.
type removingCharacter struct{ character *engine.Instance }

func removeCharacter(player *engine.Instance) {
	character := players.CharacterOf(player)
	if character == nil {
		return
	}
	if h := humanoidIn(character); h != nil {
		h.leaveSeat()
	}
	setCharacter(player, nil)
	if players.DestroysLeavers(player.Side()) {
		character.Discard()
	} else if !character.Locked() {
		character.SetParent(nil)
	}
}

// LoadCharacter gives a server's player a new character, in the order that Roblox documents.
func LoadCharacter(player *engine.Instance) {
	removeCharacter(player)
	character := newCharacter(player)
	players.RefillPlayer(player)
	setCharacter(player, character)
	player.Fire("CharacterAppearanceLoaded", character.Value())
	if players.CharacterOf(player) != character || character.Locked() {
		return // a handler has replaced it
	}
	character.SetParent(player.Side().Service("Workspace"))
	moveToSpawn(player, character)
	network.ToReplicas(character, func(twin *engine.Instance) {
		if theirs := network.Counterpart(player, twin.Side()); theirs != nil {
			theirs.Fire("CharacterAppearanceLoaded", twin.Value())
		}
	}, player.Value())
}

// startingHumanoid pairs a new humanoid's properties with those of StarterPlayer that they come from.
var startingHumanoid = [][2]string{
	{"WalkSpeed", "CharacterWalkSpeed"},
	{"JumpPower", "CharacterJumpPower"},
	{"JumpHeight", "CharacterJumpHeight"},
	{"UseJumpPower", "CharacterUseJumpPower"},
	{"MaxSlopeAngle", "CharacterMaxSlopeAngle"},
	{"BreakJointsOnDeath", "CharacterBreakJointsOnDeath"},
	{"AutoJumpEnabled", "AutoJumpEnabled"},
	{"NameDisplayDistance", "NameDisplayDistance"},
	{"HealthDisplayDistance", "HealthDisplayDistance"},
}

func newCharacter(player *engine.Instance) *engine.Instance {
	side := player.Side()
	starter := side.Service("StarterPlayer")
	cloneOf := func(name, class string) *engine.Instance {
		if template := starter.Child(name); template != nil && template.IsA(class) {
			return template.Clone()
		}
		return nil
	}
	character := cloneOf("StarterCharacter", "Model")
	if character == nil {
		character = defaultRig(side, member.ItemName(starter, "GameSettingsAvatar"))
	}
	character.SetName(player.Name())
	character.Store("Archivable", false)
	self := character.Find(false, member.OfClass("Humanoid"))
	if own := cloneOf("StarterHumanoid", "Humanoid"); own != nil {
		if self != nil {
			own.Store("RigType", self.Get("RigType"))
			own.Store("HipHeight", self.Get("HipHeight"))
			self.Discard()
		}
		self = own
		self.SetName("Humanoid")
		self.SetParent(character)
	} else if self != nil {
		for _, setting := range startingHumanoid {
			self.Store(setting[0], starter.Get(setting[1]))
		}
	}
	if self != nil {
		space.HumanoidMoved(self)
		self.Store("DisplayName", engine.Get[string](player, "DisplayName"))
		member.EnsureChild(self, "Animator")
	}
	players.CopyChildren(member.EnsureChild(starter, "StarterCharacterScripts"), character, players.EveryChild)
	for _, script := range characterScripts() {
		if character.Child(script.Name) == nil {
			side.Build(script).SetParent(character)
		}
	}
	return character
}

func defaultRig(side *engine.Side, rigType string) *engine.Instance {
	if rigType == "R6" {
		return side.Build(r6Rig())
	}
	return side.Build(r15Rig())
}

func rigFromDescription(c engine.Call) any {
	member.ClassArg(c, 1, "HumanoidDescription")
	return defaultRig(c.Self.Side(), member.ItemArg(c, 2, "HumanoidRigType", ""))
}

func descriptionOfUser(c engine.Call) any {
	web.AccountArg(c, 1)
	return c.Self.Side().New("HumanoidDescription")
}

// noteRescaling is for a value that would resize a character in Roblox.
func noteRescaling(number *engine.Instance, property string) {
	if holder := number.Parent(); holder != nil && property == "Value" && holder.IsA("Humanoid") && !network.IsReplica(number) {
		if _, scales := bodyScales[number.Name()]; scales && engine.Get[bool](holder, "AutomaticScalingEnabled") {
			number.World().Later(func() { member.NoteInertOn(number.Side(), "the scaling of characters") })
		}
	}
}

func respawnLater(player *engine.Instance) {
	character := players.CharacterOf(player)
	side := player.Side()
	if side.Role == engine.Server {
		side.World.After(engine.TicksOf(member.NumberOf(side.Service("Players"), "RespawnTime")), func() {
			if autoLoads(player) && players.CharacterOf(player) == character && player.InGame() {
				LoadCharacter(player)
			}
		}, player.Value())
	}
}

// PlaceCharacter puts the root of a server's player's character at a position.
// A player whose character is missing or dead gets a new one first.
func PlaceCharacter(player *engine.Instance, position value.Vector3) {
	if h := humanoidIn(players.CharacterOf(player)); players.CharacterOf(player) == nil || !parts.InWorkspace(players.CharacterOf(player)) || h != nil && h.dead() {
		LoadCharacter(player)
		player.World().Drain()
	}
	character := players.CharacterOf(player)
	if character == nil {
		return
	}
	from := parts.PivotOf(character)
	if h := humanoidIn(character); h != nil && h.root != nil {
		h.leaveSeat()
		from = h.root.CFrame()
	}
	parts.PivotTo(character, value.CFrame{Position: position, Rotation: from.Rotation}.Mul(from.ToObjectSpace(parts.PivotOf(character))))
	if root := partNamed(character, "HumanoidRootPart"); root != nil {
		space.PartOf(root).Move(value.CFrame{Position: position, Rotation: from.Rotation}) // with no rounding
	}
}

func distanceFromCharacter(c engine.Call) any {
	point := parts.VecArg(c, 1)
	if head := partNamed(players.CharacterOf(c.Self), "Head"); head != nil {
		return float32(parts.CentreOf(head).Sub(point).Length())
	}
	return 0
}
