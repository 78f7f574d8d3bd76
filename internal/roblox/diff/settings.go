package diff

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// The marks that start the key of an attribute and of a tag. A property's key is its name.
const (
	AttributeMark = "@"
	TagMark       = "#"
)

// Settings holds an instance's properties, attributes and tags by key. A tag's
// value is true. A script's source is no setting.
type Settings map[string]any

// SettingsOf returns the settings of an instance, or nil when it has none.
func SettingsOf(instance *tree.Instance) Settings {
	var settings map[string]any
	for name, v := range instance.Properties {
		if name != "Source" || !instance.IsScript() {
			lazymap.Set(&settings, name, v)
		}
	}
	for name, v := range instance.Attributes {
		lazymap.Set(&settings, AttributeMark+name, v)
	}
	for _, tag := range instance.Tags {
		lazymap.Set(&settings, TagMark+tag, true)
	}
	return settings
}

// Keys returns the keys, sorted.
func (s Settings) Keys() []string { return slices.Sorted(maps.Keys(s)) }

// Changed returns the keys, sorted, that only one of s and next has or whose values differ.
func (s Settings) Changed(next Settings) []string {
	return ChangedKeys(s, next, func(_ string, a, b any) bool {
		// The printed form settles NaN, which is not equal to itself.
		return value.Equal(a, b) || fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b)
	})
}

// ChangedKeys returns the keys, sorted, whose values are not the same. A missing value is nil.
func ChangedKeys(before, after map[string]any, same func(key string, a, b any) bool) []string {
	var keys []string
	for key, v := range after {
		if !same(key, before[key], v) {
			keys = append(keys, key)
		}
	}
	for key, v := range before {
		if _, stays := after[key]; !stays && !same(key, v, nil) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Digest is equal for equal settings, and empty for none.
func (s Settings) Digest() string {
	if len(s) == 0 {
		return ""
	}
	var text []byte
	for _, key := range s.Keys() {
		text = fmt.Appendf(text, "%q=%v\n", key, s[key])
	}
	return Digest(string(text))
}

// Digest returns a short stand-in for a text. It is empty for an empty one.
func Digest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}
