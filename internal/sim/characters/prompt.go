package characters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/input"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func definePrompts(c *engine.Catalog) {
	showing := engine.Behaviour{Listen: func(i *engine.Instance, _ bool) { promptsOn(i.Side()).watch(i) }}
	c.Define("ProximityPrompt", engine.Model{Members: engine.Members{
		"InputHoldBegin": member.Action(func(c engine.Call) { promptsOn(c.Self.Side()).press(c.Self) }),
		"InputHoldEnd":   member.Action(func(c engine.Call) { promptsOn(c.Self.Side()).release(c.Self) }),
	}.With(member.Modelled, "Triggered", "TriggerEnded", "PromptButtonHoldBegan", "PromptButtonHoldEnded").
		With(showing, "PromptShown", "PromptHidden").With(member.Inert, "IndicatorShown", "IndicatorHidden")})
	c.Define("ProximityPromptService", engine.Model{Members: engine.Members{}.
		With(member.Modelled, "PromptTriggered", "PromptTriggerEnded", "PromptButtonHoldBegan", "PromptButtonHoldEnded").
		With(showing, "PromptShown", "PromptHidden").With(member.Inert, "IndicatorShown", "IndicatorHidden")})
}

// prompts is the state of a ProximityPromptService. Which prompts show is
// worked out only for a press, a hold, or a script that listens.
type prompts struct {
	service *engine.Instance
	holds   []*promptHold
	// shown is the prompts that PromptShown has fired for, and listeners the instances that it may be connected on.
	shown, listeners []*engine.Instance
}

type promptHold struct {
	prompt    *engine.Instance
	due       engine.Ticks
	triggered bool
}

func (p *prompts) Trace(m *vm.Marker) {
	for _, hold := range p.holds {
		m.Mark(hold.prompt.Value())
	}
	vm.MarkEach(m, slices.Concat(p.shown, p.listeners))
}

func promptsOn(side *engine.Side) *prompts {
	service := side.Service("ProximityPromptService")
	p := engine.StateOf[prompts](service)
	if p.service == nil && side.Role == engine.Client {
		side.EachFrame(engine.PreRender, engine.FrameTask{Busy: p.busy, Run: p.step})
	}
	p.service = service
	return p
}

func (p *prompts) watch(i *engine.Instance) {
	if i.Side().Role == engine.Client && !slices.Contains(p.listeners, i) {
		p.listeners = append(p.listeners, i)
	}
}

func (p *prompts) busy() bool {
	for len(p.listeners) > 0 && !p.listeners[0].Event("PromptShown").HasListeners() && !p.listeners[0].Event("PromptHidden").HasListeners() {
		p.listeners = p.listeners[1:]
	}
	return len(p.listeners) > 0 || slices.ContainsFunc(p.holds, func(hold *promptHold) bool { return !hold.triggered })
}

// positionOfHolder returns where the parent of a prompt or a click detector is.
func positionOfHolder(holder *engine.Instance) (geometry.Vec, bool) {
	switch {
	case holder.IsA("BasePart"):
		return parts.CentreOf(holder), true
	case holder.IsA("Attachment"):
		return parts.AttachmentPosition(holder), true
	case holder.IsA("Model") && !holder.IsA("WorldRoot"):
		return geometry.VecOf(parts.PivotOf(holder).Position), true
	}
	return geometry.Vec{}, false
}

// localRoot returns the root part of a client's own character while that is alive, and otherwise nil.
func localRoot(side *engine.Side) *engine.Instance {
	if player := players.LocalPlayer(side); player != nil {
		if h := humanoidIn(players.CharacterOf(player)); h != nil && !h.dead() {
			return rootPartOf(h.self)
		}
	}
	return nil
}

// showing returns the prompts that the player sees now, nearest first.
func (p *prompts) showing() []*engine.Instance {
	side := p.service.Side()
	root := localRoot(side)
	if root == nil || !engine.Get[bool](p.service, "Enabled") {
		return nil
	}
	var near, shown []*engine.Instance
	distances := map[*engine.Instance]float64{}
	from := parts.CentreOf(root)
	for _, prompt := range parts.Tracked(side, "ProximityPrompt") {
		at, placed := positionOfHolder(prompt.Parent())
		distance := at.Sub(from).Length()
		if placed && distance <= member.NumberOf(prompt, "MaxActivationDistance") && engine.Get[bool](prompt, "Enabled") && inSight(prompt, root, at) {
			near = append(near, prompt)
			distances[prompt] = distance
		}
	}
	slices.SortStableFunc(near, func(a, b *engine.Instance) int { return cmp.Compare(distances[a], distances[b]) })
	for _, prompt := range near {
		hidden := slices.ContainsFunc(shown, func(nearer *engine.Instance) bool { return excludes(nearer, prompt) })
		if !hidden && len(shown) < int(engine.Get[int32](p.service, "MaxPromptsVisible")) {
			shown = append(shown, prompt)
		}
	}
	return shown
}

