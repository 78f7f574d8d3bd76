package home

import (
	"errors"
	"io/fs"
)

var consentsFile = file{"trust.json", 1, "Delete the file. rbxls then asks again for what you had allowed."}

// Consent is one thing that the user lets one project do. Package trust gives it its meaning.
type Consent struct {
	Project string `json:"project"` // its folder, free of links
	Kind    string `json:"kind"`
	Subject string `json:"subject,omitempty"` // empty for any
}

type consents struct {
	Format   int       `json:"format"`
	Consents []Consent `json:"consents"`
}

// Consents returns those of every project.
func Consents(dir string) ([]Consent, error) {
	var stored consents
	if err := consentsFile.read(dir, &stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return stored.Consents, nil
}

// UpdateConsents stores what change returns. Nothing that an agent asks for may lead here.
func UpdateConsents(dir string, change func([]Consent) []Consent) error {
	lock, err := consentsFile.lock(dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	stored, err := Consents(dir)
	if err != nil {
		return err
	}
	return consentsFile.write(dir, consents{consentsFile.format, change(stored)})
}
