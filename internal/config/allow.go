package config

import (
	"cmp"
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/allow"
)

// checkAllow says what is wrong with the first entry that names nothing, since a typo would allow nothing.
func (c *Config) checkAllow() (message, fix string) {
	const forms = `Write each entry as "Class.Member" or "WaitForChild:Name", such as "Sound.Play".`
	for _, entry := range c.Allow {
		if !allow.IsValid(entry) {
			return fmt.Sprintf("allow lists %q, which is not the name of a Roblox member", entry), cmp.Or(diag.DidYouMean(entry, allow.Candidates(entry)), forms)
		}
	}
	return "", ""
}
