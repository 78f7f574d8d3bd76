// Package allow reads the `allow` setting: what a user accepts on purpose, though
// it would otherwise fail a run. An entry is "Class.Member", "WaitForChild:Name" or "NotRun:path".
package allow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
)

const (
	waitPrefix   = "WaitForChild:"
	notRunPrefix = "NotRun:"
)

// otherNames are what the simulator can lack besides the members of Roblox's classes.
var otherNames = []string{
	"require", "version", "printidentity", "PluginManager", "DebuggerManager",
	"task.synchronize", "task.desynchronize", "debug.getmemorycategory", "debug.dumpcodesize",
	"RBXScriptSignal.ConnectParallel", "Content.fromObject", "SecurityCapabilities.fromCurrent",
	"DateTime.FormatLocalTime", "DateTime.FormatUniversalTime", "User.fromId", "User.fromString",
	"PhysicalProperties.new", "PhysicalProperties.AcousticAbsorption",
}

// playerModules are Roblox's own Luau modules, whose members no table lists.
var playerModules = []string{"PlayerModule", "ControlModule"}

// List is the entries of the setting.
type List []string

// Wait returns the entry that allows a WaitForChild for a name.
func Wait(child string) string { return waitPrefix + child }

// Has reports whether the list allows what an entry names. A member may be
// named by the class that declares it or by any subclass, in any of its spellings.
func (l List) Has(entry string) bool {
	if slices.Contains(l, entry) {
		return true
	}
	used := memberOf(entry)
	return used != nil && slices.ContainsFunc(l, func(other string) bool {
		listed := memberOf(other)
		return listed != nil && currentName(listed) == currentName(used) && api.Class(used.Class).IsA(listed.Class)
	})
}

// HasNotRun reports whether the list accepts that a test file does not run. An entry names the file or a folder above it.
func (l List) HasNotRun(file string) bool {
	return slices.ContainsFunc(l, func(entry string) bool {
		listed, isNotRun := strings.CutPrefix(entry, notRunPrefix)
		return isNotRun && strings.HasPrefix(file+"/", path.Clean(strings.ReplaceAll(listed, `\`, "/"))+"/")
	})
}

func currentName(m *api.Member) string { return cmp.Or(m.AliasOf, m.Name) }

// memberOf returns the member that "Class.Member" names, or nil.
func memberOf(entry string) *api.Member {
	className, name, _ := strings.Cut(entry, ".")
	if class := api.Class(className); class != nil {
		return class.Member(name)
	}
	return nil
}

// IsValid reports whether an entry names something that can be allowed.
func IsValid(entry string) bool {
	for _, prefix := range []string{waitPrefix, notRunPrefix} {
		if rest, found := strings.CutPrefix(entry, prefix); found {
			return rest != ""
		}
	}
	owner, name, _ := strings.Cut(entry, ".")
	return memberOf(entry) != nil || isInertClass(entry) || slices.Contains(otherNames, entry) ||
		name != "" && slices.Contains(playerModules, owner)
}

// isInertClass reports whether a class is inert as a whole, so that its name alone is an entry.
func isInertClass(name string) bool {
	class := api.Class(name)
	return class != nil && (class.IsA("Constraint") || class.IsA("BodyMover"))
}

// Candidates returns the valid entries among which to look for what an invalid one meant.
func Candidates(entry string) []string {
	candidates := slices.Clone(otherNames)
	if at := strings.IndexAny(entry, ".:"); at >= 0 && at+1 < len(entry) {
		candidates = append(candidates, Wait(entry[at+1:]))
	}
	for _, name := range api.Classes() {
		if isInertClass(name) {
			candidates = append(candidates, name)
		}
		for _, member := range api.Class(name).Members() {
			candidates = append(candidates, name+"."+member.Name)
		}
	}
	return candidates
}
