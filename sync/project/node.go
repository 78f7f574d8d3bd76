package project

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/trust"
)

func (l *loader) nestedProject(s scope, file source) (*tree.Instance, error) {
	m, err := l.readManifest(file.path, file.name)
	if err != nil {
		return nil, err
	}
	return l.projectRoot(s, m)
}

func (l *loader) projectRoot(s scope, m *manifest) (*tree.Instance, error) {
	if first, again := s.enter(visit{m.file, l.identity(m.file)}); again {
		var route []string
		for _, step := range s.entered[slices.IndexFunc(s.entered, func(v visit) bool { return v.path == first }):] {
			route = append(route, step.path)
		}
		return nil, &diag.Diagnostic{
			File:    first,
			Message: "the project includes itself: " + strings.Join(append(route, m.file), " -> "),
			Fix:     `Point the "$path" that leads back at something that neither is nor holds that project file, such as "src".`,
		}
	}
	s.rules = m.rules.inside(s.rules)
	s.signature += m.rules.signature()
	return l.node(s, m.tree, m.name, "")
}

// node builds the instance that one object of a project's tree describes.
// It returns nil when the node is left out.
func (l *loader) node(s scope, v jsonValue, name, parentClass string) (*tree.Instance, error) {
	fields := v.object()
	if err := l.descend(&s, v.doc.file, len(fields.all)); err != nil {
		return nil, err
	}
	checkNodeKeys(fields)
	var givenClass string
	optional(fields, "$className", &givenClass, className)
	class := cmp.Or(givenClass, inferClass(name, parentClass))
	target, hasPath := fields.get("$path")
	if !hasPath && class == "" && v.doc.err == nil {
		v.fail(fixForUnknownNode(name, parentClass), "%q has no class: it has no \"$className\" or \"$path\", and is no service", name)
	}
	if v.doc.err != nil {
		return nil, v.doc.err
	}

	instance := &tree.Instance{Class: class, KeepsUnknownChildren: true}
	if hasPath {
		var err error
		instance, err = l.mount(s, target, class != "")
		if instance == nil || err != nil {
			return nil, err
		}
		if instance.Class == "Folder" {
			instance.Class = cmp.Or(class, "Folder")
		} else if givenClass != "" {
			return nil, target.diagnostic(`Remove "$className", or point "$path" at a plain folder.`,
				`%q has "$className" %s, but its "$path" already makes a %s`, name, givenClass, instance.Class)
		}
	}
	instance.Name = name
	instance.Origin.Projects = append(instance.Origin.Projects, v.doc.file)
	applyOverrides(instance, fields, "$")

	for _, field := range fields.all {
		if slices.Contains(nodeKeys, field.key) {
			continue
		}
		if givenClass != "" && api.Class(givenClass) == nil && needsParentForClass(field) {
			misspelt, _ := fields.get("$className")
			return nil, misspelt.diagnostic(fixForUnknownClass(givenClass), unknownClass+", so %q in it has no class", shorten(givenClass), field.key)
		}
		child := l.addPart(&part{key: nodeKeyPrefix + field.key})
		err := l.build(child, l.before.child(child.key, len(l.part.parts)-1), func(l *loader) (*tree.Instance, error) {
			return l.node(s, field, field.key, instance.Class)
		})
		if err != nil {
			return nil, err
		}
		l.adopt(instance, child)
	}
	return instance, v.doc.err
}

var nodeKeys = []string{"$className", "$path", "$properties", "$attributes", "$id", "$ignoreUnknownInstances"}

// checkNodeKeys looks for mistyped keys, which would otherwise be read as children.
func checkNodeKeys(fields *jsonObject) {
	for _, field := range fields.all {
		switch {
		case !strings.HasPrefix(field.key, "$") || slices.Contains(nodeKeys, field.key):
		case field.kind() == '{' && diag.DidYouMean(field.key, nodeKeys) == "":
			field.warn("Rename it: keys that start with $ are kept for Rojo.", "%q is taken as a child's name", field.key)
		default:
			field.fail(fixByChoosing(field.key, nodeKeys), "unknown key %q", field.key)
		}
	}
}

