package workspace

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/baseline"
	"github.com/rbxls/rbxls/testing/profiler"
)

// OutputKind is a sort of file that a flag tells rbxls to write.
type OutputKind struct {
	flag, example string
	// start matches the first bytes of an earlier output. It is empty when those could also be a user's file.
	start string
	// usualName matches, in lower case, the names that such files have.
	usualName string
	isFolder  bool
	// replacesPlace lets it be the project's saved place.
	replacesPlace bool
}

// The kinds of output.
var (
	CoverageOutput  = OutputKind{flag: "--coverage", example: "lcov.info", start: `^(TN:.*\s+)?SF:`, usualName: `\.(info|lcov)$`}
	ProfileOutput   = OutputKind{flag: "--profile", example: "luau.pprof", usualName: `\.(pprof|prof|pb|pb\.gz)$`}
	JUnitOutput     = OutputKind{flag: "--junit", example: "junit.xml", start: `^(<\?xml[^>]*>\s*)?<testsuite`, usualName: `\.xml$`}
	SourcemapOutput = OutputKind{flag: "--output", example: "sourcemap.json", start: `^\{\s*"name":\s*".*",\s*"className":\s*"\w+",\s*"filePaths":`, usualName: `sourcemap.*\.json$`}
	BuildOutput     = OutputKind{flag: "--output", example: "build.rbxl", usualName: `\.rbx[lm]x?$`}
	SnapshotOutput  = OutputKind{flag: "--output", example: "map.rbxl", usualName: `\.rbxlx?$`, replacesPlace: true}
	ArtifactsOutput = OutputKind{flag: "--artifacts", example: "results", isFolder: true}
)

var sourceSuffixes = []string{
	".luau", ".lua", ".ts", ".tsx", ".toml",
	".project.json", ".project.jsonc", ".meta.json", ".meta.jsonc", ".model.json", ".model.jsonc",
}

// Output is a file or folder that the user has told a command to write.
type Output struct {
	Kind OutputKind
	Path string // as it was typed
	// Others holds the command's other files, as they were typed, each with words for it.
	Others map[string]string
	// Project is the project, when the caller has loaded it already.
	Project *project.Project
	Ask     Ask
}

// CheckOutput is the one rule for outputs: it says why writing one could lose the
// user's work, or returns nil. w is nil when no project was found.
func CheckOutput(w *Workspace, o Output) error {
	if strings.HasPrefix(o.Path, "-") {
		return o.refuse("needs a name, and was given the flag " + o.Path)
	}
	path, err := filepath.Abs(o.Path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	isThere := err == nil
	if isThere && !info.IsDir() && !info.Mode().IsRegular() {
		return nil // a device or a pipe has nothing to lose
	}
	real := paths.Real(path)
	switch {
	case isSourceName(path), isSourceName(real):
		return o.refuse("would write to " + o.Path + ", which is the name of a source file")
	case home.FindPrivate().Contains(real):
		return trust.Private(o.Path)
	}
	for other, what := range o.Others {
		if isFile(other, path) {
			return o.refuse("would replace " + what)
		}
	}

	if isThere && !info.IsDir() && !o.Kind.wrote(real) {
		if w != nil && w.isInput(path, o) {
			return o.refuse("would replace " + o.Path + ", which the project reads")
		}
		if info.Size() > 0 && !o.Kind.isFolder && !regexp.MustCompile(o.Kind.usualName).MatchString(strings.ToLower(filepath.Base(real))) {
			return o.refuse("would replace " + o.Path + ", which is not an earlier output")
		}
	}
	// A name inside the repository may be a link that came with it.
	if w != nil && paths.Within(w.Trust().Root, w.withRealBase(path)) {
		return w.mayWrite(path, o.Ask)
	}
	return nil
}

func (o Output) refuse(reason string) error {
	return &diag.Diagnostic{
		Message: o.Kind.flag + " " + reason,
		Fix:     fmt.Sprintf("Nothing was written. Put the output's own name right after the flag, as in `%s %s`.", o.Kind.flag, o.Kind.example),
	}
}

// withRealBase follows the links that lead to the current folder, and none after it.
func (w *Workspace) withRealBase(path string) string {
	relative, err := filepath.Rel(w.base, path)
	if err != nil {
		return path
	}
	return filepath.Join(paths.Real(w.base), relative)
}

func isSourceName(path string) bool {
	name := strings.TrimRight(strings.ToLower(path), ". ") // as Windows reads it
	return slices.ContainsFunc(sourceSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func isFile(name, path string) bool {
	absolute, err := filepath.Abs(name)
	return name != "" && err == nil && paths.Same(absolute, path)
}

// wrote reports whether a file is an earlier output of the kind.
func (k OutputKind) wrote(path string) bool {
	const enough = 4096
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, enough))
	if k == ProfileOutput {
		return profiler.Wrote(io.MultiReader(bytes.NewReader(start), file))
	}
	return k.start != "" && regexp.MustCompile(k.start).MatchString(textfile.Decode(start))
}

// isInput reports whether the project reads a file that exists.
func (w *Workspace) isInput(path string, o Output) bool {
	files := []string{w.projectFile}
	defaults, err := config.Load(w.dir)
	if err != nil {
		// What a broken file names is not known, so any name in it counts.
		text, _ := textfile.Read(w.Abs(config.FileName))
		if !o.Kind.replacesPlace && strings.Contains(strings.ToLower(text), strings.ToLower(filepath.Base(path))) {
			return true
		}
	}
	files = append(files, defaults.Runner, defaults.Stubs)
	if !o.Kind.replacesPlace {
		files = append(files, placeOf(defaults))
		for _, place := range defaults.Places {
			files = append(files, place.Place)
		}
	}
	if slices.ContainsFunc(files, func(file string) bool { return file != "" && paths.Same(w.Abs(file), path) }) {
		return true
	}
	if paths.Within(paths.Real(w.Abs(baseline.Folder)), paths.Real(path)) {
		return true
	}

	for _, file := range w.otherProjects() {
		if other, err := project.Load(file, project.Options{TolerateAbsentPaths: true, OmitSources: true}); err == nil && isMadeFrom(other, path) {
			return true
		}
	}
	loaded := o.Project
	if loaded == nil {
		loaded, _ = project.Load(w.projectFile, project.Options{TolerateAbsentPaths: true, OmitSources: true})
	}
	return loaded != nil && isMadeFrom(loaded, path)
}

// isMadeFrom looks on the disk only for the files that have the same name, or are links.
func isMadeFrom(loaded *project.Project, path string) bool {
	name := filepath.Base(paths.Real(path))
	matches := func(file string) bool {
		_, isLinked := loaded.Links[file]
		return file != "" && (isLinked || strings.EqualFold(filepath.Base(file), name)) && paths.Same(loaded.RealPath(file), path)
	}
	found := matches(loaded.Root.Origin.File)
	loaded.Root.Walk(func(instances []*tree.Instance) bool {
		found = found || matches(instances[len(instances)-1].Origin.File)
		return !found
	})
	return found
}
