package robloxts

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/rbxls/rbxls/internal/textfile"
)

// config is what rbxls needs of tsconfig.json.
type config struct {
	// configFiles are tsconfig.json and those that it extends.
	configFiles             []string
	roots                   []string
	outDir                  string
	files, include, exclude []string
	typeRoots               []string
	incremental             bool
	buildInfo               string
	plugins                 json.RawMessage
	// isBroken is set when one of configFiles cannot be read.
	isBroken bool
	options  struct{ Type, Rojo, IncludePath string }
}

// readJSON allows comments and trailing commas.
func (p *Project) readJSON(file string, into any) error {
	text, err := textfile.Read(p.abs(file))
	if err != nil {
		return err
	}
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}

// readConfig reports whether a file is one that roblox-ts accepts.
func (p *Project) readConfig(file string) bool {
	p.extend(file)
	if p.include == nil && p.files == nil {
		p.include = []string{path.Dir(file)}
	}
	if p.isBroken {
		p.assumeUsualFolders()
		return p.compilerHome() != "" || p.dependsOnCompiler()
	}
	return len(p.roots) > 0 && p.outDir != "" && slices.ContainsFunc(p.typeRoots, func(root string) bool { return path.Base(root) == "@rbxts" })
}

// extend applies a file's settings, after those of the files that it extends.
func (p *Project) extend(file string) {
	var read struct {
		Extends                 any
		Files, Include, Exclude []string
		Rbxts                   json.RawMessage
		CompilerOptions         struct {
			RootDir, OutDir, TsBuildInfoFile string
			RootDirs, TypeRoots              []string
			Incremental                      *bool
			Plugins                          json.RawMessage
		}
	}
	if slices.Contains(p.configFiles, file) {
		return
	}
	p.configFiles = append(p.configFiles, file)
	if err := p.readJSON(file, &read); err != nil {
		p.isBroken = p.isBroken || !errors.Is(err, fs.ErrNotExist) || len(p.configFiles) > 1
		return
	}
	bases, isList := read.Extends.([]any)
	if !isList {
		bases = []any{read.Extends}
	}
	for _, base := range bases {
		if name, isText := base.(string); isText {
			p.extend(p.baseFile(file, name))
		}
	}

	setPaths := func(setting *[]string, names []string) {
		if names == nil {
			return
		}
		*setting = []string{}
		for _, name := range names {
			*setting = append(*setting, beside(file, name))
		}
	}
	options := read.CompilerOptions
	setPaths(&p.files, read.Files)
	setPaths(&p.include, read.Include)
	setPaths(&p.exclude, read.Exclude)
	setPaths(&p.typeRoots, options.TypeRoots)
	setPaths(&p.roots, options.RootDirs)
	if options.RootDir != "" {
		p.roots = []string{beside(file, options.RootDir)}
	}
	if options.OutDir != "" {
		p.outDir = beside(file, options.OutDir)
	}
	if options.TsBuildInfoFile != "" {
		p.buildInfo = beside(file, options.TsBuildInfoFile)
	}
	if options.Plugins != nil {
		p.plugins = options.Plugins
	}
	p.incremental = *cmp.Or(options.Incremental, &p.incremental)
	if file == p.command.configFile {
		_ = json.Unmarshal(read.Rbxts, &p.options) // most have none
	}
}

func (p *Project) baseFile(from, name string) string {
	withEnding := strings.TrimSuffix(name, ".json") + ".json"
	if strings.HasPrefix(name, ".") {
		return beside(from, withEnding)
	}
	return cmp.Or(p.inPackages(from, withEnding), p.inPackages(from, name+"/tsconfig.json"), beside(from, "node_modules/"+withEnding))
}

func (p *Project) hasTransformers() bool { return strings.Contains(string(p.plugins), `"transform"`) }

// assumeUsualFolders keeps a broken tsconfig.json from passing for a project of plain Luau, whose output would be run as it is.
func (p *Project) assumeUsualFolders() {
	p.outDir = cmp.Or(p.outDir, beside(p.command.configFile, "out"))
	if len(p.roots) == 0 {
		p.roots = []string{beside(p.command.configFile, "src")}
	}
}

func (p *Project) dependsOnCompiler() bool {
	text, _ := textfile.Read(p.abs(beside(p.command.configFile, "package.json")))
	return strings.Contains(text, `"roblox-ts"`)
}
