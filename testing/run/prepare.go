package run

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/locate"
)

// plan is a place made ready for testing, from which each launch is derived.
// Making it and its launches reads and changes nothing outside.
type plan struct {
	options TestOptions
	// surveyed is the place that specs and runners point into. Their addresses hold in place too.
	surveyed, place *tree.Instance
	specs, runners  []found
	lookalikes      []found
	jest            jestSurvey
	selected        selected
	// hasOwnFramework tells that the named runner script has no call that rbxls knows.
	hasOwnFramework bool
}

func prepare(options TestOptions) (*plan, error) {
	p := &plan{options: options, surveyed: options.Place}
	var named found
	if runner := options.Runner; runner != nil {
		if options.Context == event.Client && findFile(p.surveyed, runner.File) == nil {
			p.surveyed, _ = addScript(p.surveyed, addressByName("StarterPlayer", "StarterPlayerScripts"), "LocalScript", *runner)
		}
		p.surveyed, named = mountRunner(p.surveyed, *runner)
	}
	s := surveyOf(p.surveyed, options.Dependencies)
	p.specs, p.runners, p.jest, p.lookalikes = s.specs, s.runners, s.jest, s.lookalikes
	if named != nil {
		p.runners, p.hasOwnFramework = []found{named}, callsOf(named) == calls{}
		p.lookalikes = slices.DeleteFunc(p.lookalikes, func(at found) bool { return at.file() == named.file() })
		expected, _ := testEZPlaces(named.instance().Source(), named.names)
		s.testEZ = append(s.testEZ, expected...)
	}

	hasFile := instancesOf(p.specs, p.jest.specs, p.jest.configs, p.lookalikes)
	p.place = editEach(p.surveyed, func(instance *tree.Instance) bool { return hasFile[instance] }, func(spec *tree.Instance) {
		spec.Attributes = with(spec.Attributes, fileAttribute, spec.Origin.File)
	})
	if p.hasOwnFramework {
		p.place = tellingWhenLoaded(p.place)
		// Jest replaces `task` in the modules that it loads.
		if !options.Target.Capabilities().Scenarios && len(p.jest.cores) == 0 {
			p.place = countingWaits(p.place)
		}
	}
	p.place = withOurTestEZ(p.place, slices.Concat(absentTestEZ(options.Absent), s.testEZ))

	err := p.checkContext()
	if err != nil {
		return nil, err
	}
	all := slices.Concat(p.specs, p.jest.specs)
	p.selected, err = options.Selection.withoutScenarios(options.Scenarios, all).resolve(all, p.runners, options)
	return p, err
}

// tellingWhenLoaded makes each test file say that it was loaded, which is all that can be known of a framework that is not ours.
func tellingWhenLoaded(place *tree.Instance) *tree.Instance {
	return editEach(place, func(instance *tree.Instance) bool {
		return instance.Attributes[fileAttribute] != nil && instance.Name != jestConfigName && !discover.UsesJest(instance.Source())
	}, func(spec *tree.Instance) {
		spec.Properties = with(spec.Properties, "Source", "pcall(function() require("+runtimeInLuau+".Selection).reportLoaded(script) end); "+spec.Source())
	})
}

// countingWaits gives each module a `task` that counts the threads which wait for time, as only the simulator can by itself.
func countingWaits(place *tree.Instance) *tree.Instance {
	return editEach(place, func(instance *tree.Instance) bool {
		return instance.Class == "ModuleScript" && strings.Contains(instance.Source(), "task.")
	}, func(module *tree.Instance) {
		module.Properties = with(module.Properties, "Source", "local task = require("+runtimeInLuau+".Threads).countingTask; "+module.Source())
	})
}

func (p *plan) job(kind jobKind) job {
	return job{Kind: kind, List: p.options.List, Name: p.options.Selection.Name, Picks: p.selected.picks}
}

// calls counts the places where a script starts each framework.
type calls struct{ testEZ, jest int }

func callsOf(runner found) calls {
	_, testEZ := testEZPlaces(runner.instance().Source(), runner.names)
	return calls{testEZ, jestCalls(runner.instance().Source())}
}

