package worldapi

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Past these a snapshot is too long for anyone to review.
const (
	maxSnapshotInstances = 10_000
	maxSnapshotDepth     = 100
)

// snapshot writes instances as lines. Users store those, so their form is a format: see docs/pictures.md.
type snapshot struct {
	call
	// only is nil for every setting. Both hold keys as diff.Settings does, and ignored also names and classes.
	only, ignored []string
	unseen        map[string]bool // those of only that nothing has had
	count         int
}

func matchTree(c call) {
	root, options := c.instance(c.game.Server, c.Arg(2)), c.options(c.Arg(3), "Properties", "Ignore", "Depth")
	s := &snapshot{call: c, only: c.names(options["Properties"], "Properties"), ignored: c.names(options["Ignore"], "Ignore"), unseen: map[string]bool{}}
	for _, key := range s.only {
		if isProperty(key) {
			s.unseen[key] = true
		}
	}
	depth := int64(maxSnapshotInstances)
	if given, has := options["Depth"]; has {
		depth = c.whole(given, "the Depth")
		c.need(depth >= 0, "a Depth of zero or more", given)
	}
	lines := s.lines(root, 0, depth)
	for _, name := range slices.Sorted(maps.Keys(s.unseen)) {
		if !slices.ContainsFunc(api.Classes(), func(class string) bool { return api.Class(class).Property(name) != nil }) {
			c.refuse("no class has a property named %q. An attribute is written %q", name, diff.AttributeMark+name)
		}
	}
	c.match(Comparison{Snapshot: lines})
}

func isProperty(key string) bool {
	return !strings.HasPrefix(key, diff.AttributeMark) && !strings.HasPrefix(key, diff.TagMark)
}

func (c call) names(v vm.Value, option string) []string {
	if v.IsNil() {
		return nil
	}
	c.need(v.AsTable() != nil, option+" to be a list of names", v)
	names := []string{}
	for _, name := range v.AsTable().All {
		names = append(names, c.text(name, "each of "+option))
	}
	return names
}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\r", `\r`)

func (s *snapshot) lines(i *engine.Instance, level int, depth int64) []string {
	s.count++
	if s.count > maxSnapshotInstances || level > maxSnapshotDepth {
		s.refuse("a snapshot holds at most %d instances, %d deep. Take a smaller part of the tree, or give a Depth", maxSnapshotInstances, maxSnapshotDepth)
	}
	indent := strings.Repeat("  ", level)
	lines := []string{indent + i.ClassName() + " " + strconv.Quote(i.Name())}
	for _, setting := range s.settings(i) {
		lines = append(lines, indent+"  "+lineBreaks.Replace(strings.ToValidUTF8(setting, "\uFFFD")))
	}

	// The order in which children were made is an accident, so they are sorted.
	type block struct {
		name  string
		lines []string
	}
	var children []block
	for _, child := range i.Children() {
		if depth > 0 && !slices.Contains(s.ignored, child.Name()) && !slices.Contains(s.ignored, child.ClassName()) {
			children = append(children, block{child.Name(), s.lines(child, level+1, depth-1)})
		}
	}
	slices.SortFunc(children, func(a, b block) int { return cmp.Or(cmp.Compare(a.name, b.name), slices.Compare(a.lines, b.lines)) })
	for _, child := range children {
		lines = append(lines, child.lines...)
	}
	return lines
}

// settings returns the properties, then the attributes and then the tags, each sorted.
func (s *snapshot) settings(i *engine.Instance) []string {
	var properties, attributes, tags []string
	add := func(to *[]string, key, line string) {
		if (s.only == nil || slices.Contains(s.only, key)) && !slices.Contains(s.ignored, key) {
			*to = append(*to, line)
		}
	}
	values := s.changedProperties
	if s.only != nil {
		values = s.namedProperties
	}
	for name, text := range values(i) {
		add(&properties, name, name+" = "+text)
	}
	for _, attribute := range i.Attributes() {
		key := diff.AttributeMark + attribute.Name
		add(&attributes, key, key+" = "+s.valueText(attribute.Value))
	}
	for _, tag := range i.Tags() {
		add(&tags, diff.TagMark+tag, diff.TagMark+tag)
	}
	slices.Sort(properties)
	slices.Sort(attributes)
	slices.Sort(tags)
	return slices.Concat(properties, attributes, tags)
}

func (s *snapshot) valueText(v any) string { return format(s.Thread, s.world.ToLuau(v)) }

func (s *snapshot) namedProperties(i *engine.Instance) map[string]string {
	texts := map[string]string{}
	for _, name := range s.only {
		if v, has := i.Read(name); has {
			texts[name] = format(s.Thread, v)
			delete(s.unseen, name)
		}
	}
	return texts
}

// changedProperties returns those that a script can read and that are not at their defaults.
func (s *snapshot) changedProperties(i *engine.Instance) map[string]string {
	texts, class := map[string]string{}, i.Class()
	var newerSpellings []string
	for _, name := range i.GivenProperties() {
		member := class.Property(name)
		v, known := i.Lookup(name)
		if member == nil || member.NotScriptable || member.Read != api.Open || name == "Source" || !known || v == nil {
			continue
		}
		newerSpellings = append(newerSpellings, member.Successor)
		if initial, has := class.Default(name); !has || s.valueText(initial) != s.valueText(v) {
			texts[name] = s.valueText(v)
		}
	}
	for _, name := range newerSpellings {
		delete(texts, name)
	}
	return texts
}
