package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// ownWork begins work that only the simulator has to do, so that a profile does not charge it to the running line.
func (w *World) ownWork() (end func()) {
	if w.VM.Profiler == nil {
		return func() {}
	}
	w.VM.Profiler.Enter(nil)
	return w.VM.Profiler.Leave
}

// Profile is a vm.Profiler that adds up the real time of each script's threads. It is cheap
// enough to leave on, since it does not follow lines as package profiler does.
type Profile struct {
	byName map[string]*ScriptTime
	// entered has nil for work that is no script's.
	entered []*ScriptTime
	since   time.Time
}

// ScriptTime is what the scripts of one full name have cost.
type ScriptTime struct {
	Name    string
	Time    time.Duration
	Resumes int
}

// Enter implements vm.Profiler.
func (p *Profile) Enter(thread *vm.Thread) {
	p.charge()
	var entry *ScriptTime
	if thread != nil && thread.Host != nil {
		entry = p.entryFor(ContextOf(thread))
	}
	if entry != nil {
		entry.Resumes++
	}
	p.entered = append(p.entered, entry)
}

// Leave implements vm.Profiler.
func (p *Profile) Leave() {
	p.charge()
	p.entered = p.entered[:len(p.entered)-1]
}

func (p *Profile) charge() {
	now := time.Now()
	if last := len(p.entered) - 1; last >= 0 && p.entered[last] != nil {
		p.entered[last].Time += now.Sub(p.since)
	}
	p.since = now
}

func (p *Profile) entryFor(c *Context) *ScriptTime {
	if c.cost == nil && c.Script != nil && c.Script.InGame() {
		name := c.Script.FullName()
		if p.byName[name] == nil {
			Put(&p.byName, name, &ScriptTime{Name: name})
		}
		c.cost = p.byName[name]
	}
	return c.cost
}

// Scripts returns the costliest first.
func (p *Profile) Scripts() (scripts []ScriptTime) {
	for _, entry := range p.byName {
		scripts = append(scripts, *entry)
	}
	slices.SortFunc(scripts, func(a, b ScriptTime) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Name, b.Name)) })
	return scripts
}
