// Package robloxts keeps the Luau of a roblox-ts project up to date, and knows which TypeScript each line of it came from.
//
// The compiler is the project's own, and runs in Node: see the driver folder. What it read and
// wrote is recorded by content, so that a run with no edit before it starts no compiler.
package robloxts

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/sync/project"
)

// Project is what can be known of a roblox-ts project without running its code.
// Its files are named from Dir, with "/".
type Project struct {
	// Dir is the folder of the Rojo project file.
	Dir string
	// realDir is Dir as Node knows it, free of links.
	realDir  string
	rojoFile string
	command  command
	config
}

// Find returns nil unless a Rojo project holds the output of roblox-ts.
// A package of Luau may have a tsconfig.json too, only for its types.
func Find(rojoFile string) *Project {
	p := &Project{Dir: filepath.Dir(rojoFile), rojoFile: filepath.Base(rojoFile)}
	p.command = p.findCommand()
	if !p.readConfig(p.command.configFile) || !p.holdsOutput(p.rojoFile, map[string]bool{}) {
		return nil
	}
	for file := range p.sourceFiles() {
		if p.Compiles(file) {
			p.realDir = paths.Real(p.Dir)
			return p
		}
	}
	return nil
}

func (p *Project) abs(file string) string { return paths.From(p.Dir, file) }

func (p *Project) exists(file string) bool {
	info, err := os.Stat(p.abs(file))
	return err == nil && info.Mode().IsRegular()
}

// rel names a file that the compiler has named.
func (p *Project) rel(file string) string {
	return relative(p.realDir, filepath.FromSlash(file))
}

func relative(dir, file string) string {
	if inside, err := filepath.Rel(dir, file); err == nil {
		file = inside
	}
	return filepath.ToSlash(file)
}

// beside returns the file that another one names.
func beside(from, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(path.Dir(from), name)
}

func inFolder(file, folder string) bool {
	return paths.HasPrefix(file, folder) || folder == "." && filepath.IsLocal(file)
}

var rojoPath = regexp.MustCompile(`"(?:\$path|optional)"\s*:\s*("(?:[^"\\]|\\.)*")`)

// holdsOutput reads only the project's text, since its tree cannot be built before the first compile.
func (p *Project) holdsOutput(rojoFile string, seen map[string]bool) bool {
	seen[rojoFile] = true
	text, _ := textfile.Read(p.abs(rojoFile)) // loading the project says what is wrong with it
	return slices.ContainsFunc(rojoPath.FindAllStringSubmatch(text, -1), func(match []string) bool {
		var name string
		_ = json.Unmarshal([]byte(match[1]), &name)
		file := beside(rojoFile, name)
		return inFolder(file, p.outDir) || project.IsProjectFile(path.Base(file)) && !seen[file] && p.holdsOutput(file, seen)
	})
}

// IsSource reports whether a file, by its name, is TypeScript that can become Luau.
func IsSource(file string) bool { return isTypeScript(file) && !strings.HasSuffix(file, ".d.ts") }

func isTypeScript(file string) bool { return path.Ext(file) == ".ts" || path.Ext(file) == ".tsx" }

// Compiles reports whether tsconfig.json selects a file to become Luau.
func (p *Project) Compiles(file string) bool { return IsSource(file) && p.Reads(file) }

// Reads reports whether the compiler takes a file from its source folders, to compile or to copy.
func (p *Project) Reads(file string) bool {
	if !p.inRoots(file) || inFolder(file, p.outDir) {
		return false
	}
	return !isTypeScript(file) || slices.Contains(p.files, file) || matches(p.include, file) && !matches(p.exclude, file)
}

func (p *Project) inRoots(file string) bool {
	return slices.ContainsFunc(p.roots, func(root string) bool { return inFolder(file, root) })
}

func matches(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return inFolder(file, pattern) || doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

// Sources returns the files that become scripts, by being compiled or copied.
func (p *Project) Sources() []string {
	return slices.DeleteFunc(slices.Collect(p.sourceFiles()), func(file string) bool { return !p.Compiles(file) && !isLuau(file) })
}

func isLuau(file string) bool { return path.Ext(file) == ".luau" || path.Ext(file) == ".lua" }

// RuntimeFolder returns where the compiler puts its runtime library.
func (p *Project) RuntimeFolder() string {
	return beside("", cmp.Or(p.command.text("includePath"), p.options.IncludePath, beside(p.command.configFile, "include")))
}

// IsOutput reports whether the compiler writes a file.
func (p *Project) IsOutput(file string) bool { return inFolder(file, p.outDir) }

// IsSameAs reports whether two Rojo projects hold the same output.
func (p *Project) IsSameAs(other *Project) bool { return p.abs(p.outDir) == other.abs(other.outDir) }

// OutputPath returns where a folder of sources, or a file that is only copied, is in the output. Any other path stays.
func (p *Project) OutputPath(file string) string {
	if !p.inRoots(file) || inFolder(file, p.outDir) {
		return file
	}
	root := p.roots[0]
	for _, other := range p.roots {
		for !inFolder(other, root) && root != path.Dir(root) {
			root = path.Dir(root)
		}
	}
	return path.Join(p.outDir, relative(root, file))
}

// existingOutput returns "" for a source that has not been compiled.
func (p *Project) existingOutput(source string) string {
	folder, name := path.Split(strings.TrimSuffix(p.OutputPath(source), path.Ext(source)))
	if first, _, _ := strings.Cut(name, "."); first == "index" {
		name = "init" + name[len(first):]
	}
	for _, ending := range []string{".luau", ".lua"} {
		if p.exists(folder + name + ending) {
			return folder + name + ending
		}
	}
	return ""
}

// Watched returns the files and folders in which a change can make the output stale.
func (p *Project) Watched() []string { return slices.Concat(p.roots, p.settingsFiles()) }

// settingsFiles are those, outside the source folders, that the output depends on. Most do not exist.
func (p *Project) settingsFiles() []string {
	files := slices.Concat(p.configFiles, []string{p.command.rojoFile(p)})
	for _, name := range []string{"package.json", "flamework.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb"} {
		files = append(files, beside(p.command.configFile, name))
	}
	if home := p.compilerHome(); home != "" {
		files = append(files, home+"/package.json", beside(home, ".package-lock.json"))
	}
	return files
}

// compilerHome returns the folder of the installed compiler, or "".
func (p *Project) compilerHome() string {
	return strings.TrimSuffix(p.inPackages(p.command.configFile, "roblox-ts/package.json"), "/package.json")
}

// inPackages looks for a file in each node_modules above another file, as Node does. It returns "" if there is none.
func (p *Project) inPackages(from, name string) string {
	for dir := filepath.Dir(p.abs(from)); ; dir = filepath.Dir(dir) {
		file := filepath.Join(dir, "node_modules", name)
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return relative(p.Dir, file)
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
