package core

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineQueries(c *engine.Catalog) {
	c.Define("Instance", engine.Model{Members: engine.Members{"QueryDescendants": member.Query(queryDescendants)}})
}

// A selector reports whether an instance matches, in a query that is made on root.
type selector func(i, root *engine.Instance) bool

// maxSelectorParts bounds the parser's recursion.
const maxSelectorParts = 1000

func queryDescendants(c engine.Call) any {
	p := selectorParser{world: c.World, whole: c.Text(1), rest: c.Text(1)}
	matches := p.list()
	if p.rest != "" {
		p.fail()
	}
	return c.World.List(slices.DeleteFunc(c.Self.Descendants(), func(i *engine.Instance) bool { return !matches(i, c.Self) }))
}

type selectorParser struct {
	world       *engine.World
	whole, rest string
	parts       int
}

func (p *selectorParser) fail() {
	p.world.Fail("Invalid selector %q at position %d", p.whole, len(p.whole)-len(p.rest)+1)
}

// accept takes a sign, and the spaces around it.
func (p *selectorParser) accept(sign string) bool {
	var found bool
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), sign)
	p.rest = strings.TrimSpace(p.rest)
	return found
}

func (p *selectorParser) expect(sign string) {
	if !p.accept(sign) {
		p.fail()
	}
}

var (
	selectorName  = regexp.MustCompile(`^(?:"[^"]*"|'[^']*'|[\w-]+)`)
	selectorValue = regexp.MustCompile(`^(?:"[^"]*"|'[^']*'|[\w.-]+)`)
)

func (p *selectorParser) word(form *regexp.Regexp) string {
	word := form.FindString(p.rest)
	if word == "" {
		p.fail()
	}
	p.rest = p.rest[len(word):]
	if word[0] == '"' || word[0] == '\'' {
		return word[1 : len(word)-1]
	}
	return word
}

func (p *selectorParser) list() selector {
	choices := []selector{p.chain()}
	for p.accept(",") {
		choices = append(choices, p.chain())
	}
	return func(i, root *engine.Instance) bool {
		return slices.ContainsFunc(choices, func(matches selector) bool { return matches(i, root) })
	}
}

// chain reads steps joined by > and >>. The first is relative to the root.
func (p *selectorParser) chain() selector {
	matches := selector(func(i, root *engine.Instance) bool { return i == root })
	for first := true; ; first = false {
		deep := p.accept(">>")
		direct := !deep && p.accept(">")
		if !deep && !direct && !first {
			return matches
		}
		outer := matches
		step := p.step()
		matches = func(i, root *engine.Instance) bool {
			p.world.VM.Running().Poll()
			if i == root || !step(i, root) {
				return false
			}
			above := i.Parent()
			for !outer(above, root) {
				if direct || above == root {
					return false
				}
				above = above.Parent()
			}
			return true
		}
	}
}

// step reads the conditions on one instance.
func (p *selectorParser) step() selector {
	var all []selector
	for condition := p.condition(); condition != nil; condition = p.condition() {
		all = append(all, condition)
	}
	if len(all) == 0 {
		p.fail()
	}
	return func(i, root *engine.Instance) bool {
		return !slices.ContainsFunc(all, func(holds selector) bool { return !holds(i, root) })
	}
}

// condition returns nil when none comes next.
func (p *selectorParser) condition() selector {
	p.parts++
	if p.parts > maxSelectorParts {
		p.fail()
	}
	plain := func(holds func(*engine.Instance) bool) selector {
		return func(i, _ *engine.Instance) bool { return holds(i) }
	}
	switch {
	case selectorName.MatchString(p.rest):
		return plain(member.WhichIsA(p.word(selectorName)))
	case p.accept("#"):
		return plain(member.Named(p.word(selectorName)))
	case p.accept("."):
		tag := p.word(selectorName)
		return plain(func(i *engine.Instance) bool { return i.HasTag(tag) })
	case p.accept("["):
		return plain(p.comparison())
	case p.accept(":not("):
		inner := p.list()
		p.expect(")")
		return func(i, root *engine.Instance) bool { return !inner(i, root) }
	case p.accept(":has("):
		inner := p.list()
		p.expect(")")
		return plain(func(i *engine.Instance) bool {
			return i.Find(true, func(below *engine.Instance) bool { return inner(below, i) }) != nil
		})
	}
	return nil
}

func (p *selectorParser) comparison() func(*engine.Instance) bool {
	isAttribute := p.accept("$")
	name := p.word(selectorName)
	if isAttribute && p.accept("]") {
		return func(i *engine.Instance) bool { return i.Attribute(name) != nil }
	}
	p.expect("=")
	wanted := p.word(selectorValue)
	p.expect("]")
	return func(i *engine.Instance) bool {
		if isAttribute {
			return readsAs(p.world.ToLuau(i.Attribute(name)), wanted)
		}
		v, _ := i.Read(name)
		return readsAs(v, wanted)
	}
}

func readsAs(v vm.Value, text string) bool {
	if number, ok := v.AsNumber(); ok {
		wanted, err := strconv.ParseFloat(text, 64)
		return err == nil && (number == wanted || number == float64(float32(wanted)))
	}
	if v.Kind() == vm.KindBoolean {
		return text == strconv.FormatBool(v.Truthy())
	}
	actual, ok := v.AsString()
	return ok && actual == text
}
