package explore

import (
	"math"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/hints"
)

// This file makes what a changed client sends: a message that the server may well take, and then often one thing wrong with it.

const (
	floodSize = 50
	// maxGuessDepth is how deep in tables a guess goes.
	maxGuessDepth = 3
)

func (e *Explorer) send(p *player, remote thing) []Step {
	shapes := e.shapesOf(p, remote)
	guess := func(n int) any {
		if n < len(shapes) {
			return e.guess(p, shapes[n], 0)
		}
		return e.guess(p, &hints.Shape{Names: []string{remote.Name()}}, 0)
	}
	var args []any
	if samples := slices.Concat(e.Memory.samples[remote.label], e.samples[remote.label]); len(samples) > 0 && (len(shapes) == 0 || e.oneIn(2)) {
		args = slices.Clone(pick(e.random, samples...))
		if len(args) > 0 && e.oneIn(2) {
			at := e.random.IntN(len(args))
			args[at] = e.mixTables(args[at], guess(at))
		}
	} else {
		count := len(shapes)
		if count == 0 {
			count = e.random.IntN(3)
		}
		for n := range count {
			args = append(args, guess(n))
		}
	}
	// A game with many remotes gives each few tries, so the plainest junk comes early.
	if tries := e.Memory.actions[e.current.action].tries + e.scoreOf(e.current.action).tries; tries == 2 && len(args) > 0 {
		args = []any{Table{}, Table{}, Table{}}[:min(len(args), 3)]
	} else if tries == 3 {
		args = nil
	} else if len(args) > 0 && e.oneIn(3) {
		at := e.random.IntN(len(args))
		args[at] = e.spoil(p, args[at])
	}

	path := PathOf(remote.Instance, p.client.Side.Game)
	if e.oneIn(8) {
		return []Step{p.step("Flood", append([]any{pick(e.random, 2.0, 2, floodSize), path}, args...)...)}
	}
	return []Step{p.step("Send", append([]any{path}, args...)...)}
}

// mixTables returns a guess, unless it and a sample are tables. It then returns the sample with one field from the guess.
func (e *Explorer) mixTables(sample, guess any) any {
	known, _ := sample.(Table)
	guessed, _ := guess.(Table)
	if len(known) == 0 || len(guessed) == 0 || known[0].Key == nil || guessed[0].Key == nil {
		return guess
	}
	field := pick(e.random, guessed...)
	return append(slices.DeleteFunc(slices.Clone(known), func(entry Entry) bool { return entry.Key == field.Key }), field)
}

func (e *Explorer) shapesOf(p *player, remote thing) []*hints.Shape {
	var script *tree.Instance
	line := 0
	if handler, _ := p.handlerOf(remote.Instance); handler.IsFunction() {
		if frame := vm.Describe(handler); frame.Script != nil {
			script, _ = frame.Script.Host.(*tree.Instance)
			line = frame.Line
		}
	}
	return e.Hints.Arguments(remote.Name(), script, line)
}

// known returns the values that go by any of these names, in the game's source or in this run.
func (e *Explorer) known(names ...string) (values []any) {
	for _, name := range names {
		values = slices.Concat(values, e.Hints.Constants(name), e.heard[strings.ToLower(name)])
	}
	return values
}

// relatedNames returns, for "itemId", names such as "id" and "items".
func relatedNames(names []string) (related []string) {
	for _, name := range names {
		name = strings.ToLower(strings.TrimLeft(name, "_"))
		related = append(related, name)
		for _, ending := range []string{"id", "name", "type", "key"} {
			if stem, has := strings.CutSuffix(name, ending); has {
				related = append(related, ending, stem, stem+"s", stem+"config", stem+"data")
			}
		}
	}
	return related
}

// typesByName guesses from the end of an argument's name.
var typesByName = []struct{ endings, kind string }{
	{"userid", "UserId"}, {"player target victim", "Player"}, {"part hit object instance model tool", "Instance"},
	{"pos position point origin direction dir velocity", "Vector3"}, {"cf cframe", "CFrame"}, {"color colour", "Color3"},
	{"amount count index number num quantity qty slot level bet price value damage time", "number"},
	{"enabled accepted accept on ready state", "boolean"}, {"id name type key text message code", "string"},
}

