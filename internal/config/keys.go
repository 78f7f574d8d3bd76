package config

import "slices"

// IsKey reports whether rbxls.toml has a setting of this name.
func IsKey(name string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool { return s.key == name })
}
