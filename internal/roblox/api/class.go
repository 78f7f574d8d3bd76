// Package api describes Roblox's classes, their members, and its enums.
//
// The facts come from two embedded tables. classes.txt and enums.txt are
// generated from the npm package @rbxts/types (see NOTICE). supplement.txt is
// our own, and adds what that package lacks. A third, saved.txt, has what only files know.
//
// Nothing is parsed until it is asked for, and then only that class or enum.
// Everything returned is shared, safe for concurrent use, and must not be changed.
package api

//go:generate go run ./generate

import (
	"slices"
	"strings"
)

// ClassInfo is one of Roblox's classes.
type ClassInfo struct {
	Name       string
	Super      *ClassInfo // nil for Object, the root
	Creatable  bool       // by Instance.new
	Service    bool
	Deprecated bool
	// Security is what a script needs to create the class or get it as a service.
	Security Security
	// Declared holds the members that this class adds or redeclares, sorted by name.
	Declared []*Member

	// described means that the supplement gives this class's number widths and defaults.
	described bool
	// defaults holds the supplement's text for each default, inherited properties included.
	defaults map[string]string
}

var classes = cache[ClassInfo]{}

// Class returns the class with this name, or nil.
func Class(name string) *ClassInfo { return classes.get(name, parseClass) }

// Classes returns the name of every class, sorted.
func Classes() []string {
	names := append(table(classTable).names(), table(supplementTable).names()...)
	slices.Sort(names)
	return slices.Compact(names)
}

// IsService reports whether a name is that of a service.
func IsService(name string) bool {
	class := Class(name)
	return class != nil && class.Service
}

// IsEngineMade reports whether a name is that of a class which Instance.new cannot create.
func IsEngineMade(name string) bool {
	class := Class(name)
	return class != nil && !class.Creatable
}

// IsA reports whether c is the named class or inherits from it.
func (c *ClassInfo) IsA(name string) bool { return c.ancestor(name) != nil }

func (c *ClassInfo) ancestor(name string) *ClassInfo {
	for c != nil && c.Name != name {
		c = c.Super
	}
	return c
}

// Member returns the member with this name, declared or inherited, or nil.
// A deprecated spelling is a member of its own, with AliasOf set.
func (c *ClassInfo) Member(name string) *Member {
	for ; c != nil; c = c.Super {
		if i, found := slices.BinarySearchFunc(c.Declared, name, compareName); found {
			return c.Declared[i]
		}
	}
	return nil
}

// Members returns every member, declared or inherited, sorted by name.
func (c *ClassInfo) Members() []*Member {
	var members []*Member
	for ; c != nil; c = c.Super {
		members = append(members, c.Declared...)
	}
	slices.SortStableFunc(members, byName)
	return slices.CompactFunc(members, func(a, b *Member) bool { return a.Name == b.Name })
}

// Property returns the property that a file means by this name, or nil. The
// name may be the one that scripts use, a deprecated spelling or the stored name.
func (c *ClassInfo) Property(name string) *Member {
	if member := c.Member(name); member != nil {
		if member.Kind != Property {
			return nil
		}
		if member.AliasOf != "" {
			return c.Member(member.AliasOf)
		}
		return member
	}
	for ; c != nil && name != ""; c = c.Super {
		for _, member := range c.Declared {
			if member.StoredAs == name {
				return member
			}
		}
	}
	return nil
}

func compareName(member *Member, name string) int { return strings.Compare(member.Name, name) }

func byName(a, b *Member) int { return strings.Compare(a.Name, b.Name) }
