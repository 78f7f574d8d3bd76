package home

import (
	"errors"
	"io/fs"
)

var playtestsFile = file{"playtests.json", 1, "The user can write it anew with `rbxls playtests on` or `rbxls playtests off`."}

type playtests struct {
	Format  int   `json:"format"`
	Allowed *bool `json:"allowed"`
}

// PlaytestsAllowed reports whether the user lets agents start playtests, which
// is the default. A setting that cannot be read allows nothing.
func PlaytestsAllowed(dir string) (bool, error) {
	var stored playtests
	switch err := playtestsFile.read(dir, &stored); {
	case errors.Is(err, fs.ErrNotExist):
		return true, nil
	case err != nil:
		return false, err
	case stored.Allowed == nil:
		return false, playtestsFile.problem(dir, `"allowed" is missing`)
	}
	return *stored.Allowed, nil
}

// AllowPlaytests stores the user's choice. Nothing that an agent asks for may lead here.
func AllowPlaytests(dir string, allowed bool) error {
	return playtestsFile.write(dir, playtests{playtestsFile.format, &allowed})
}
