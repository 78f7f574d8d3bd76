package project

import (
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Naming says what a file would be read as, at one point of a project's tree.
// It is for those who write files, and reads none itself.
type Naming struct {
	files *files
	rules rules
}

// NamingIn returns the naming outside any project file. Paths start from dir.
func NamingIn(dir string) Naming { return Naming{files: &files{root: dir}} }

// Within returns the naming inside the project file that has this text.
func (n Naming) Within(file, text string) (Naming, error) {
	l := loader{loadState: &loadState{files: *n.files}, part: &part{}}
	root, err := l.parseJSON(file, text)
	if err != nil {
		return n, err
	}
	m, err := l.parseManifest(root, "")
	return Naming{n.files, m.rules.inside(n.rules)}, err
}

// Ignores reports whether a folder's entry is left out of the tree.
func (n Naming) Ignores(entry string) bool {
	return isReserved(entry) || n.rules.ignores(n.files, entry)
}

// Read returns a file's format and its instance's name. An init file has no name of its own.
func (n Naming) Read(file string) (format, name string) {
	if base := path.Base(file); slices.Contains(initFiles, base) {
		format, _ = builtInFormat(base)
		return format, ""
	}
	source := n.rules.classify(n.files, file)
	return source.format, source.name
}

// Blank returns the instance that an empty script, text or CSV file makes, and nil for other formats.
func (n Naming) Blank(format string) *tree.Instance {
	instance := &tree.Instance{Origin: tree.Origin{Format: format}}
	switch {
	case format == "text":
		instance.Class = "StringValue"
	case format == "csv":
		instance.Class = "LocalizationTable"
	case strings.HasSuffix(format, "Script"):
		script(instance, "", n.rules.runContexts)
	default:
		return nil
	}
	return instance
}

// DescribesFolder reports whether an entry of this name describes the folder that it is in.
func DescribesFolder(name string) bool {
	stem, isMeta := MetaStem(name)
	return isMeta && stem == "init" || slices.Contains(initFiles, name) || isDefaultProject(name)
}

// MetaStem returns the name of what a meta file describes.
func MetaStem(name string) (stem string, isMeta bool) {
	for _, suffix := range metaSuffixes {
		stem, isMeta = strings.CutSuffix(name, suffix)
		if isMeta {
			break
		}
	}
	return stem, isMeta
}

// PathFilter returns a test for the paths that "ignorePaths" keeps from being written.
func (r SyncbackRules) PathFilter() func(name string) bool {
	var filter rules
	for _, written := range r.IgnorePaths {
		pattern, negated := strings.CutPrefix(written, "!")
		patterns := []string{pattern}
		if dir, isTree := strings.CutSuffix(pattern, "/**"); isTree && r.CreateIgnoreDirPaths {
			patterns = append(patterns, dir)
		}
		for _, pattern := range patterns {
			compiled, _ := compileGlob(pattern) // checked with the project file
			filter.ignore = append(filter.ignore, ignoreRule{glob{".", compiled}, negated})
		}
	}
	return func(name string) bool { return filter.ignores(nil, name) }
}
