package explore

import (
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

const (
	// instancesPerChoice spaces out the searches of a large place: one of n instances is searched every n/instancesPerChoice choices.
	instancesPerChoice = 300
	// maxAlike is how many things with one label are kept.
	maxAlike = 8
)

// view is what a player's client has in it.
type view struct {
	// signs are buttons on SurfaceGuis.
	signs                                         []thing
	buttons, boxes                                []thing
	controls, touched, targets, remotes, bindings []thing
	// nextSearch is the number of the choice at which the place is searched again.
	nextSearch int
}

// thing is an instance, with a name that it has in every run.
type thing struct {
	*engine.Instance
	label string
}

var clickEvents = []string{"Activated", "MouseButton1Click", "MouseButton1Down", "MouseButton1Up", "InputBegan"}

func (p *player) gui() *engine.Instance {
	return p.client.LocalPlayer().Find(false, member.OfClass("PlayerGui"))
}

func (p *player) workspace() *engine.Instance { return p.client.Side.Service("Workspace") }

// root returns the root part of a character that is alive, or nil.
func (p *player) root() *engine.Instance {
	character := players.CharacterOf(p.client.LocalPlayer())
	if humanoid := humanoidOf(character); humanoid == nil || member.NumberOf(humanoid, "Health") <= 0 {
		return nil
	}
	return character.Child("HumanoidRootPart")
}

func humanoidOf(model *engine.Instance) *engine.Instance {
	if model == nil || model.Parent() == nil {
		return nil
	}
	return model.Find(false, member.OfClass("Humanoid"))
}

func (p *player) tools() []*engine.Instance {
	var tools []*engine.Instance
	local := p.client.LocalPlayer()
	for _, holder := range []*engine.Instance{players.CharacterOf(local), local.Find(false, member.OfClass("Backpack"))} {
		if holder != nil {
			tools = append(tools, member.ChildrenOfClass(holder, "Tool")...)
		}
	}
	return tools
}

// look brings a player's view up to date.
func (e *Explorer) look(p *player) {
	p.buttons = p.buttons[:0]
	p.boxes = p.boxes[:0]
	searches := e.choices >= p.nextSearch
	if gui := p.gui(); gui != nil {
		e.lookAtGUI(p, gui, gui, true, searches)
	}
	if searches {
		p.view = view{buttons: p.buttons, boxes: p.boxes}
		s := &search{Explorer: e, player: p, alike: map[string]int{}}
		s.visit(p.client.Side.Game, false)
		p.nextSearch = e.choices + 1 + s.count/instancesPerChoice
	}
}

// lookAtGUI also notes the buttons that do not show, if asked to.
func (e *Explorer) lookAtGUI(p *player, gui, parent *engine.Instance, parentShows, withHidden bool) {
	for _, child := range parent.Children() {
		shows := parentShows
		if child.ClassName() == "SurfaceGui" {
			continue // the search of the place finds these
		}
		if child.IsA("GuiObject") {
			shows = shows && child.Get("Visible") == true
		} else if child.IsA("LayerCollector") {
			shows = shows && child.Get("Enabled") == true
		}
		if !shows && !withHidden {
			continue
		}
		isButton := child.Watched() && child.IsA("GuiObject") && len(child.Handlers(clickEvents...)) > 0
		switch {
		case child.ClassName() == "TextBox" && shows:
			p.boxes = append(p.boxes, thing{child, labelOf(child, gui)})
		case isButton:
			label := labelOf(child, gui)
			if child.IsA("GuiButton") {
				note(e.Reach.Buttons, label, Seen)
			}
			if shows {
				p.buttons = append(p.buttons, thing{child, label})
			}
		}
		e.lookAtGUI(p, gui, child, shows, withHidden)
	}
}

// search is one walk through a client's instances.
type search struct {
	*Explorer
	*player
	count int
	alike map[string]int
}

func (s *search) visit(parent *engine.Instance, inWorkspace bool) {
	for _, child := range parent.Children() {
		s.count++
		switch class := child.ClassName(); {
		case strings.HasPrefix(class, "Starter"):
			continue
		case class == "SurfaceGui" && (inWorkspace || child.IsDescendantOf(s.client.LocalPlayer())):
			s.addSigns(child)
		case class == "RemoteEvent" || class == "RemoteFunction" || class == "UnreliableRemoteEvent":
			s.addRemote(child)
		case class == "InputBinding":
			s.bindings = append(s.bindings, thing{child, member.ItemName(child, "KeyCode")})
		case !inWorkspace:
		case class == "ProximityPrompt" || class == "ClickDetector":
			s.add(&s.controls, child, labelOf(child, s.workspace()))
		case class == "Humanoid" && parent != players.CharacterOf(s.client.LocalPlayer()):
			s.add(&s.targets, parent, labelOf(parent, s.workspace()))
		case class == "Seat" || class == "VehicleSeat" || child.Name() == "Handle" && parent.IsA("Tool") && humanoidOf(parent.Parent()) == nil:
			s.add(&s.touched, child, labelOf(child, s.workspace()))
		default:
			s.addPart(child)
		}
		s.visit(child, inWorkspace || child.ClassName() == "Workspace")
	}
}

func (s *search) add(list *[]thing, instance *engine.Instance, label string) {
	s.alike[label]++
	// Any of those that are alike may be among the ones that are kept.
	if s.random.IntN(s.alike[label]) < maxAlike {
		*list = append(*list, thing{instance, label})
	}
}

func (s *search) addSigns(surface *engine.Instance) {
	for _, button := range surface.Descendants() {
		if button.IsA("GuiButton") && len(button.Handlers(clickEvents...)) > 0 {
			label := labelOf(button, surface.Parent().Parent())
			note(s.Reach.Buttons, label, Seen)
			s.add(&s.signs, button, label)
		}
	}
}

func (s *search) addRemote(remote *engine.Instance) {
	if _, isHeard := s.handlerOf(remote); isHeard {
		label := labelOf(remote, remote.Side().Game)
		note(s.Reach.Remotes, label, Seen)
		s.add(&s.remotes, remote, label)
	}
}

// handlerOf returns the function that the server runs for a client's remote.
func (p *player) handlerOf(remote *engine.Instance) (handler vm.Value, isHeard bool) {
	original := network.Counterpart(remote, p.client.Side.Server)
	if original == nil {
		return vm.Nil, false
	}
	if original.IsA("RemoteFunction") {
		if callback := engine.Get[*engine.Callback](original, "OnServerInvoke"); callback != nil {
			return callback.Function, true
		}
	} else if handlers := original.Handlers("OnServerEvent"); len(handlers) > 0 {
		return handlers[0], true
	}
	return vm.Nil, false
}

// landmarks are words in the names of parts that games often watch by distance, with no Touched.
var landmarks = []string{"Pad", "Zone", "Portal", "Trigger", "Checkpoint", "Finish", "Area", "Gate", "Door", "Coin", "Pickup", "Shop"}

func (s *search) addPart(part *engine.Instance) {
	if !part.IsA("BasePart") || part.IsA("Terrain") {
		return
	}
	handlers := part.Handlers("Touched", "TouchEnded")
	if original := network.Counterpart(part, s.client.Side.Server); original != nil {
		handlers = append(handlers, original.Handlers("Touched", "TouchEnded")...)
	}
	name := strings.TrimRight(part.Name(), "0123456789_ ")
	switch {
	case len(handlers) > 0 && handlers[0].IsFunction() && !part.IsDescendantOf(players.CharacterOf(s.client.LocalPlayer())):
		handler := vm.Describe(handlers[0])
		s.add(&s.touched, part, fmt.Sprintf("%s:%d", name, handler.Line))
	case len(handlers) > 0 || len(part.Tags()) > 0 || isLandmark(name):
		s.add(&s.touched, part, name)
	case len(s.targets) < maxAlike || len(part.Attributes()) > 0:
		s.add(&s.targets, part, name)
	}
}

func isLandmark(name string) bool {
	for _, word := range landmarks {
		if strings.HasSuffix(name, word) {
			return true
		}
	}
	return false
}