// runnerLaunches start one script, alone, on its own side: once in each world of a split run.
func (p *plan) runnerLaunches(runner found, starts calls) []launch {
	j := p.job(runnerJob)
	j.Entry, j.Calls = addressOf(p.surveyed, runner), starts.testEZ+starts.jest
	if p.selected.runners[runner.file()] {
		j.Picks = nil
	}
	class, side := runner.instance().Class, p.sideOf(runner)
	if class == "ModuleScript" || side != runner.side() {
		class = map[event.Side]string{event.Server: "Script", event.Client: "LocalScript", event.Edit: "Script"}[side]
	}
	globals := ""
	if j.Calls == 0 {
		globals = "local expectError, expectWarning = require(" + runtimeInLuau + ".Expected).forScript(); "
	}
	place := wrap(withIdleEndingApart(p.place, j.Entry), j.Entry, class, globals+"require("+runtimeInLuau+".RunnerScript)(", ")")

	var specs []found
	if starts.testEZ > 0 {
		specs = p.specs
	}
	if starts.jest > 0 || starts.testEZ == 0 {
		j.Jest, specs = p.jestFor(side), slices.Concat(specs, p.jest.specs)
	}
	parts := p.parts(specs)
	if j.Calls == 0 {
		// It may have a framework of its own, which cannot be split.
		parts = share([]*part{nil}, p.options.Shard)
	}
	var launches []launch
	for _, j.Part = range parts {
		launches = append(launches, newLaunch(place, side, j, p.options.Options))
	}
	return launches
}

// withIdleEndingApart gives a thread of its own to a last statement that only keeps the script
// alive. Any other wait that never ends then holds back code, and is a failure.
func withIdleEndingApart(place *tree.Instance, at address) *tree.Instance {
	return at.edit(place, func(script *tree.Instance) {
		start, isIdle := discover.IdleEnding(syntax.Parse(script.Source()))
		if !isIdle {
			return
		}
		lines := strings.SplitAfter(script.Source(), "\n")
		line := lines[start.Line-1]
		lines[start.Line-1] = line[:start.Column] + "task.spawn(function(...) " + line[start.Column:]
		script.Properties = with(script.Properties, "Source", strings.Join(lines, "")+"\nend, ...)")
	})
}

// specLaunches run TestEZ's specs with no script, in a world for each side that has any.
func (p *plan) specLaunches() []launch {
	var launches []launch
	for _, side := range allSides {
		for _, part := range p.parts(p.specs) {
			j := p.job(specsJob)
			for _, spec := range p.specsToLoad(side, part) {
				j.Specs = append(j.Specs, addressOf(p.surveyed, spec))
			}
			j.Part = part
			if len(j.Specs) > 0 {
				launches = append(launches, newLaunch(p.place, side, j, p.options.Options))
			}
		}
	}
	return launches
}

func (p *plan) isSelected(spec found) bool {
	if p.selected.picks == nil {
		return !locate.IsDependency(spec.file(), p.options.Dependencies)
	}
	return p.selected.files[spec.file()]
}

// specsToLoad lists a side's selected specs, and those whose hooks could cover them.
func (p *plan) specsToLoad(side event.Side, within *part) []found {
	isSelected := func(spec found) bool { return p.isSelected(spec) && within.loads(spec.file()) }

	// A file that the project mounts twice runs once.
	seen, enclosing := map[string]bool{}, map[*tree.Instance]bool{}
	var specs []found
	for _, spec := range p.specs {
		isRepeat := seen[spec.file()] && IsSpecFile(spec.file())
		seen[spec.file()] = true
		if isRepeat || p.sideOf(spec) != side || p.isHiddenFromContext(spec) {
			continue
		}
		specs = append(specs, spec)
		if isSelected(spec) {
			for _, instance := range spec {
				enclosing[instance] = true
			}
		}
	}
	return slices.DeleteFunc(specs, func(spec found) bool {
		mayCover := (p.selected.picks != nil || within != nil && p.isSelected(spec)) && len(spec) > 1 && enclosing[spec[len(spec)-2]]
		return !isSelected(spec) && !mayCover
	})
}
