package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

type class struct {
	heading []string
	members map[string]*member
}

type member struct {
	kind       string
	declared   declaration
	typ        string // of a property
	readOnly   bool
	pluginRead bool
	// pluginWrite is set when only the plugin file declares the property's setter.
	pluginWrite bool
}

var (
	classHead  = regexp.MustCompile(`^interface (\w+)`)
	memberHead = regexp.MustCompile(`^(readonly |get |set )?(\w+|"(?:[^"\\]|\\.)*"|'[^']*')\??(.*)$`)
)

// Interfaces that list classes, and are none themselves.
var indexes = []string{"Services", "CreatableInstances", "Instances", "Objects"}

// classTable merges the declarations for scripts with those that only plugins see.
func classTable(forScripts, forPlugins string) string {
	classes := map[string]*class{}
	listed := map[string]bool{}
	for i, file := range []string{forScripts, forPlugins} {
		plugin := i == 1
		for _, declared := range parseInterfaces(file) {
			name := className(classHead.FindStringSubmatch(declared.text)[1])
			if slices.Contains(indexes, name) {
				for _, entry := range declared.members {
					listed[name+"."+memberHead.FindStringSubmatch(entry.text)[2]] = true
				}
				continue
			}
			if classes[name] == nil {
				classes[name] = &class{members: map[string]*member{}, heading: slices.Concat(
					[]string{name}, superclass(declared.text),
					flag("creatable", listed["CreatableInstances."+name]),
					flag("service", listed["Services."+name] || declared.tagged("Service")),
					flag("deprecated", declared.tagged("Deprecated")),
					flag("plugin", plugin),
				)}
			}
			for _, entry := range declared.members {
				classes[name].add(entry, plugin)
			}
		}
	}

	types := typeNames{classes}
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(classes)) {
		class := classes[name]
		table.WriteString("\n" + strings.Join(class.heading, " ") + "\n")
		for _, name := range slices.Sorted(maps.Keys(class.members)) {
			table.WriteString("\t" + class.members[name].line(name, types) + "\n")
		}
	}
	return table.String()
}

// className undoes the one renaming that TypeScript forces.
func className(name string) string {
	if name == "RBXObject" {
		return "Object"
	}
	return name
}

func superclass(head string) []string {
	words := splitOutside(head, ' ')
	at := slices.Index(words, "extends")
	if at < 0 {
		return nil
	}
	name, _, _ := strings.Cut(words[at+1], "<")
	return []string{"<" + className(name)}
}

func flag(name string, set bool) []string {
	if set {
		return []string{name}
	}
	return nil
}

func (c *class) add(declared declaration, plugin bool) {
	match := memberHead.FindStringSubmatch(declared.text)
	if match == nil || strings.HasPrefix(match[2], "_nominal_") {
		return
	}
	modifier, name, rest := match[1], match[2], match[3]
	if strings.ContainsAny(name[:1], `"'`) {
		name = strings.NewReplacer(`\`, "", " ", "+").Replace(name[1 : len(name)-1])
	}
	if known := c.members[name]; known != nil {
		if modifier == "set " {
			known.readOnly = false
			known.pluginWrite = plugin && !known.pluginRead
		}
		return
	}

	added := &member{kind: "property", declared: declared, pluginRead: plugin}
	added.readOnly = modifier == "readonly " || modifier == "get "
	_, typ, _ := strings.Cut(rest, ": ")
	switch {
	case modifier == "set ":
		typ = strings.TrimSuffix(typ, ")")
	case modifier == "" && !strings.HasPrefix(rest, ":"):
		added.kind = "method"
	case strings.HasPrefix(typ, "RBXScriptSignal"):
		added.kind = "event"
	case strings.Contains(typ, "=>"), strings.HasPrefix(typ, "T | "), strings.HasPrefix(typ, "Callback"):
		added.kind = "callback"
	}
	added.typ = typ
	c.members[name] = added
}

func (m *member) line(name string, types typeNames) string {
	property := m.kind == "property"
	return strings.Join(slices.Concat(
		[]string{m.kind, name},
		flag(types.convert(m.typ), property),
		flag("readonly", property && m.readOnly),
		flag("yields", m.declared.tagged("Yields") || m.declared.tagged("CanYield")),
		flag("deprecated", m.declared.tagged("Deprecated")),
		flag("local", property && m.declared.tagged("NotReplicated")),
		flag("plugin", m.pluginRead),
		flag("plugin-write", m.pluginWrite),
	), " ")
}