// mount reads a node's $path. When that makes no instance, a node that has a
// class of its own gets an empty Folder to start from.
func (l *loader) mount(s scope, v jsonValue, hasClass bool) (*tree.Instance, error) {
	isOptional := v.kind() == '{'
	if isOptional {
		v = v.object().require("optional")
	}
	// Projects written on Windows may use backslashes.
	written := strings.ReplaceAll(v.string(), `\`, "/")
	if v.doc.err != nil {
		return nil, v.doc.err
	}
	target := l.resolve(path.Dir(v.doc.file), written)
	if isReserved(target) {
		v.warn("Move it to another folder.", "%s is left out, because that folder is never part of the game", target)
		return l.standIn(hasClass, absence{}), nil
	}
	kind, err := l.kind(target)
	if err != nil {
		return nil, err
	}
	if kind == missing {
		return l.missingPath(v, target, isOptional, hasClass)
	}

	if l.isPrivate(target) {
		refusal := trust.Private(target)
		return nil, v.diagnostic(refusal.Fix, `"$path" %q: %s`, written, refusal.Message)
	}
	instance, err := l.mountedEntry(s, target, kind)
	if instance != nil || err != nil {
		return instance, err
	}
	if isOptional || hasClass {
		return l.standIn(hasClass, absence{}), nil
	}
	fix := `Name a script, a folder or another kind of file that Rojo reads, or add one of "syncRules" for it.`
	if slices.Contains(initFiles, path.Base(target)) {
		fix = "Name the init file's folder instead."
	}
	return nil, v.diagnostic(fix, `"$path" %q makes no instance`, written)
}

// mountedEntry returns an instance that its node is free to change.
func (l *loader) mountedEntry(s scope, target string, kind entryKind) (*tree.Instance, error) {
	before := l.before.child(mountKey, 0)
	if l.canReuse(before, s, path.Dir(target)) && before.path == target {
		return l.inherit(l.addPart(before)), l.count(int(before.entries))
	}
	mounted := l.addPart(newPart(mountKey, target, s))
	err := l.build(mounted, before, func(l *loader) (*tree.Instance, error) {
		l.noteLink(target)
		return l.entry(s, target, kind, l.hasSibling(target))
	})
	return l.inherit(mounted), err
}

func className(v jsonValue) string {
	name := v.string()
	if name == "" {
		v.mismatch("a class name")
	} else if api.SavedClass(name) == nil {
		v.warn(fixForUnknownClass(name), unknownClass, shorten(name))
	}
	return name
}

const unknownClass = "%q is not a class that rbxls knows"

var knownClasses = sync.OnceValue(api.Classes)

func fixForUnknownClass(name string) string {
	return cmp.Or(diag.DidYouMean(name, knownClasses()), "Check its spelling.")
}

// needsParentForClass reports whether only its name and its parent's class could give a node a class.
func needsParentForClass(node jsonValue) bool {
	return node.kind() == '{' && !slices.ContainsFunc(node.object().all, func(field jsonValue) bool {
		return field.key == "$className" || field.key == "$path"
	})
}

// inferClass returns the class that a node has by its name and place alone, or "".
func inferClass(name, parentClass string) string {
	switch parentClass {
	case "DataModel":
		if class := api.SavedClass(name); class != nil && class.Service {
			return name
		}
	case "StarterPlayer":
		if name == "StarterPlayerScripts" || name == "StarterCharacterScripts" {
			return name
		}
	case "Workspace":
		if name == "Terrain" {
			return name
		}
	}
	return ""
}

func fixForUnknownNode(name, parentClass string) string {
	inferred := slices.DeleteFunc(api.Classes(), func(class string) bool { return inferClass(class, parentClass) == "" })
	return cmp.Or(diag.DidYouMean(name, inferred), `Add "$className": "Folder", or a "$path".`)
}
