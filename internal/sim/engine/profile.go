package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Profile adds up the real time that each script's threads take. No script can see it.
type Profile struct {
	byName map[string]*ScriptTime
	// nested is how much of the present resumption went to those inside it.
	nested time.Duration
}

// ScriptTime is what the scripts of one full name have cost.
type ScriptTime struct {
	Name    string
	Time    time.Duration
	Resumes int
}

// measure starts timing a resumption, and returns what ends it.
func (p *Profile) measure(thread *vm.Thread) func() {
	began, outer := time.Now(), p.nested
	p.nested = 0
	return func() {
		took := time.Since(began)
		if entry := p.entryFor(ContextOf(thread)); entry != nil {
			entry.Time += took - p.nested
			entry.Resumes++
		}
		p.nested = outer + took
	}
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
