package run

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/event"
)

const jestConfigName = "jest.config"

// jestSurvey is what a place holds of Jest-Lua. Which modules are tests is for
// Jest to say, so specs has all that may be.
type jestSurvey struct {
	cores, circuses []found
	configs         []found // the user's own
	specs           []found
}

// hasJestName goes by Jest's default testMatch.
func hasJestName(names []string) bool {
	return hasTestSuffix(names[len(names)-1]) || slices.Contains(names, "__tests__")
}

func hasTestSuffix(name string) bool {
	return strings.HasSuffix(name, specSuffix) || strings.HasSuffix(name, ".test")
}

func isJestFile(file string) bool {
	return hasJestName(strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/"))
}

// consider takes a ModuleScript, and reports whether it is Jest's or a spec for Jest.
// Jest's packages go by shape, since each package manager names them differently.
func (j *jestSurvey) consider(at found, isDependency func() bool) bool {
	var list *[]found
	switch module := at.instance(); {
	case module.Child("TestScheduler") != nil && module.Child("runJest") != nil:
		list = &j.cores
	case module.Find("circus", "run") != nil && module.Child("runner") != nil:
		list = &j.circuses
	case module.Name == jestConfigName && !isDependency():
		list = &j.configs
	case discover.UsesJest(module.Source()) && (isSpec(module) || !isDependency()):
		// Under Jest 2, TestEZ ran the specs, which took only `expect` from it.
		if isTestEZs, _ := discover.ReturnsFunction(syntax.Parse(module.Source())); isTestEZs && isSpec(module) {
			return false
		}
		list = &j.specs
	default:
		return false
	}
	*list = append(*list, slices.Clone(at))
	return true
}

func (j *jestSurvey) hasConfigAbove(module found) bool {
	return slices.ContainsFunc(j.configs, func(config found) bool {
		return len(config) <= len(module) && slices.Equal(config[:len(config)-1], module[:len(config)-1])
	})
}

// claims reports whether a module that has not imported Jest's globals itself is Jest's all the same.
func (j *jestSurvey) claims(module found) bool {
	if !j.hasConfigAbove(module) {
		return false
	}
	_, mayBeTestEZs := discover.ReturnsFunction(syntax.Parse(module.instance().Source()))
	return !mayBeTestEZs
}

// jestFor returns the Jest that a side can see, or nil.
func (p *plan) jestFor(side event.Side) *jestCopy {
	isHidden := func(at found) bool { return side == event.Client && slices.Contains(serverServices, at[0].Name) }
	cores := slices.DeleteFunc(slices.Clone(p.jest.cores), isHidden)
	circuses := slices.DeleteFunc(slices.Clone(p.jest.circuses), isHidden)
	if len(cores) == 0 || len(circuses) == 0 {
		return nil
	}
	jest := &jestCopy{Update: p.options.Baselines.Update}
	for _, core := range cores {
		jest.Cores = append(jest.Cores, addressOf(p.surveyed, core))
	}
	for _, circus := range circuses {
		jest.Circuses = append(jest.Circuses, addressOf(p.surveyed, circus))
	}
	for _, spec := range p.specs {
		jest.Foreign = append(jest.Foreign, spec.file())
	}
	return jest
}

// jestLaunches run Jest with no script, on each side that has a jest.config.
func (p *plan) jestLaunches() ([]launch, error) {
	specs := slices.DeleteFunc(slices.Clone(p.jest.specs), func(spec found) bool { return !p.isSelected(spec) })
	named := slices.IndexFunc(specs, func(spec found) bool { return hasJestName(spec.names()) })
	switch {
	case named >= 0 && len(p.jest.cores) == 0:
		const addJest = "Install Jest with your package manager, and see that the project file includes its folder, such as DevPackages."
		return nil, jestLacks(specs[named], "the project holds no Jest", cmp.Or(p.options.howToInstall(), addJest))
	case named >= 0 && len(p.jest.configs) == 0:
		return nil, jestLacks(specs[named], "the project holds no "+jestConfigName, "Add a jest.config.luau that says `return {}` to the folder above the tests.")
	case len(specs) == 0:
		return nil, nil
	}

	// The deepest first, since a file runs once, with the first config that selects it.
	configs := slices.Clone(p.jest.configs)
	slices.SortStableFunc(configs, func(a, b found) int { return cmp.Compare(len(b), len(a)) })
	var launches []launch
	for _, side := range allSides {
		j := p.job(jestJob)
		for _, config := range configs {
			if p.sideOf(config) == side && !p.isHiddenFromContext(config) {
				j.Specs = append(j.Specs, addressOf(p.surveyed, config))
			}
		}
		j.Jest = p.jestFor(side)
		if j.Jest == nil || len(j.Specs) == 0 {
			continue
		}
		for _, j.Part = range p.parts(p.jest.specs) {
			launches = append(launches, newLaunch(p.place, side, j, p.options.Options))
		}
	}
	return launches, nil
}

func jestLacks(spec found, what, fix string) error {
	return &diag.Diagnostic{File: spec.file(), Message: "this is a spec for Jest-Lua, but " + what, Fix: fix}
}

func instancesOf(lists ...[]found) map[*tree.Instance]bool {
	instances := map[*tree.Instance]bool{}
	for _, at := range slices.Concat(lists...) {
		instances[at.instance()] = true
	}
	return instances
}
