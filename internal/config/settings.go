package config

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/home"
)

// The values that a flag and its setting both accept.
var (
	Targets      = []string{"sim", "studio", "cloud"}
	SignalModes  = []string{"immediate", "deferred"}
	WarningModes = []string{"show", "fail"}
)

// Contexts are the sides on which code can run.
var Contexts = []string{"server", "client", "edit"}

// MaxJobs bounds the worlds that run at once, each of which may take a gigabyte.
const MaxJobs = 256

// ParseTimeout reads a positive duration such as "10s" or "500ms". A bare number is seconds.
func ParseTimeout(text string) (time.Duration, bool) {
	timeout, err := time.ParseDuration(text)
	if err != nil && strings.Trim(text, "0123456789.") == "" {
		timeout, err = time.ParseDuration(text + "s")
	}
	return timeout, err == nil && timeout > 0
}

// setting is one key of the file. Its store reports whether the value is acceptable.
type setting struct {
	key, wants, example string
	store               func(c *Config, value any) bool
}

var settings = []setting{
	{"project", "the path of a project file", `"test.project.json"`, func(c *Config, v any) bool { return storePath(&c.Project, v) }},
	{"runner", "the path of a script", `"tests/run.server.luau"`, func(c *Config, v any) bool { return storePath(&c.Runner, v) }},
	{"context", oneOf(Contexts), `"client"`, func(c *Config, v any) bool { return store(&c.Context, v) && slices.Contains(Contexts, c.Context) }},
	{"stubs", "the path of a module", `"tests/Stubs.luau"`, func(c *Config, v any) bool { return storePath(&c.Stubs, v) }},
	{"place", "the path of a place file", `"map.rbxl"`, func(c *Config, v any) bool { return storePath(&c.Place, v) }},
	{"on", oneOf(Targets), `"sim"`, func(c *Config, v any) bool { return store(&c.On, v) && slices.Contains(Targets, c.On) }},
	{"seed", "a whole number", "42", func(c *Config, v any) bool {
		c.Seed = new(int64)
		return store(c.Seed, v)
	}},
	{"timeout", "a positive duration in quotes", `"10s"`, func(c *Config, v any) (ok bool) {
		text, _ := v.(string)
		c.Timeout, ok = ParseTimeout(text)
		return ok
	}},
	{"signals", oneOf(SignalModes), `"deferred"`, func(c *Config, v any) bool {
		return store(&c.Signals, v) && slices.Contains(SignalModes, c.Signals)
	}},
	{"strict", "true or false", "true", func(c *Config, v any) bool { return store(&c.Strict, v) }},
	{"allow", `a list of names, each "Class.Member" or "WaitForChild:Name"`, `["Sound.Play", "WaitForChild:Boss"]`, storeAllow},
	{"warnings", oneOf(WarningModes), `"fail"`, func(c *Config, v any) bool {
		return store(&c.Warnings, v) && slices.Contains(WarningModes, c.Warnings)
	}},
	{"port", "a whole number from 1024 to 65535, and not 1194", "29170", func(c *Config, v any) bool {
		port, _ := v.(int64)
		c.Port = int(port)
		return home.UsablePort(c.Port)
	}},
	{"jobs", fmt.Sprintf("a whole number from 1 to %d", MaxJobs), "4", func(c *Config, v any) bool {
		jobs, _ := v.(int64)
		c.Jobs = int(jobs)
		return 1 <= jobs && jobs <= MaxJobs
	}},
	{"poll", "true or false", "true", func(c *Config, v any) bool { return store(&c.Poll, v) }},
	{"sync", "true or false", "false", func(c *Config, v any) bool {
		on, ok := v.(bool)
		c.NoSync = !on
		return ok
	}},
	{"twoWay", "true or false", "true", func(c *Config, v any) bool { return store(&c.TwoWay, v) }},
	{"GameId", "a whole number, 0 or more", "1234567", func(c *Config, v any) bool { return store(&c.GameID, v) && c.GameID >= 0 }},
	{"PlaceId", "a whole number, 0 or more", "7654321", func(c *Config, v any) bool { return store(&c.PlaceID, v) && c.PlaceID >= 0 }},
	{"TestGameId", "a whole number above 0", "1234567", func(c *Config, v any) bool { return store(&c.TestGameID, v) && c.TestGameID > 0 }},
	{"TestPlaceId", "a whole number above 0", "7654321", func(c *Config, v any) bool { return store(&c.TestPlaceID, v) && c.TestPlaceID > 0 }},
}

func store[T any](field *T, value any) (ok bool) {
	*field, ok = value.(T)
	return ok
}

func storeAllow(c *Config, value any) bool {
	entries, isList := value.([]any)
	for _, entry := range entries {
		name, isText := entry.(string)
		if !isText {
			return false
		}
		c.Allow = append(c.Allow, name)
	}
	return isList
}

// storePath takes either slash, so that one file serves a team on Windows and on macOS.
func storePath(field *string, value any) bool {
	text, _ := value.(string)
	*field = path.Clean(strings.ReplaceAll(text, `\`, "/"))
	return text != ""
}

func oneOf(values []string) string {
	return `"` + strings.Join(values, `" or "`) + `"`
}
