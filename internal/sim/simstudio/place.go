package simstudio

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// ownServices hold Studio's windows and tabs, which are no part of the place.
var ownServices = []string{"PluginGuiService", "ScriptEditorService", "ChangeHistoryService"}

func definePlace(c *engine.Catalog) {
	setID := func(property string, id func(*engine.Place) *int64) engine.Behaviour {
		return member.Action(func(c engine.Call) {
			*id(c.Self.Side().Place) = int64(c.Number(1))
			c.Self.Changed(property)
		})
	}
	c.Override("DataModel", engine.Model{Members: engine.Members{
		"SetPlaceId":    setID("PlaceId", func(p *engine.Place) *int64 { return &p.ID }),
		"SetUniverseId": setID("GameId", func(p *engine.Place) *int64 { return &p.GameID }),
	}})
	c.Override("StudioService", engine.Model{Members: engine.Members{
		"GetUserId": member.Query(func(c engine.Call) any { return studioOf(c.Self).options.UserID }),
	}})
	c.Override("RunService", engine.Model{Members: engine.Members{
		"IsServer": member.Query(func(c engine.Call) any {
			role := c.Self.Side().Role
			return role == engine.Server || role == engine.Edit && !studioOf(c.Self).options.TeamCreate
		}),
	}})
}

func (s *Studio) openPlace() {
	newPlace := &tree.Instance{Class: "DataModel", Children: []*tree.Instance{
		{Name: "Workspace", Class: "Workspace", Properties: map[string]any{"StreamingEnabled": true}},
	}}
	place := *cmp.Or(s.options.Place, newPlace)
	place.Name = cmp.Or(s.options.Name, place.Name, "Place1")
	s.edit = s.world.NewSide(engine.Edit, &place)
	for _, class := range ownServices {
		s.edit.Service(class).Store("Archivable", false)
	}
	if s.options.TeamCreate {
		s.edit.Service("Players").Store("LocalPlayer", players.AddEditor(s.edit, "User", s.options.UserID))
	}
	history := historyOf(s.edit)
	s.edit.BeforeChange = func(change engine.Change) {
		if affected := s.affectedBy(change); len(affected) > 0 {
			s.refuseIfReadOnly(change, affected)
			history.note(change)
			firePlayerRemoving(change)
		}
	}
	s.edit.Live = true
}

// affectedBy returns the instances of the place, if any, that a change alters.
func (s *Studio) affectedBy(change engine.Change) []*engine.Instance {
	affected := []*engine.Instance{change.Instance}
	if change.Kind == engine.ParentChange && change.New != (*engine.Instance)(nil) {
		if change.Instance.Class().Service {
			return nil // being made on first use
		}
		affected = append(affected, change.New.(*engine.Instance))
	}
	return slices.DeleteFunc(affected, func(i *engine.Instance) bool {
		for i != nil && i.Parent() != s.edit.Game {
			i = i.Parent()
		}
		return i == nil || slices.Contains(ownServices, i.ClassName())
	})
}

func (s *Studio) refuseIfReadOnly(change engine.Change, affected []*engine.Instance) {
	if len(s.options.ReadOnly) == 0 || s.world.VM.Running() == nil {
		return
	}
	for _, i := range affected {
		for ; i != s.edit.Game; i = i.Parent() {
			if slices.Contains(s.options.ReadOnly, i.FullName()) {
				s.world.Fail("Unable to change %s of %s: %s is read-only", change.Name, change.Instance.Name(), i.FullName())
			}
		}
	}
}

// firePlayerRemoving treats the removal of a Player as a teammate who leaves.
func firePlayerRemoving(change engine.Change) {
	player := change.Instance
	if change.Kind == engine.ParentChange && player.IsA("Player") && player.Parent() != nil && player.Parent().IsA("Players") {
		player.Parent().Fire("PlayerRemoving", player.Value())
	}
}