func excludes(a, b *engine.Instance) bool {
	first := member.ItemName(a, "Exclusivity")
	second := member.ItemName(b, "Exclusivity")
	return first != "AlwaysShow" && second != "AlwaysShow" &&
		(first == "OneGlobally" || second == "OneGlobally" || keyOf(a) == keyOf(b))
}

// keyOf returns the key or the button that a prompt shows to its player.
func keyOf(prompt *engine.Instance) string {
	if input.Preferred(prompt.Side()) == "Gamepad" {
		return member.ItemName(prompt, "GamepadKeyCode")
	}
	return member.ItemName(prompt, "KeyboardKeyCode")
}

// inSight looks from the character's head, since no player is there to turn the camera.
func inSight(prompt, root *engine.Instance, at geometry.Vec) bool {
	if !engine.Get[bool](prompt, "RequiresLineOfSight") {
		return true
	}
	eye := parts.CentreOf(cmp.Or(partNamed(root.Parent(), "Head"), root))
	holder := prompt.Parent()
	if holder.IsA("Attachment") {
		holder = holder.Parent()
	}
	_, blocked := parts.SpaceOn(prompt.Side()).Ray(eye, at.Sub(eye), func(p *space.Part) bool {
		return p.Queries && p.Instance != holder && !p.Instance.IsDescendantOf(holder) && !p.OnCharacter() &&
			!p.Shape.Contains(at) && member.NumberOf(p.Instance, "Transparency") < 1
	})
	return !blocked
}

func (p *prompts) step(float64) {
	was := p.shown
	now := p.showing()
	if len(p.listeners) > 0 {
		p.shown = now
		p.fireShownAndHidden(was, now)
	}
	for _, hold := range slices.Clone(p.holds) {
		switch {
		case !slices.Contains(p.holds, hold):
		case !slices.Contains(now, hold.prompt):
			p.release(hold.prompt)
		case !hold.triggered && p.service.World().Now() >= hold.due:
			hold.triggered = true
			p.fire(hold.prompt, "PromptButtonHoldEnded")
			p.fire(hold.prompt, "Triggered")
		}
	}
}

func (p *prompts) fireShownAndHidden(was, now []*engine.Instance) {
	for _, prompt := range was {
		if !slices.Contains(now, prompt) {
			prompt.Fire("PromptHidden")
			member.Emit(p.service, "PromptHidden", prompt)
		}
	}
	for _, prompt := range now {
		if !slices.Contains(was, prompt) {
			kind := member.EnumItem("ProximityPromptInputType", strings.TrimSuffix(input.Preferred(prompt.Side()), "AndMouse"))
			member.Emit(prompt, "PromptShown", kind)
			member.Emit(p.service, "PromptShown", prompt, kind)
		}
	}
}

func (p *prompts) press(prompt *engine.Instance) {
	p.release(prompt)
	if !slices.Contains(p.showing(), prompt) {
		return
	}
	duration := engine.TicksOf(member.NumberOf(prompt, "HoldDuration"))
	// The duration has only a float's precision, and must not slip into a further frame by that.
	p.holds = append(p.holds, &promptHold{prompt, prompt.World().Now() + duration - engine.Frame/1000, duration == 0})
	if duration == 0 {
		p.fire(prompt, "Triggered")
	} else {
		p.fire(prompt, "PromptButtonHoldBegan")
	}
}

func (p *prompts) release(prompt *engine.Instance) {
	at := slices.IndexFunc(p.holds, func(hold *promptHold) bool { return hold.prompt == prompt })
	if at < 0 {
		return
	}
	event := "PromptButtonHoldEnded"
	if p.holds[at].triggered {
		event = "TriggerEnded"
	}
	p.holds = slices.Delete(p.holds, at, at+1)
	p.fire(prompt, event)
}

// fire fires an event on a prompt and its service, here and then on the server.
func (p *prompts) fire(prompt *engine.Instance, event string) {
	onService := event
	if !strings.HasPrefix(event, "Prompt") {
		onService = "Prompt" + event
	}
	actOnBothSides(prompt, func(prompt, player *engine.Instance) {
		if event != "Triggered" || engine.Get[bool](prompt, "Enabled") {
			member.Emit(prompt, event, player)
			member.Emit(prompt.Side().Service("ProximityPromptService"), onService, prompt, player)
		}
	})
}

// actOnBothSides has a client's player do something to an instance, and then to the server's copy if that is still in the game.
func actOnBothSides(i *engine.Instance, act func(i, player *engine.Instance)) {
	side := i.Side()
	if original := network.Counterpart(i, network.ServerSide(side)); original != nil {
		network.ToServer(side, func(player *engine.Instance) {
			if original.InGame() {
				act(original, player)
			}
		}, original.Value())
	}
	act(i, players.LocalPlayer(side))
}

func (p *prompts) pressKey(key string, down bool) {
	for _, hold := range slices.Clone(p.holds) {
		if !down && keyOf(hold.prompt) == key {
			p.release(hold.prompt)
		}
	}
	for _, prompt := range p.showing() {
		if down && keyOf(prompt) == key {
			p.press(prompt)
		}
	}
}
