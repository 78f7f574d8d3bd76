package worldapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// These calls say what must hold while the game runs.
func init() {
	register(extension{calls: map[string]func(call) vm.Result{
		"Always":    do(func(c call) { c.rules().always = append(c.rules().always, c.newRule()) }),
		"Sometimes": do(func(c call) { c.rules().sometimes = append(c.rules().sometimes, c.newRule()) }),
		"Check":     do(check),
	}})
}

// Goal is a call of world:Sometimes.
type Goal struct {
	Name   string
	Met    bool
	Frames callstack.Stack
}

type rule struct {
	name      string
	condition vm.Value
	stack     []vm.Frame
	// isDecided is set once an Always has been broken, or a Sometimes met.
	isDecided bool
}

// rules is the state of a world that has any.
type rules struct {
	always, sometimes []*rule
	isObserving       bool
	// checker is set by world:Check, and kinds are those that fail the scenario. With none, every error does.
	checker *checks.Checker
	kinds   []checks.Kind
}

func (s *rules) Trace(m *vm.Marker) {
	for _, each := range slices.Concat(s.always, s.sometimes) {
		m.Mark(each.condition)
	}
}

func (r *runner) rules() *rules { return engine.WorldState[rules](r.world) }

func (c call) newRule() *rule {
	added := &rule{name: c.text(c.Arg(1), "a name"), condition: c.function(c.Arg(2)).Function, stack: c.Stack()}
	if state := c.rules(); !state.isObserving {
		state.isObserving = true
		c.world.AfterFrame(c.runner.checkRules)
	}
	return added
}

func (r *runner) checkRules() (done bool) {
	for _, always := range r.rules().always {
		if always.isDecided || r.ended {
			continue
		}
		result, problem, stack := r.evaluate(always)
		if problem == "" && vm.RawEqual(result, vm.False) {
			problem = "it returned false"
		}
		if problem != "" {
			r.breakRule(always, problem, stack)
		}
	}
	for _, sometimes := range r.rules().sometimes {
		if !sometimes.isDecided {
			result, _, _ := r.evaluate(sometimes) // an error only means not yet, as in world:Eventually
			sometimes.isDecided = result.Truthy()
		}
	}
	return r.ended
}

// evaluate calls a rule's function. The stack is where it raised, or else where the rule was made.
func (r *runner) evaluate(of *rule) (result vm.Value, problem string, stack []vm.Frame) {
	var job *engine.Job
	stack = of.stack
	job = r.code.NewJob(of.condition, func(outcome *engine.Outcome) {
		switch failure := outcome.Failure; {
		case failure == nil && len(outcome.Results) > 0:
			result = outcome.Results[0]
		case failure != nil && failure.Abort == "":
			problem = r.errorText(failure.Value)
			stack = job.Thread().Stack()
		}
	})
	job.Start()
	if thread := job.Thread(); thread != nil && !r.world.Halted() {
		r.fail(fmt.Sprintf("The function of the rule %q yielded. It is called between frames, so it cannot wait.", of.name), thread.Stack())
		thread.Close()
	}
	return result, problem, stack
}

func (r *runner) breakRule(always *rule, problem string, stack []vm.Frame) {
	always.isDecided = true
	message := fmt.Sprintf("The rule %q was broken: %s", always.name, problem)
	if checks.IsAttached(r.world) {
		engine.Emit(r.code.Side, checks.RuleBroken{Name: always.name, Line: r.code.Side.Line(engine.LevelError, message, stack)})
	} else {
		r.fail(message, stack)
	}
}

func check(c call) {
	state, r := c.rules(), c.runner
	var names []string
	for _, kind := range checks.Kinds {
		names = append(names, string(kind))
	}
	for _, kind := range c.ArgsFrom(1) {
		name, _ := kind.AsString()
		c.need(slices.Contains(names, name), "a kind among "+strings.Join(names, ", "), kind)
		state.kinds = append(state.kinds, checks.Kind(name))
	}
	if state.checker != nil {
		return
	}
	if c.experience.Booted() {
		c.refuse("call it before world:Boot, so that the checks see the whole run")
	}
	r.Checked = true
	state.checker = checks.Attach(c.world, func(problem checks.Problem) {
		if r.Failure == nil && !r.Expects(problem) && (slices.Contains(state.kinds, problem.Kind) || len(state.kinds) == 0 && problem.Severity == checks.Error) {
			r.Failure = &problem.Line
			r.ended = true
		}
	})
}

// Expects reports whether the scenario has called ExpectError for a problem.
func (o *Outcome) Expects(problem checks.Problem) bool {
	return slices.ContainsFunc(o.Expected, func(e Expectation) bool { return e.Of == AnError && strings.Contains(problem.Line.Message, e.Text) })
}

// finishRules makes the last checks, once the scenario has ended.
func (r *runner) finishRules() {
	state := r.rules()
	for _, sometimes := range state.sometimes {
		r.Goals = append(r.Goals, Goal{sometimes.name, sometimes.isDecided, engine.Frames(sometimes.stack)})
	}
	if state.checker != nil && r.Failure == nil {
		state.checker.Finish()
	}
}
