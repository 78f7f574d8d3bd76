// Package packages knows where Roblox's package managers put code that is not the user's own.
package packages

import (
	"path"
	"strings"
)

// InFolder reports whether a file, written with "/", is in a package manager's folder or in a copy of TestEZ.
func InFolder(file string) bool {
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
