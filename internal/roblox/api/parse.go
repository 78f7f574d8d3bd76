package api

import (
	"slices"
	"strings"
)

func parseClass(name string) *ClassInfo {
	return parseClassFrom(name, Class, classTable, supplementTable)
}

// parseClassFrom reads a class from each table in turn, and gets its superclass from find.
// Tables are embedded and tested whole, so a malformed line is a bug and panics.
func parseClassFrom(name string, find func(string) *ClassInfo, tables ...string) *ClassInfo {
	class := &ClassInfo{Name: name, defaults: map[string]string{}}
	found := false
	for _, text := range tables {
		heading, lines, ok := table(text).section(name)
		if !ok {
			continue
		}
		found = true
		class.parseHeading(heading, find)
		for _, line := range lines {
			class.parseLine(line)
		}
	}
	if !found {
		return nil
	}
	if class.described {
		for _, member := range class.Declared {
			if member.Kind == Property && member.Type.Kind == Number {
				member.Type = parseType("float32")
			}
		}
	}
	return class
}

func (c *ClassInfo) parseHeading(words []string, find func(string) *ClassInfo) {
	for _, word := range words {
		switch word {
		case "creatable":
			c.Creatable = true
		case "service":
			c.Service = true
		case "deprecated":
			c.Deprecated = true
		case "plugin":
			c.Security = PluginSecurity
		case "roblox":
			c.Security = RobloxSecurity
		case "described":
			c.described = true
		default:
			c.Super = find(strings.TrimPrefix(word, "<"))
			if c.Super == nil {
				panic("api: " + c.Name + " has the unknown superclass or flag " + word)
			}
		}
	}
}

// parseLine reads one line of a section. supplement.txt explains the forms.
func (c *ClassInfo) parseLine(line string) {
	verb, rest, _ := strings.Cut(line, " ")
	if text, isDefault := strings.CutPrefix(rest, "= "); isDefault {
		c.defaults[withSpaces(verb)] = text
		return
	}
	if kind := slices.Index(kindNames[:], verb); kind >= 0 {
		c.declare(parseMember(Kind(kind), strings.Fields(rest)))
		return
	}
	for word := range strings.FieldsSeq(rest) {
		c.amend(verb, word)
	}
}

func (c *ClassInfo) amend(verb, word string) {
	name, other, _ := strings.Cut(withSpaces(word), "=")
	switch verb {
	case "alias":
		alias := *c.declared(name)
		alias.Name = other
		alias.AliasOf = name
		alias.StoredAs = ""
		alias.Deprecated = true
		if other == "" {
			alias.Name = strings.ToLower(name[:1]) + name[1:]
		}
		c.declare(&alias)
	case "zero":
		c.defaults[name] = ""
	case "unknown":
		c.defaults[name] = unknownDefault
	case "stored":
		c.declared(name).StoredAs = other
	case "successor":
		c.declared(name).Successor = other
	case "closed":
		c.declare(&Member{Name: name, Type: parseType("any"), Read: RobloxSecurity, Write: RobloxSecurity})
	case "float64", "int32", "int64":
		c.declared(name).Type = parseType(verb)
	default:
		c.declared(name).setFlag(verb)
	}
}

func (c *ClassInfo) declared(name string) *Member {
	i, found := slices.BinarySearchFunc(c.Declared, name, compareName)
	if !found {
		panic("api: " + c.Name + " does not declare " + name)
	}
	return c.Declared[i]
}

// declare adds a member, or replaces the one with its name.
func (c *ClassInfo) declare(member *Member) {
	member.Class = c.Name
	if last := len(c.Declared) - 1; last < 0 || c.Declared[last].Name < member.Name {
		c.Declared = append(c.Declared, member) // the generated table is sorted
	} else if i, found := slices.BinarySearchFunc(c.Declared, member.Name, compareName); found {
		c.Declared[i] = member
	} else {
		c.Declared = slices.Insert(c.Declared, i, member)
	}
}

// withSpaces reads a name, in which tables write "+" for a space.
func withSpaces(name string) string { return strings.ReplaceAll(name, "+", " ") }

func parseMember(kind Kind, words []string) *Member {
	member := &Member{Kind: kind, Name: withSpaces(words[0])}
	flags := words[1:]
	if kind == Property {
		member.Type = parseType(words[1])
		flags = words[2:]
	}
	for _, flag := range flags {
		member.setFlag(flag)
	}
	return member
}

func (m *Member) setFlag(flag string) {
	switch flag {
	case "readonly":
		m.ReadOnly = true
	case "yields":
		m.Yields = true
	case "deprecated":
		m.Deprecated = true
	case "local":
		m.NotReplicated = true
	case "unstored":
		m.NotStored = true
	case "parallel":
		m.ParallelCall = true
	case "serial":
		m.SerialRead = true
	case "noscript":
		m.NotScriptable = true
	case "plugin":
		m.Read, m.Write = PluginSecurity, PluginSecurity
	case "roblox":
		m.Read, m.Write = RobloxSecurity, RobloxSecurity
	case "plugin-write":
		m.ReadOnly = false
		m.Write = PluginSecurity
	case "roblox-write":
		m.ReadOnly = false
		m.Write = RobloxSecurity
	default:
		panic("api: " + m.Name + " has the unknown flag " + flag)
	}
}

var plainTypes = [...]string{
	Any: "any", Bool: "bool", String: "string", Number: "number", Float32: "float32", Float64: "float64",
	Int32: "int32", Int64: "int64", Table: "table", Function: "function",
}

func parseType(text string) Type {
	if name, ok := strings.CutPrefix(text, "Enum."); ok {
		return Type{EnumType, name}
	}
	if name, ok := strings.CutPrefix(text, "&"); ok {
		return Type{Object, name}
	}
	if text == "ContentId" || text == "ProtectedString" || text == "BinaryString" {
		return Type{String, text}
	}
	if kind := slices.Index(plainTypes[:], text); kind >= 0 {
		return Type{TypeKind(kind), text}
	}
	return Type{DataType, text}
}
