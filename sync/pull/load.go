package pull

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/place"
	"github.com/rbxls/rbxls/sync/project"
)

// placeholder keeps an empty folder in git.
const placeholder = ".gitkeep"

// load reads a project as if its file and each $path that it requires were there.
// It also returns the missing files, with the text that it assumed for them.
func load(projectFile string, root *tree.Instance) (_ *project.Project, initialFiles map[string]string, _ error) {
	dir, initialFiles := project.RealDir(projectFile), map[string]string{}
	if _, err := os.Lstat(projectFile); errors.Is(err, fs.ErrNotExist) {
		initialFiles[filepath.Base(projectFile)] = newProject(filepath.Base(dir), root)
		if root.Class != "DataModel" {
			initialFiles[path.Join("src", placeholder)] = ""
		}
	}
	options := project.Options{TolerateAbsentPaths: true, Overlay: initialFiles}
	loaded, err := project.Load(projectFile, options)
	if err != nil {
		return nil, nil, err
	}
	known, naming := len(initialFiles), project.NamingIn(dir)
	for _, absent := range loaded.Absent {
		format, _ := naming.Read(absent.Path)
		isFolder := format == "ignore"
		_, err := os.Lstat(filepath.Join(dir, absent.Path))
		switch {
		case absent.Optional, err == nil, root.Class == "DataModel" && loaded.Root.Class == "DataModel" && root.Find(absent.Instance...) == nil:
		case state.At(dir).Writer("", []string{absent.Path}).CheckAhead(absent.Path, isFolder) != nil:
		case isFolder:
			initialFiles[path.Join(absent.Path, placeholder)] = ""
		case naming.Blank(format) != nil:
			initialFiles[absent.Path] = ""
		}
	}
	if len(initialFiles) > known {
		loaded, err = project.Load(projectFile, options)
	}
	return loaded, initialFiles, err
}

// containers get a folder in a new project even when they are empty.
var containers = strings.Fields("ReplicatedFirst ReplicatedStorage ServerScriptService ServerStorage StarterGui StarterPack")

// newProject gives each service that has content, and each Folder beside them, a folder in src.
func newProject(name string, root *tree.Instance) string {
	doc := newDocument()
	if root.Class != "DataModel" {
		name = root.Name
	}
	doc.top().set("name", quote(name))
	top := doc.top().object("tree")
	if root.Class != "DataModel" {
		top.set("$path", quote("src"))
		return doc.text()
	}
	top.set("$className", quote("DataModel"))
	taken := map[string]bool{}
	for _, child := range root.Children {
		key, isListed := keyOf(root, child), slices.Contains(place.Services, child.Class)
		if taken[state.FoldName(key)] || !canBeNode(key, child.Class) {
			continue // it is named in a warning
		}
		switch {
		case hasContent(root, child), slices.Contains(containers, child.Class), isListed && len(child.Children) > 0:
			top.object(key).set("$path", quote("src/"+key))
		case isListed, hasSettings(child):
			top.object(key)
		}
		taken[state.FoldName(key)] = true
	}
	return doc.text()
}

// canBeNode reports whether a child of the game gets its class from a node with this key and no "$className".
func canBeNode(key, className string) bool {
	if api.IsService(key) {
		return className == key
	}
	return className == "Folder" && isFileName(key) && !strings.HasPrefix(key, "$")
}

// usualExtension follows most of the project's scripts in spelling it .lua or .luau.
func usualExtension(root *tree.Instance) string {
	lead := 0
	root.Walk(func(path []*tree.Instance) bool {
		switch instance := path[len(path)-1]; {
		case instance.Name == "_Index": // packages have their own style
			return false
		case strings.HasSuffix(instance.Origin.File, ".lua"):
			lead++
		case strings.HasSuffix(instance.Origin.File, ".luau"):
			lead--
		}
		return true
	})
	if lead > 0 {
		return ".lua"
	}
	return ".luau"
}
