package testenv

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Jest returns the files, by path, of a DevPackages folder that holds the real
// Jest-Lua. They come from npm, and are laid out here as Wally would install them.
func Jest(t testing.TB) map[string]string {
	t.Helper()
	modules := os.DirFS(filepath.Join(Root(t), ".tools", "npm", "node_modules"))
	if _, err := fs.Stat(modules, "@jsdotlua/jest-globals"); err != nil {
		Missing(t, "Jest-Lua is not in .tools")
	}
	w := wally{t: t, modules: modules, files: map[string]string{}, folders: map[string]string{}}
	for link, name := range map[string]string{"Jest": "jest", "JestGlobals": "jest-globals"} {
		w.files["DevPackages/"+link+".lua"] = fmt.Sprintf("return require(script.Parent._Index[%q][%q])", w.install("@jsdotlua/"+name), name)
	}
	return w.files
}

type wally struct {
	t       testing.TB
	modules fs.FS
	files   map[string]string
	folders map[string]string // in _Index, by npm's name
}

// install adds a package and all that it needs, and returns its folder in _Index.
func (w wally) install(npmName string) string {
	if folder, installed := w.folders[npmName]; installed {
		return folder
	}
	var manifest struct {
		Version, Main string
		Dependencies  map[string]string
	}
	w.check(json.Unmarshal(w.read(npmName+"/package.json"), &manifest))
	name := path.Base(npmName)
	folder := "jsdotlua_" + name + "@" + manifest.Version
	w.folders[npmName] = folder

	index, sources := "DevPackages/_Index/"+folder, path.Join(npmName, path.Dir(manifest.Main))
	link := func(dependency string) {
		if _, err := fs.Stat(w.modules, dependency); err == nil && dependency != npmName {
			base := path.Base(dependency)
			w.files[index+"/"+base+".lua"] = fmt.Sprintf("return require(script.Parent.Parent[%q][%q])", w.install(dependency), base)
		}
	}
	for dependency := range manifest.Dependencies {
		link(dependency)
	}
	w.check(fs.WalkDir(w.modules, sources, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(path.Ext(file), ".lua") {
			inside := name + strings.TrimPrefix(file, sources)
			w.files[index+"/"+inside] = requiringInstances(string(w.read(file)), inside, link)
		}
		return err
	}))
	return folder
}

var (
	stringRequire = regexp.MustCompile(`require\(\s*["']([@.][^"']*)["']\s*\)`)
	moduleSuffix  = regexp.MustCompile(`(/init)?(\.luau?)?$`)
)

// requiringInstances rewrites a file's requires by string, which Jest's sandbox refuses.
func requiringInstances(source, file string, link func(dependency string)) string {
	toIndex := "script" + strings.Repeat(".Parent", 1+strings.Count(moduleSuffix.ReplaceAllString(file, ""), "/"))
	return stringRequire.ReplaceAllStringFunc(source, func(call string) string {
		required := stringRequire.FindStringSubmatch(call)[1]
		target := moduleSuffix.ReplaceAllString(path.Join(path.Dir(file), required), "")
		if dependency, isPackage := strings.CutPrefix(required, "@pkg/"); isPackage {
			link(dependency)
			target = path.Base(dependency)
		}
		// Line breaks stay, so that lines keep their numbers.
		return fmt.Sprintf(`require(%s["%s"]%s)`, toIndex, strings.ReplaceAll(target, "/", `"]["`), strings.Repeat("\n", strings.Count(call, "\n")))
	})
}

func (w wally) read(file string) []byte {
	data, err := fs.ReadFile(w.modules, file)
	w.check(err)
	return data
}

func (w wally) check(err error) {
	if err != nil {
		w.t.Fatal("laying out Jest-Lua: ", err)
	}
}

// Jest313 is Jest for version 3.13, which npm has as roblox-ts users install it: every package in one folder.
func Jest313(t testing.TB) map[string]string {
	t.Helper()
	modules := os.DirFS(filepath.Join(Root(t), ".tools", "roblox-ts", "node_modules", "@rbxts-js"))
	if _, err := fs.Stat(modules, "jest-globals"); err != nil {
		Missing(t, "Jest 3.13 is not in .tools")
	}
	w := wally{t: t, modules: modules, files: map[string]string{}}
	w.check(fs.WalkDir(modules, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (strings.HasPrefix(path.Ext(file), ".lua") || strings.HasSuffix(file, ".project.json")) {
			w.files["DevPackages/"+file] = string(w.read(file))
		}
		return err
	}))
	return w.files
}
