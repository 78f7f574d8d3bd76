package service

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func init() { register(definePrompts) }

func definePrompts(c *catalog) {
	showing := behaviour{Listen: func(i *instance, _ bool) { promptsOn(i.Side()).watch(i) }}
	c.Define("ProximityPrompt", model{Members: members{
		"InputHoldBegin": action(func(c call) { promptsOn(c.Self.Side()).press(c.Self) }),
		"InputHoldEnd":   action(func(c call) { promptsOn(c.Self.Side()).release(c.Self) }),
	}.With(modelled, "Triggered", "TriggerEnded", "PromptButtonHoldBegan", "PromptButtonHoldEnded").
		With(showing, "PromptShown", "PromptHidden").With(inert, "IndicatorShown", "IndicatorHidden")})
	c.Define("ProximityPromptService", model{Members: members{}.
		With(modelled, "PromptTriggered", "PromptTriggerEnded", "PromptButtonHoldBegan", "PromptButtonHoldEnded").
		With(showing, "PromptShown", "PromptHidden").With(inert, "IndicatorShown", "IndicatorHidden")})
}

// prompts is the state of a ProximityPromptService. Which prompts show is
// worked out only for a press, a hold, or a script that listens.
type prompts struct {
	service *instance
	holds   []*promptHold
	// shown is as PromptShown last told, and listeners those that it may be connected on.
	shown, listeners []*instance
}

type promptHold struct {
	prompt    *instance
	due       engine.Ticks
	triggered bool
}

