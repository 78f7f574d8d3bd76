package explore

import (
	"math"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

const (
	// maxHeard is how many of the latest values of one name are kept, and maxHeardNames how many names.
	maxHeard      = 16
	maxHeardNames = 2000
	// maxHeardPerMessage bounds the reading of a large message.
	maxHeardPerMessage = 300
	// listenSeconds is how often one remote is read, since many send in every frame.
	listenSeconds = 0.5
)

// observer learns from what happens in one run.
type observer struct {
	Reach Reach
	// samples has what honest clients have sent, and what has reached new code, by the label of the remote.
	samples map[string][][]any
	// heard has the values that the server has sent or stored, by their names in lower case. It has the ids that the game makes up as it runs.
	heard         map[string][]any
	listenAgain   map[listenKey]engine.Ticks
	storeMethods  []string
	hasTeleported bool
	// tamperedUntil is when the last message of a tampering player will have arrived.
	tamperedUntil engine.Ticks
	choices       int
}

type listenKey struct {
	remote string
	role   engine.Role
}

func newObserver() *observer {
	return &observer{Reach: newReach(), samples: map[string][][]any{}, heard: map[string][]any{}, listenAgain: map[listenKey]engine.Ticks{}}
}

func (e *Explorer) record(r engine.Record) {
	switch event := r.Event.(type) {
	case engine.StoreCall:
		if !slices.Contains(e.storeMethods, event.Method) {
			e.storeMethods = append(e.storeMethods, event.Method)
		}
	case engine.StoreResult:
		left := maxHeardPerMessage
		e.hear("", event.Written.Value, &left)
	case engine.Teleport:
		e.hasTeleported = true
	case engine.RemoteReceived:
		e.recordMessage(r, event)
	}
}

func (e *Explorer) recordMessage(r engine.Record, message engine.RemoteReceived) {
	key := listenKey{message.Remote.Name(), r.Side.Role}
	// What arrives while a player tampers may be from either kind of player.
	if r.Time < e.listenAgain[key] || r.Side.Role == engine.Server && (e.current.Call == "Send" || e.current.Call == "Flood" || r.Time < e.tamperedUntil) {
		return
	}
	e.listenAgain[key] = r.Time + engine.TicksOf(listenSeconds)
	if r.Side.Role == engine.Client {
		left := maxHeardPerMessage
		for _, arg := range message.Args {
			e.hear("id", arg, &left)
		}
		return
	}
	label := labelOf(message.Remote, r.Side.Game)
	note(e.Reach.Remotes, label, Reached)
	c := copier{left: maxCopied}
	args := []any{}
	for _, arg := range message.Args[1:min(len(message.Args), maxCopied)] {
		args = append(args, c.copy(e.world, arg))
	}
	e.samples[label] = withSample(e.samples[label], args)
}

func (o *observer) hear(name string, v vm.Value, left *int) {
	*left--
	if text, isText := v.AsString(); isText && len(text) <= 64 {
		o.hearValue(name, text)
	} else if number, isNumber := v.AsNumber(); isNumber && !math.IsNaN(number) {
		o.hearValue(name, number)
	} else if point, isPoint := v.AsVector(); isPoint {
		o.hearPoint(point)
	}
	if v.AsTable() == nil {
		return
	}
	for key, item := range v.AsTable().All {
		if *left <= 0 {
			return
		}
		if field, isText := key.AsString(); isText && len(field) <= 64 {
			o.hearValue(name, field)
			o.hear(strings.ToLower(field), item, left)
		} else {
			o.hear(name, item, left)
		}
	}
}

// points is the name under which all positions are heard.
const points = "(points)"

func (o *observer) hearPoint(point [3]float32) {
	for i, axis := range point {
		if !(math.Abs(float64(axis)) < 1e6) {
			return
		}
		point[i] = float32(math.Round(float64(axis)))
	}
	o.hearValue(points, value.Vector3{X: point[0], Y: point[1], Z: point[2]})
}

func (o *observer) hearValue(name string, v any) {
	values, isKnown := o.heard[name]
	if slices.Contains(values, v) || !isKnown && len(o.heard) >= maxHeardNames {
		return
	}
	o.heard[name] = append(values[max(0, len(values)+1-maxHeard):], v)
}

// noteNovel tries an action again soon, since the code that it has reached often hides more.
func (e *Explorer) noteNovel(played Played) {
	e.scoreOf(played.action).freshUntil = e.choices + freshChoices
	if label, isSend := strings.CutPrefix(played.action, "send "); isSend && played.Call == "Send" {
		e.samples[label] = withSample(e.samples[label], played.Args[1:])
	}
}

// noteDone takes a step that could be done.
func (e *Explorer) noteDone(step Step) {
	_, label, _ := strings.Cut(e.current.action, " ")
	switch step.Call {
	case "Click", "ClickAt":
		if e.Reach.Buttons[label] != 0 {
			note(e.Reach.Buttons, label, Reached)
		}
	case "Send", "Flood":
		e.tamperedUntil = e.world.Now() + e.world.Conditions.Link.Latency
		if e.Reach.Remotes[label] != 0 {
			note(e.Reach.Remotes, label, Tampered)
		}
	}
	for _, p := range e.players {
		if p.name == step.Player {
			p.hasReceipt = p.hasReceipt || step.Call == "Buy" || step.Call == "AnswerPrompt"
			p.hasFriend = p.hasFriend || step.Call == "Befriend"
		}
	}
}
