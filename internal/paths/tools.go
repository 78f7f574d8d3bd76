package paths

import "strings"

// Files and folders that tools make, and that are not the user's own work.

// IsMacMetadata reports whether a name is that of the "._" file which macOS
// puts beside each file in a zip, on a USB drive or on a network share.
func IsMacMetadata(name string) bool { return strings.HasPrefix(name, "._") }
