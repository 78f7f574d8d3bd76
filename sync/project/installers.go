package project

// This file finds the command that makes a folder which a fresh clone lacks.

import (
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
)

const fixBySubmodules = "Run `git submodule update --init`."

// installers lists the tools that create folders beside their own manifests.
var installers = []struct {
	manifest, tool string
	folders        []string
}{
	{"wally.toml", "wally", []string{"Packages", "ServerPackages", "DevPackages"}},
	{"pesde.toml", "pesde", []string{"roblox_packages", "roblox_server_packages", "luau_packages"}},
	{"pesde.yaml", "pesde", []string{"packages"}},
}

// A nodeManager is npm or one of its relatives. Its runner starts a program from a package.
type nodeManager struct {
	name, runner string
	lockFiles    []string
}

var nodeManagers = []nodeManager{
	{"npm", "npx", []string{"package-lock.json"}},
	{"pnpm", "pnpm exec", []string{"pnpm-lock.yaml"}},
	{"yarn", "yarn", []string{"yarn.lock"}},
	{"bun", "bunx", []string{"bun.lock", "bun.lockb"}},
}

// toolchains lists the files that say which tools a project uses, with the program that installs them.
var toolchains = []struct{ file, program string }{
	{"rokit.toml", "rokit"}, {"aftman.toml", "aftman"}, {"foreman.toml", "foreman"}, {"mise.toml", "mise"}, {".mise.toml", "mise"},
}

// howToInstall returns nothing for a path that no known tool makes.
func (l *loader) howToInstall(target string) string {
	if l.inSubmodule(target) {
		return fixBySubmodules
	}
	for name := target; name != path.Dir(name); name = path.Dir(name) {
		if fix := l.howToMake(path.Dir(name), path.Base(name)); fix != "" {
			return fix
		}
	}
	return ""
}

func (l *loader) howToMake(dir, folder string) string {
	for _, installer := range installers {
		if slices.Contains(installer.folders, folder) && l.isFile(path.Join(dir, installer.manifest)) {
			return l.runIn(dir, installer.tool+" install") + l.howToGet(dir, installer.tool)
		}
	}
	switch {
	case folder == "node_modules" && l.isFile(path.Join(dir, "package.json")):
		return l.runIn(dir, l.nodeManager(dir).name+" install")
	case (folder == "out" || folder == "include") && l.isFile(path.Join(dir, "tsconfig.json")):
		manager := l.nodeManager(dir)
		if l.exists(path.Join(dir, "node_modules")) {
			return l.runIn(dir, manager.runner+" rbxtsc")
		}
		return l.runIn(dir, manager.name+" install", manager.runner+" rbxtsc")
	}
	return ""
}

func (l *loader) runIn(dir string, commands ...string) string {
	where := " in " + dir
	if dir == "." {
		where = ""
	} else if path.Base(dir) == ".." {
		where = " in " + l.onDisk(dir) // ".." would run into the full stop
	}
	return "Run `" + strings.Join(commands, "` and then `") + "`" + where + "."
}

var declaredManager = regexp.MustCompile(`"packageManager"\s*:\s*"(\w+)@`)

// nodeManager goes by the nearest package.json that names one, or the nearest lock file.
func (l *loader) nodeManager(dir string) nodeManager {
	for dir := range l.upToRepository(dir) {
		declared := declaredManager.FindStringSubmatch(l.textIfAny(path.Join(dir, "package.json")))
		for _, manager := range nodeManagers {
			hasLock := slices.ContainsFunc(manager.lockFiles, func(file string) bool { return l.isFile(path.Join(dir, file)) })
			if declared != nil && declared[1] == manager.name || declared == nil && hasLock {
				return manager
			}
		}
	}
	return nodeManagers[0]
}

// howToGet returns a sentence, after a space, if a toolchain file lists a tool.
func (l *loader) howToGet(dir, tool string) string {
	entry := regexp.MustCompile(`(?mi)^[ \t]*"?([\w:-]+/)?` + tool + `"?[ \t]*=`)
	for dir := range l.upToRepository(dir) {
		for _, toolchain := range toolchains {
			if file := path.Join(dir, toolchain.file); entry.MatchString(l.textIfAny(file)) {
				return fmt.Sprintf(" If you do not have %s, `%s install` gets it from %s.", tool, toolchain.program, file)
			}
		}
	}
	return ""
}

// inSubmodule reports whether a .gitmodules file above a path lists it, or a
// folder that holds it, and that submodule is not checked out.
func (l *loader) inSubmodule(target string) bool {
	for dir := range l.upToRepository(path.Dir(target)) {
		for line := range strings.Lines(l.textIfAny(path.Join(dir, ".gitmodules"))) {
			key, name, _ := strings.Cut(line, "=")
			if strings.TrimSpace(key) != "path" {
				continue
			}
			submodule := l.resolve(dir, strings.Trim(name, " \t\n\""))
			if strings.HasPrefix(target+"/", submodule+"/") {
				if entries, _ := l.list(submodule); len(entries) == 0 {
					return true
				}
			}
		}
	}
	return false
}

// upToRepository yields a folder and those above it, as far as the top of its repository or disk.
func (l *loader) upToRepository(start string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := start; yield(dir); dir = path.Join(dir, "..") {
			if l.onDisk(dir) == l.onDisk(path.Join(dir, "..")) || l.exists(path.Join(dir, ".git")) {
				return
			}
		}
	}
}

func (l *loader) textIfAny(file string) (text string) {
	if l.isFile(file) {
		text, _ = l.text(file) // a file that cannot be read gives no advice
	}
	return text
}
