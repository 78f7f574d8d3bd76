// Package explore chooses what simulated players do next, and which faults they meet.
//
// It only looks at a world, and never acts in it. Each choice is a Step, a line of
// Luau that world:Explore runs, so the steps of any run are already a scenario.
package explore

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/hints"
	"github.com/rbxls/rbxls/internal/sim/network"
)

const (
	defaultPlayers = 2
	defaultSeconds = 60
	// extraSeconds is how long a run goes on after its prefix, unless the scenario has set its length.
	extraSeconds = 30
	// maxSkipped ends a run in which nothing can be done any more.
	maxSkipped = 200
)

// names are those of the players, in the order in which they join.
var names = []string{
	"Ana", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gia", "Hugo", "Ida", "Jon",
	"Kai", "Lena", "Max", "Nia", "Omar", "Pia", "Quinn", "Rosa", "Sam", "Tia",
}

// MaxPlayers is the most that an Explorer adds.
const MaxPlayers = 20

// Plan is what one run is made from. The same plan on the same game gives the same steps.
type Plan struct {
	Seed   uint64
	Hints  *hints.Game
	Memory *Memory // nil for none
	// Players is how many may be in the game, or 0 for the default. A scenario's own number comes first.
	Players int
	// Number counts the runs of a hunt from 1, or is 0.
	Number int
	// Prefix is played before any step is chosen.
	Prefix []Step
	// ReachedNewCode reports whether the game has run new code since it was last asked. It may be nil.
	ReachedNewCode func() bool
}

// Played is a step that had an effect, or may have had one.
type Played struct {
	Step
	// Began is in seconds of play.
	Began float64
	// Novel is set if it reached new code, or showed something that no run had tried.
	Novel bool

	action string // the key of the action that it came from, or "" in a prefix
}

// Explorer plays one run.
type Explorer struct {
	Plan
	Played []Played
	// Parts counts the calls of Begin.
	Parts int

	world  *engine.World
	random *rand.Rand
	mix    mix
	*observer
	players []*player
	actor   *player

	// queue has the rest of the action that is under way.
	queue   []Step
	current Played
	scores  map[string]*score
	skipped int

	end      engine.Ticks
	isTimed  bool // the scenario has set the length
	isEnding bool
}

// slot is the state of a world.
type slot struct{ explorer *Explorer }

// Attach makes an explorer the one that world:Explore asks.
func Attach(w *engine.World, plan Plan) *Explorer {
	if plan.Memory == nil {
		plan.Memory = &Memory{}
	}
	e := &Explorer{Plan: plan, world: w, random: rand.New(rand.NewPCG(plan.Seed, 0)), observer: newObserver(), scores: map[string]*score{}}
	e.mix = newMix(e.random, plan.Number)
	w.AddRecorder(e.record)
	engine.WorldState[slot](w).explorer = e
	return e
}

// Of returns a world's explorer, or nil.
func Of(w *engine.World) *Explorer { return engine.WorldState[slot](w).explorer }

// Begin starts a call of world:Explore. A number that was not given is 0.
func (e *Explorer) Begin(players int, seconds float64) {
	e.Parts++
	e.isEnding = false
	e.isTimed = seconds > 0
	if !e.isTimed {
		seconds = defaultSeconds
	}
	e.end = e.now() + engine.TicksOf(seconds)

	if players == 0 {
		players = e.Players
	}
	if players == 0 {
		players = defaultPlayers
	}
	for _, side := range e.world.Sides() {
		if side.Role == engine.Client {
			e.include(side.Player)
		}
	}
	for _, name := range names {
		if len(e.players) < players {
			e.include(name)
		}
	}
}

// now leaves out the time that was skipped, in which nobody plays.
func (e *Explorer) now() engine.Ticks { return engine.Ticks(e.world.Frames()) * engine.Frame }