func (e *Explorer) typeOf(shape *hints.Shape) string {
	types := slices.Clone(shape.Types)
	if len(shape.Fields) > 0 || shape.Item != nil {
		types = append(types, "table")
	}
	for _, name := range shape.Names {
		for _, rule := range typesByName {
			fits := slices.ContainsFunc(strings.Fields(rule.endings), func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
			if fits && rule.kind == "UserId" {
				return rule.kind
			} else if fits && len(types) == 0 {
				types = append(types, rule.kind)
			}
		}
	}
	if len(types) == 0 {
		return ""
	}
	return pick(e.random, types...)
}

// guess returns a value that a handler may accept.
func (e *Explorer) guess(p *player, shape *hints.Shape, depth int) any {
	kind := e.typeOf(shape)
	fitting := func(values []any) []any {
		return slices.DeleteFunc(slices.Clone(values), func(v any) bool {
			_, isText := v.(string)
			_, isNumber := v.(float64)
			return len(shape.Types) > 0 && (isText != (kind == "string") || isNumber != (kind == "number"))
		})
	}
	if kind != "table" && kind != "UserId" {
		for _, values := range [][]any{shape.Values, e.known(shape.Sources...), e.known(relatedNames(shape.Names)...)} {
			if values := fitting(values); len(values) > 0 && e.random.IntN(10) < 7 {
				return pick(e.random, values...)
			}
		}
	}
	if kind == "" {
		kind = pick(e.random, "string", "string", "number", "number", "boolean", "Instance", "Player", "Vector3", "table")
	}
	if kind == "table" && depth < maxGuessDepth {
		return e.guessTable(p, shape, depth)
	}
	return e.anyOfType(p, kind)
}

func (e *Explorer) guessTable(p *player, shape *hints.Shape, depth int) Table {
	table := Table{}
	for _, field := range shape.Fields {
		if v := e.guess(p, field.Shape, depth+1); v != nil && !e.oneIn(10) {
			table = append(table, Entry{field.Name, v})
		}
	}
	if len(shape.Fields) == 0 && shape.Item != nil {
		for range 1 + e.random.IntN(3) {
			table = append(table, Entry{Value: e.guess(p, shape.Item, depth+1)})
		}
	}
	return table
}

func (e *Explorer) anyOfType(p *player, kind string) any {
	switch kind {
	case "number":
		return pick(e.random, 1.0, 1, 1, 2, 3, 5, 10, 100)
	case "boolean":
		return !e.oneIn(3)
	case "UserId", "Player":
		return Someone{e.other(p).name, kind}
	case "Vector3":
		return e.near(p, 10)
	case "CFrame":
		return cframeAt(e.near(p, 10))
	case "Color3":
		return Code("Color3.new(1, 0, 0)")
	case "table":
		return Table{}
	case "Instance":
		return e.anyInstance(p)
	}
	if len(e.Hints.Words) > 0 && !e.oneIn(4) {
		return pick(e.random, e.Hints.Words...)
	}
	return pick(e.random, "hello", e.other(p).name)
}

// anyInstance is as likely to be another player's as the sender's own.
func (e *Explorer) anyInstance(p *player) any {
	owner := pick(e.random, p, e.other(p))
	among := owner.tools()
	for _, t := range slices.Concat(p.controls, p.touched, p.targets) {
		if t.IsA("ProximityPrompt") || t.IsA("ClickDetector") {
			among = append(among, t.Parent())
		} else {
			among = append(among, t.Instance)
		}
	}
	if len(among) > 0 && !e.oneIn(4) {
		if chosen := pick(e.random, among...); chosen != nil {
			return referTo(chosen)
		}
	}
	return Someone{owner.name, pick(e.random, "Player", "Character")}
}

var (
	badNumbers = []any{math.NaN(), math.NaN(), math.NaN(), -1.0, -1e6, 0.0, 0.5, 1e9, 1e308, math.Inf(1), math.Inf(-1)}
	badStrings = []any{"\xff", "\xff", "\xff", "", "nan", "-1", "%", Code(`string.rep("a", 5e6)`)}
	badVectors = []any{Code("Vector3.one * (0 / 0)"), Code("Vector3.one * math.huge"), value.Vector3{}, value.Vector3{X: 1e5}}
	wrongTypes = []any{nil, nil, true, 1.0, math.NaN(), "x", "\xff", Table{}, Table{{Value: Table{}}}, value.Vector3{}, Code("workspace")}
)

// spoil changes a value, or one value in a table.
func (e *Explorer) spoil(p *player, v any) any {
	if e.oneIn(3) {
		return pick(e.random, wrongTypes...)
	}
	switch v := v.(type) {
	case float64:
		return pick(e.random, badNumbers...)
	case string:
		return pick(e.random, badStrings...)
	case value.Vector3:
		return pick(e.random, badVectors...)
	case Path, Someone:
		return e.anyInstance(p)
	case Buffer:
		if bytes := []byte(v); len(bytes) > 0 {
			bytes[e.random.IntN(len(bytes))] = pick[byte](e.random, 0, 1, 2, 3, 127, 255)
			return Buffer(bytes)
		}
	case Table:
		if len(v) > 0 {
			changed := slices.Clone(v)
			at := e.random.IntN(len(v))
			changed[at].Value = e.spoil(p, v[at].Value)
			// A list with a gap would not arrive whole.
			return slices.DeleteFunc(changed, func(entry Entry) bool { return entry.Value == nil })
		}
	}
	return pick(e.random, wrongTypes...)
}
