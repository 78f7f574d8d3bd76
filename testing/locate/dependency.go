package locate

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/roblox/packages"
)

// IsDependency reports whether a project file belongs to a package and not to
// the user: it lies in a package manager's folder, in a copy of TestEZ, or in
// one of the given folders.
func IsDependency(file string, folders []string) bool {
	return packages.InFolder(file) ||
		slices.ContainsFunc(folders, func(folder string) bool { return paths.HasPrefix(file, strings.TrimSuffix(folder, "/")) })
}
