package testenv

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with the same cases on every run. Pass -rapid.seed to try others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := seedRapid(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property) //nolint:forbidigo // seeded above
}

// rapid takes its seed only from a flag, where 0 means a random one.
var seedRapid = sync.OnceValue(func() error {
	seed := flag.Lookup("rapid.seed").Value
	if seed.String() != "0" {
		return nil
	}
	return seed.Set("1")
})
