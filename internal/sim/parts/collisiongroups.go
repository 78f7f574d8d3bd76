package parts

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

const maxGroupName = 100

func defineCollisionGroups(c *engine.Catalog) {
	c.DefineEach([]string{"PhysicsService", "WorldRoot"}, engine.Model{Members: engine.Members{
		"RegisterCollisionGroup":      member.Action(registerGroup),
		"UnregisterCollisionGroup":    member.Action(func(c engine.Call) { changeableGroups(c).Rename(ownGroupArg(c, 1), "") }),
		"RenameCollisionGroup":        member.Action(renameGroup),
		"CollisionGroupSetCollidable": member.Action(setGroupsCollidable),
		"CollisionGroupsAreCollidable": member.Query(func(c engine.Call) any {
			return groupsFor(c.Self).Collide(c.Text(1), c.Text(2))
		}),
		"IsCollisionGroupRegistered":   member.Query(func(c engine.Call) any { return groupsFor(c.Self).Has(c.Text(1)) }),
		"GetRegisteredCollisionGroups": member.Query(registeredGroups),
		"GetMaxCollisionGroups":        member.Answer(space.MaxGroups),
	}})
	c.Define("PhysicsService", engine.Model{Members: engine.Members{
		"CreateCollisionGroup": member.Action(registerGroup),
		"RemoveCollisionGroup": member.Action(func(c engine.Call) { changeableGroups(c).Rename(ownGroupArg(c, 1), "") }),
		"GetCollisionGroups":   member.Query(registeredGroups),
		"SetPartCollisionGroup": member.Action(func(c engine.Call) {
			member.ClassArg(c, 1, "BasePart").Set("CollisionGroup", registeredGroupArg(c, 2))
		}),
		"CollisionGroupContainsPart": member.Query(func(c engine.Call) any {
			return member.ClassArg(c, 2, "BasePart").Get("CollisionGroup") == registeredGroupArg(c, 1)
		}),
	}})
	c.Define("BasePart", engine.Model{Members: engine.Members{"CanCollideWith": member.Query(func(c engine.Call) any {
		other := member.ClassArg(c, 1, "BasePart")
		return engine.Get[bool](c.Self, "CanCollide") && engine.Get[bool](other, "CanCollide") &&
			groupsFor(c.Self).Collide(engine.Get[string](c.Self, "CollisionGroup"), engine.Get[string](other, "CollisionGroup"))
	})}})
}

func groupsFor(i *engine.Instance) *space.Groups {
	if !i.IsA("WorldRoot") {
		i = cmp.Or(space.RootOf(i), i.Side().Service("Workspace"))
	}
	return space.GroupsOf(i)
}

func changeableGroups(c engine.Call) *space.Groups {
	member.OnlyOnServer(c, "This API can only be used on the server!")
	return groupsFor(c.Self)
}

func ownGroupArg(c engine.Call, n int) string {
	name := c.Text(n)
	if name == "" || name == space.DefaultGroup || len(name) > maxGroupName {
		c.World.Fail(`A collision group's name must have from 1 to %d characters, and cannot be "Default".`, maxGroupName)
	}
	return name
}

func registeredGroupArg(c engine.Call, n int) string {
	if !groupsFor(c.Self).Has(c.Text(n)) {
		c.World.Fail("The collision group %q is not registered.", c.Text(n))
	}
	return c.Text(n)
}

func registerGroup(c engine.Call) {
	if !changeableGroups(c).Register(ownGroupArg(c, 1)) {
		c.World.Fail("Could not register collision group, as there are already %d.", space.MaxGroups)
	}
}

func renameGroup(c engine.Call) {
	groups := changeableGroups(c)
	from := ownGroupArg(c, 1)
	to := ownGroupArg(c, 2)
	if groups.Has(from) && groups.Has(to) && from != to {
		c.World.Fail("Could not rename collision group, as %q already exists.", to)
	}
	groups.Rename(from, to)
}

func setGroupsCollidable(c engine.Call) {
	changeableGroups(c).SetCollidable(registeredGroupArg(c, 1), registeredGroupArg(c, 2), c.Required(3).Truthy())
}

func registeredGroups(c engine.Call) any {
	list := c.World.VM.NewTable(0, 0)
	for name, mask := range groupsFor(c.Self).Each {
		list.Append(member.Dictionary(c.World, "name", name, "mask", mask))
	}
	return list.Value()
}