func (e *Explorer) include(name string) {
	if !slices.ContainsFunc(e.players, func(p *player) bool { return p.name == name }) {
		e.players = append(e.players, &player{name: name})
	}
}

// Next returns the step to play, or false when the time is up. wasDone tells whether the last one could be done.
func (e *Explorer) Next(wasDone bool) (Step, bool) {
	e.finishStep(wasDone)
	now, part := e.now(), e.Parts-1
	if len(e.Prefix) > 0 {
		step := e.Prefix[0]
		if step.Part > part {
			return Step{}, false
		}
		e.Prefix = e.Prefix[1:]
		if !e.isTimed {
			e.end = max(e.end, now+engine.TicksOf(extraSeconds))
		}
		e.current = Played{Step: step, Began: now.Seconds()}
		return step, true
	}

	if len(e.queue) == 0 && !e.isEnding {
		e.findPlayers()
		e.isEnding = now >= e.end || e.skipped >= maxSkipped
		if e.isEnding {
			e.current.action = ""
			e.queue = e.ending()
		} else {
			e.choose()
		}
	}
	if len(e.queue) == 0 || e.isTimed && now >= e.end {
		e.queue = nil
		return Step{}, false
	}
	step := e.queue[0]
	e.queue = e.queue[1:]
	step.Part = part
	if step.Call == "Step" && e.isTimed {
		step = step.With(min(step.Arg(0).(float64), math.Ceil((e.end - now).Seconds())))
	}
	e.current = Played{Step: step, Began: now.Seconds(), action: e.current.action}
	return step, true
}

// Steps returns those so far, with the one that is under way.
func (e *Explorer) Steps() (steps []Step) {
	for _, played := range e.Played {
		steps = append(steps, played.Step)
	}
	if e.current.Call != "" {
		steps = append(steps, e.current.Step)
		steps[len(steps)-1].Seconds = e.now().Seconds() - e.current.Began
	}
	return steps
}

func (e *Explorer) finishStep(wasDone bool) {
	played := e.current
	e.current.Step = Step{}
	if played.Call == "" {
		return
	}
	if wasDone {
		e.skipped = 0
		e.noteDone(played.Step)
	} else {
		e.skipped++
		e.scoreOf(played.action).skips++
	}
	played.Seconds = e.now().Seconds() - played.Began
	if wasDone || played.Seconds > 0 {
		played.Novel = e.ReachedNewCode != nil && e.ReachedNewCode()
		e.Played = append(e.Played, played)
		if played.Novel {
			e.noteNovel(played)
		}
	}
}

// player is one of the simulated players.
type player struct {
	name string
	// client is nil while the player is not in the game.
	client *network.Client
	view
	// offered has the keys of what the player could do at their last choice.
	offered                          map[string]bool
	hasJoined, hasReceipt, hasFriend bool
}

func (p *player) step(call string, args ...any) Step {
	return Step{Player: p.name, Call: call}.With(args...)
}

func (e *Explorer) findPlayers() {
	for _, p := range e.players {
		var client *network.Client
		for _, side := range e.world.Sides() {
			if side.Role == engine.Client && side.Player == p.name {
				client = network.ClientAt(side)
			}
		}
		if client != nil && client.LocalPlayer() == nil {
			client = nil
		}
		if client != p.client {
			p.client = client
			p.view = view{}
		}
		p.hasJoined = p.hasJoined || client != nil
	}
}

func (e *Explorer) present() []*player {
	return slices.DeleteFunc(slices.Clone(e.players), func(p *player) bool { return p.client == nil })
}

// other returns someone else who is in the game, or else the player.
func (e *Explorer) other(p *player) *player {
	others := slices.DeleteFunc(e.present(), func(o *player) bool { return o == p })
	if len(others) == 0 {
		return p
	}
	return pick(e.random, others...)
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

// oneIn is true once in so many times.
func (e *Explorer) oneIn(times int) bool { return e.random.IntN(times) == 0 }
