package service

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func init() { register(defineCollectionService) }

func defineCollectionService(c *catalog) {
	c.Define("Instance", model{
		Members: members{
			"AddTag":    action(func(c call) { SetTag(c.Self, c.Text(1), true) }),
			"RemoveTag": action(func(c call) { SetTag(c.Self, c.Text(1), false) }),
			"HasTag":    query(func(c call) any { return c.Self.HasTag(c.Text(1)) }),
			"GetTags":   query(func(c call) any { return stringList(c.World, c.Self.Tags()) }),
		},
		Moved: func(i *instance) {
			for _, tag := range i.Tags() {
				reindexTag(i, tag)
			}
		},
	})
	c.Define("CollectionService", model{Members: members{
		"AddTag":                   action(func(c call) { SetTag(c.Instance(1), c.Text(2), true) }),
		"RemoveTag":                action(func(c call) { SetTag(c.Instance(1), c.Text(2), false) }),
		"HasTag":                   query(func(c call) any { return c.Instance(1).HasTag(c.Text(2)) }),
		"GetTags":                  query(func(c call) any { return stringList(c.World, c.Instance(1).Tags()) }),
		"GetTagged":                query(func(c call) any { return c.World.List(tagsOf(c.Self).group(c.Text(1)).list()) }),
		"GetAllTags":               query(func(c call) any { return stringList(c.World, tagsOf(c.Self).inUse()) }),
		"GetInstanceAddedSignal":   query(func(c call) any { return tagsOf(c.Self).group(c.Text(1)).added.Value() }),
		"GetInstanceRemovedSignal": query(func(c call) any { return tagsOf(c.Self).group(c.Text(1)).removed.Value() }),
	}.With(behaviour{Listen: func(service *instance, _ bool) { tagsOf(service) }}, "TagAdded", "TagRemoved")})
}

// SetTag adds or removes a tag, and tells CollectionService.
func SetTag(i *engine.Instance, tag string, present bool) {
	if i.SetTag(tag, present) {
		reindexTag(i, tag)
	}
}

// tagIndex holds the tagged instances that are in the game. A side has one once a script asks.
type tagIndex struct {
	service *instance
	groups  map[string]*tagGroup
	serial  int
}

type tagGroup struct {
	// arrivals orders the members, so that GetTagged repeats from run to run.
	arrivals       map[*instance]int
	added, removed *engine.Signal
}

func tagsOf(service *instance) *tagIndex {
	index := engine.StateOf[tagIndex](service)
	if index.groups == nil {
		index.service, index.groups = service, map[string]*tagGroup{}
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
		index.groups[tag] = &tagGroup{map[*instance]int{}, index.service.NewSignal("InstanceAdded"), index.service.NewSignal("InstanceRemoved")}
	}
	return index.groups[tag]
}

func (index *tagIndex) enter(group *tagGroup, i *instance) {
	index.serial++
	group.arrivals[i] = index.serial
}

func (index *tagIndex) inUse() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(index.groups)), func(tag string) bool {
		return len(index.groups[tag].arrivals) == 0
	})
}

func (group *tagGroup) list() []*instance {
	return slices.SortedFunc(maps.Keys(group.arrivals), func(a, b *instance) int {
		return cmp.Compare(group.arrivals[a], group.arrivals[b])
	})
}

func reindexTag(i *instance, tag string) {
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
