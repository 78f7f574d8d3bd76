package doctor

// Luau's types are not checked here, so a member is found in two ways. Where an
// expression plainly has a class, as GetService's result does, any use counts.
// Elsewhere a method call or a connection counts only if every class with a member
// of that name has it unsupported, and the project gives the name to nothing of its own.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/catalog"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/run"
)

// Mention is a member that the simulator does not support, and the code that names it.
type Mention struct {
	// Member is "Class.Name". If only the name is known, it may be several joined by " or ".
	Member string `json:"member"`
	Kind   string `json:"kind"`
	Uses   []Use  `json:"uses"`
}

// Use is one place in a file.
type Use struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// ByName tells that the object's class is not known, so it may be no instance at all.
	ByName    bool `json:"by_name,omitempty"`
	InPackage bool `json:"in_package,omitempty"`
}

// reference is a member as code names it.
type reference struct {
	class, name string
	// kind is how it is used. That of anything but a call or a connection is api.Property.
	kind api.Kind
}

type search struct {
	catalog *engine.Catalog
	uses    map[reference][]Use
	// ownNames are those that code or a value type gives to something, and stubbed those of the stubs.
	ownNames, stubbed map[string]bool
	// ofTypes tells whether each "Type.name" of a value type is modelled.
	ofTypes map[string]bool
}

var signalMethods = []string{"Connect", "ConnectParallel", "Once", "Wait", "connect", "wait"}

func newSearch(stubs *run.Script) *search {
	s := &search{
		catalog: catalog.New(), uses: map[reference][]Use{},
		ownNames: map[string]bool{"Disconnect": true}, stubbed: map[string]bool{}, ofTypes: map[string]bool{},
	}
	for _, name := range signalMethods {
		s.ownNames[name] = true
	}
	for _, member := range datatype.Members() {
		s.ofTypes[member.Type+"."+member.Name] = member.Modelled
		s.ownNames[member.Name] = true
	}
	if stubs != nil {
		syntax.Inspect(syntax.Parse(stubs.Source).Body, func(node syntax.Node) bool {
			if _, method, found := strings.Cut(textOf(node), "."); found {
				s.stubbed[method] = true
			}
			return true
		})
	}
	return s
}

func textOf(node syntax.Node) string {
	if text, is := node.(*syntax.StringExpr); is {
		return text.Value
	}
	return ""
}

func (s *search) read(file string, inPackage bool, body *syntax.Block) {
	classes, connected := localClasses{}, map[syntax.Expr]bool{}
	define := func(targets ...syntax.Expr) {
		for _, target := range targets {
			if field, is := target.(*syntax.FieldExpr); is {
				s.ownNames[field.Name] = true
			}
		}
	}
	syntax.Inspect(body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.LocalStat:
			classes.declare(node)
		case *syntax.FunctionStat:
			define(node.Target)
		case *syntax.AssignStat:
			define(node.Targets...)
		case *syntax.TableExpr:
			for _, item := range node.Items {
				s.ownNames[textOf(item.Key)] = true
			}
		case *syntax.FieldExpr:
			named := reference{class: classes.of(node.Object), name: node.Name}
			if node.Colon {
				named.kind, connected[node.Object] = api.Method, slices.Contains(signalMethods, node.Name)
			} else if connected[node] {
				named.kind = api.Event
			}
			if global, is := node.Object.(*syntax.GlobalExpr); is && named.class == "" {
				if modelled, known := s.ofTypes[global.Name+"."+node.Name]; known && !modelled {
					named.class = global.Name
				}
			}
			if named.class != "" || named.kind != api.Property {
				s.uses[named] = append(s.uses[named], Use{File: file, Line: int(node.NameRange.Start.Line), InPackage: inPackage})
			}
		}
		return true
	})
}

// mentions are sorted by member.
func (s *search) mentions() []Mention {
	found := map[string]Mention{}
	for named, uses := range s.uses {
		mention, byName := s.resolve(named)
		if mention.Member == "" || mention.Kind == api.Method.String() && s.stubbed[named.name] {
			continue
		}
		mention.Uses = found[mention.Member].Uses
		for _, use := range uses {
			use.ByName = byName
			mention.Uses = append(mention.Uses, use)
		}
		found[mention.Member] = mention
	}
	list := []Mention{}
	for _, member := range slices.Sorted(maps.Keys(found)) {
		slices.SortFunc(found[member].Uses, func(a, b Use) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
		list = append(list, found[member])
	}
	return list
}

// resolve returns no member unless the reference can only be to an unsupported one.
func (s *search) resolve(named reference) (mention Mention, byName bool) {
	if modelled, known := s.ofTypes[named.class+"."+named.name]; known && !modelled {
		return Mention{Member: named.class + "." + named.name, Kind: "constructor"}, false
	}
	class := api.Class(named.class)
	byName = class == nil || class.Member(named.name) == nil
	// A name in lower case is more likely a string's method than an old spelling.
	if byName && (named.kind == api.Property || s.ownNames[named.name] || strings.ToLower(named.name) == named.name) {
		return Mention{}, true
	}
	var members []string
	for _, name := range api.Classes() {
		candidate := api.Class(name)
		member := candidate.Member(named.name)
		if member == nil || class != nil && !candidate.IsA(class.Name) || byName && member.Kind != named.kind ||
			member.NotScriptable || max(member.Read, candidate.Security) != api.Open {
			continue
		}
		if s.catalog.Behaviour(candidate, member).Fidelity != engine.Unsupported {
			return Mention{}, byName
		}
		members, mention.Kind = append(members, member.Class+"."+cmp.Or(member.AliasOf, member.Name)), member.Kind.String()
	}
	slices.Sort(members)
	mention.Member = strings.Join(slices.Compact(members), " or ")
	return mention, byName
}
