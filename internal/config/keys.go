package config

// IsKey reports whether rbxls.toml has a setting of this name.
func IsKey(name string) bool {
	for _, s := range settings {
		if s.key == name {
			return true
		}
	}
	return false
}
