package paths

import (
	"path"
	"strings"
)

// Files and folders that tools make, and that are not the user's own work.

// IsMacMetadata reports whether a name is that of the "._" file which macOS
// puts beside each file in a zip, on a USB drive or on a network share.
func IsMacMetadata(name string) bool { return strings.HasPrefix(name, "._") }

// InPackageFolder reports whether a file, written with "/", is in a package manager's folder or in a copy of TestEZ.
func InPackageFolder(file string) bool {
	folders, _ := path.Split(file)
	for folder := range strings.SplitSeq(folders, "/") {
		// Case matters: a lower-case "packages" holds a monorepo's own code.
		switch folder {
		case "Packages", "DevPackages", "ServerPackages", "_Index", "node_modules",
			"roblox_packages", "roblox_server_packages", "luau_packages", ".pesde", "TestEZ", "testez":
			return true
		}
	}
	return false
}
