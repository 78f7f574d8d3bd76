package core

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineCollectionService(c *engine.Catalog) {
	c.Define("Instance", engine.Model{
		Members: engine.Members{
			"AddTag":    member.Action(func(c engine.Call) { SetTag(c.Self, c.Text(1), true) }),
			"RemoveTag": member.Action(func(c engine.Call) { SetTag(c.Self, c.Text(1), false) }),
			"HasTag":    member.Query(func(c engine.Call) any { return c.Self.HasTag(c.Text(1)) }),
			"GetTags":   member.Query(func(c engine.Call) any { return member.List(c.World, c.Self.Tags()) }),
		},
		Moved: func(i *engine.Instance) {
			for _, tag := range i.Tags() {
				reindexTag(i, tag)
			}
		},
	})
	c.Define("CollectionService", engine.Model{Members: engine.Members{
		"AddTag":                   member.Action(func(c engine.Call) { SetTag(c.Instance(1), c.Text(2), true) }),
		"RemoveTag":                member.Action(func(c engine.Call) { SetTag(c.Instance(1), c.Text(2), false) }),
		"HasTag":                   member.Query(func(c engine.Call) any { return c.Instance(1).HasTag(c.Text(2)) }),
		"GetTags":                  member.Query(func(c engine.Call) any { return member.List(c.World, c.Instance(1).Tags()) }),
		"GetTagged":                member.Query(func(c engine.Call) any { return c.World.List(tagsOf(c.Self).group(c.Text(1)).list()) }),
		"GetAllTags":               member.Query(func(c engine.Call) any { return member.List(c.World, tagsOf(c.Self).inUse()) }),
		"GetInstanceAddedSignal":   member.Query(func(c engine.Call) any { return tagsOf(c.Self).group(c.Text(1)).added.Value() }),
		"GetInstanceRemovedSignal": member.Query(func(c engine.Call) any { return tagsOf(c.Self).group(c.Text(1)).removed.Value() }),
	}.With(engine.Behaviour{Listen: func(service *engine.Instance, _ bool) { tagsOf(service) }}, "TagAdded", "TagRemoved")})
}

// SetTag adds or removes a tag, and fires CollectionService's events.
func SetTag(i *engine.Instance, tag string, present bool) {
	if i.SetTag(tag, present) {
		reindexTag(i, tag)
	}
}

// tagIndex holds the tagged instances that are in the game. A side has one once a script asks.
type tagIndex struct {
	service *engine.Instance
	groups  map[string]*tagGroup
	serial  int
}

type tagGroup struct {
	// arrivals orders the members, so that GetTagged repeats from run to run.
	arrivals       map[*engine.Instance]int
	added, removed *engine.Signal
}

func tagsOf(service *engine.Instance) *tagIndex {
	index := engine.StateOf[tagIndex](service)
	if index.groups == nil {
		index.service = service
		index.groups = map[string]*tagGroup{}
		for _, i := range service.Side().Game.Descendants() {
			for _, tag := range i.Tags() {
				index.enter(index.group(tag), i)
			}
		}
	}
	return index
}

func (index *tagIndex) Trace(m *vm.Marker) {
	for _, group := range index.groups {
		m.Mark(group.added.Value())
		m.Mark(group.removed.Value())
	}
}

func (index *tagIndex) group(tag string) *tagGroup {
	if index.groups[tag] == nil {
		index.groups[tag] = &tagGroup{map[*engine.Instance]int{}, index.service.NewSignal("InstanceAdded"), index.service.NewSignal("InstanceRemoved")}
	}
	return index.groups[tag]
}

func (index *tagIndex) enter(group *tagGroup, i *engine.Instance) {
	index.serial++
	group.arrivals[i] = index.serial
}

func (index *tagIndex) inUse() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(index.groups)), func(tag string) bool {
		return len(index.groups[tag].arrivals) == 0
	})
}

func (group *tagGroup) list() []*engine.Instance {
	return slices.SortedFunc(maps.Keys(group.arrivals), func(a, b *engine.Instance) int {
		return cmp.Compare(group.arrivals[a], group.arrivals[b])
	})
}

func reindexTag(i *engine.Instance, tag string) {
	service := i.Side().FindService("CollectionService")
	if service == nil || engine.FindState[tagIndex](service) == nil {
		return
	}
	index := tagsOf(service)
	group := index.group(tag)
	announce := func(event string) { i.World().Later(func() { service.Fire(event, vm.String(tag)) }) }
	_, listed := group.arrivals[i]
	switch belongs := i.HasTag(tag) && i.InGame(); {
	case belongs && !listed:
		index.enter(group, i)
		if len(group.arrivals) == 1 {
			announce("TagAdded")
		}
		group.added.Fire(i.Value())
	case listed && !belongs:
		delete(group.arrivals, i)
		if len(group.arrivals) == 0 {
			announce("TagRemoved")
		}
		group.removed.Fire(i.Value())
	}
}