func (p *prompts) Trace(m *vm.Marker) {
	for _, hold := range p.holds {
		m.Mark(hold.prompt.Value())
	}
	for _, i := range slices.Concat(p.shown, p.listeners) {
		m.Mark(i.Value())
	}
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

func (p *prompts) watch(i *instance) {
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
func positionOfHolder(holder *instance) (geometry.Vec, bool) {
	switch {
	case holder.IsA("BasePart"):
		return centreOf(holder), true
	case holder.IsA("Attachment"):
		return attachmentPosition(holder), true
	case holder.IsA("Model") && !holder.IsA("WorldRoot"):
		return geometry.VecOf(pivotOf(holder).Position), true
	}
	return geometry.Vec{}, false
}

// localRoot returns the root part of a client's own character while that is alive, and otherwise nil.
func localRoot(side *engine.Side) *instance {
	if player := LocalPlayer(side); player != nil {
		if h := humanoidIn(characterOf(player)); h != nil && !h.dead() {
			return rootPartOf(h.self)
		}
	}
	return nil
}

// showing returns the prompts that the player sees now, nearest first.
func (p *prompts) showing() []*instance {
	side := p.service.Side()
	root := localRoot(side)
	if root == nil || !engine.Get[bool](p.service, "Enabled") {
		return nil
	}
	var near, shown []*instance
	distances, from := map[*instance]float64{}, centreOf(root)
	for _, prompt := range roster(side, "ProximityPrompt") {
		at, placed := positionOfHolder(prompt.Parent())
		distance := at.Sub(from).Length()
		if placed && distance <= numberOf(prompt, "MaxActivationDistance") && engine.Get[bool](prompt, "Enabled") && inSight(prompt, root, at) {
			near, distances[prompt] = append(near, prompt), distance
		}
	}
	slices.SortStableFunc(near, func(a, b *instance) int { return cmp.Compare(distances[a], distances[b]) })
	for _, prompt := range near {
		hidden := slices.ContainsFunc(shown, func(nearer *instance) bool { return excludes(nearer, prompt) })
		if !hidden && len(shown) < int(engine.Get[int32](p.service, "MaxPromptsVisible")) {
			shown = append(shown, prompt)
		}
	}
	return shown
}

func excludes(a, b *instance) bool {
	first, second := itemName(a, "Exclusivity"), itemName(b, "Exclusivity")
	return first != "AlwaysShow" && second != "AlwaysShow" &&
		(first == "OneGlobally" || second == "OneGlobally" || a.Get("KeyboardKeyCode") == b.Get("KeyboardKeyCode"))
}

// inSight looks from the character's head, since no player is there to turn the camera.
func inSight(prompt, root *instance, at geometry.Vec) bool {
	if !engine.Get[bool](prompt, "RequiresLineOfSight") {
		return true
	}
	eye, holder := centreOf(cmp.Or(partNamed(root.Parent(), "Head"), root)), prompt.Parent()
	if holder.IsA("Attachment") {
		holder = holder.Parent()
	}
	_, blocked := spaceOn(prompt.Side()).Ray(eye, at.Sub(eye), func(p *space.Part) bool {
		return p.Queries && p.Instance != holder && !p.Instance.IsDescendantOf(holder) && !p.OnCharacter() &&
			!p.Shape.Contains(at) && numberOf(p.Instance, "Transparency") < 1
	})
	return !blocked
}

func (p *prompts) step(float64) {
	was, now := p.shown, p.showing()
	if len(p.listeners) > 0 {
		p.shown = now
		p.tellOfShowing(was, now)
	}
	for _, hold := range slices.Clone(p.holds) {
		switch {
		case !slices.Contains(p.holds, hold):
		case !slices.Contains(now, hold.prompt):
			p.release(hold.prompt)
		case !hold.triggered && p.service.World().Now() >= hold.due:
			hold.triggered = true
			p.announce(hold.prompt, "PromptButtonHoldEnded")
			p.announce(hold.prompt, "Triggered")
		}
	}
}

func (p *prompts) tellOfShowing(was, now []*instance) {
	for _, prompt := range was {
		if !slices.Contains(now, prompt) {
			prompt.Fire("PromptHidden")
			emit(p.service, "PromptHidden", prompt)
		}
	}
	for _, prompt := range now {
		if !slices.Contains(was, prompt) {
			keyboard := enumItem("ProximityPromptInputType", "Keyboard")
			emit(prompt, "PromptShown", keyboard)
			emit(p.service, "PromptShown", prompt, keyboard)
		}
	}
}

func (p *prompts) press(prompt *instance) {
	p.release(prompt)
	if !slices.Contains(p.showing(), prompt) {
		return
	}
	duration := engine.TicksOf(numberOf(prompt, "HoldDuration"))
	// The duration has only a float's precision, and must not slip into a further frame by that.
	p.holds = append(p.holds, &promptHold{prompt, prompt.World().Now() + duration - engine.Frame/1000, duration == 0})
	if duration == 0 {
		p.announce(prompt, "Triggered")
	} else {
		p.announce(prompt, "PromptButtonHoldBegan")
	}
}

func (p *prompts) release(prompt *instance) {
	at := slices.IndexFunc(p.holds, func(hold *promptHold) bool { return hold.prompt == prompt })
	if at < 0 {
		return
	}
	event := "PromptButtonHoldEnded"
	if p.holds[at].triggered {
		event = "TriggerEnded"
	}
	p.holds = slices.Delete(p.holds, at, at+1)
	p.announce(prompt, event)
}

// announce fires an event on a prompt and its service, here and then on the server.
func (p *prompts) announce(prompt *instance, event string) {
	onService := event
	if !strings.HasPrefix(event, "Prompt") {
		onService = "Prompt" + event
	}
	actOnBothSides(prompt, func(prompt, player *instance) {
		if event != "Triggered" || engine.Get[bool](prompt, "Enabled") {
			emit(prompt, event, player)
			emit(prompt.Side().Service("ProximityPromptService"), onService, prompt, player)
		}
	})
}

// actOnBothSides has a client's player do something to an instance, and then to the server's copy if that is still in the game.
func actOnBothSides(i *instance, act func(i, player *instance)) {
	side := i.Side()
	if original := network.Twin(i, network.ServerSide(side)); original != nil {
		network.ToServer(side, func(player *instance) {
			if original.InGame() {
				act(original, player)
			}
		}, original.Value())
	}
	act(i, LocalPlayer(side))
}
