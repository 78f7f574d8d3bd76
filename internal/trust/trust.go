// Package trust decides what a project may do beyond its own repository.
//
// A project's files may come from anyone, so they cannot allow anything. Only the
// user can: by a consent that is stored in the rbxls home, or by Variable.
package trust

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/paths"
)

// Variable lists, between commas, the kinds that a command has for every subject. It is for CI.
const Variable = "RBXLS_TRUST"

// Kind is one sort of consent.
type Kind string

// The kinds. Their names are stored, and users type them.
const (
	Read     Kind = "read"
	Write    Kind = "write"
	Upload   Kind = "upload"
	LiveGame Kind = "live-game"
	Target   Kind = "target"
	Compile  Kind = "compile"
)

// Kinds lists them all, with what each allows.
var Kinds = []struct {
	Kind   Kind
	Allows string
}{
	{Read, "read a path outside the repository with no warning"},
	{Write, "change and delete files in a path outside the repository"},
	{Upload, "send a path outside the repository to Open Cloud"},
	{LiveGame, "run specs in Studio in a published game, by its id"},
	{Target, "let rbxls.toml alone send runs to studio or cloud"},
	{Compile, "run its roblox-ts compiler, which can do anything that you can"},
}

// TakesPath reports whether the kind's subject is a file or folder, which covers all that is in it.
func (k Kind) TakesPath() bool { return k == Read || k == Write || k == Upload }

// CheckSubject says why a text that the user typed could never match, or returns nil.
func (k Kind) CheckSubject(subject string) error {
	isID := func(text string) bool {
		id, err := strconv.ParseInt(text, 10, 64)
		return err == nil && strconv.FormatInt(id, 10) == text
	}
	place, isCloud := strings.CutPrefix(subject, "cloud:")
	switch {
	case k == LiveGame && !isID(subject):
		return &diag.Diagnostic{Message: fmt.Sprintf("%q is not a game's id", subject), Fix: "Give the number that game.GameId has in Studio."}
	case k == Compile:
		return &diag.Diagnostic{Message: "compile takes no subject", Fix: "Run `rbxls trust compile`."}
	case k == Target && subject != "studio" && !(isCloud && isID(place)):
		return &diag.Diagnostic{Message: fmt.Sprintf("%q is not a target", subject), Fix: "Give studio, or cloud: and the TestPlaceId, as in cloud:7654321."}
	}
	return nil
}

// Project is a project as the user trusts it.
type Project struct {
	// Dir is its folder, and Root the git work tree around that, or else Dir. Both are free of links.
	Dir, Root string
	// Home is where consents are stored. Empty is the usual folder.
	Home string
}

// Of returns the project in a folder, given by its absolute path.
func Of(dir string) Project {
	dir = paths.Real(dir)
	return Project{Dir: dir, Root: workTree(dir)}
}

func workTree(start string) string {
	user, _ := os.UserHomeDir()
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		// A repository of dotfiles must not hand all the user's files to a download.
		if user != "" && paths.Same(dir, user) {
			break
		}
		return dir
	}
	return start
}

// IsOutside reports whether a path that is free of links lies beyond the repository.
// So does git's own folder, which holds credentials and programs that git runs.
func (p Project) IsOutside(real string) bool {
	relative, err := filepath.Rel(p.Root, real)
	if err != nil || !filepath.IsLocal(relative) {
		return true
	}
	return slices.Contains(strings.Split(strings.ToLower(relative), string(filepath.Separator)), ".git")
}

// Has reports whether the user has given a consent. A store that cannot be read gives none.
func (p Project) Has(kind Kind, subject string) bool {
	if slices.Contains(FromEnvironment(), kind) {
		return true
	}
	given, _ := p.Consents()
	return slices.ContainsFunc(given, func(c home.Consent) bool { return covers(c, kind, subject) })
}

func covers(c home.Consent, kind Kind, subject string) bool {
	if Kind(c.Kind) != kind {
		return false
	}
	return c.Subject == "" || c.Subject == subject || kind.TakesPath() && paths.Within(c.Subject, subject)
}

// FromEnvironment returns the kinds that Variable lists.
func FromEnvironment() []Kind {
	var kinds []Kind
	for name := range strings.SplitSeq(os.Getenv(Variable), ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			kinds = append(kinds, Kind(name))
		}
	}
	return kinds
}

func (p Project) home() (string, error) {
	if p.Home != "" {
		return p.Home, nil
	}
	return home.Dir()
}

func (p Project) owns(c home.Consent) bool { return paths.Same(c.Project, p.Dir) }

// Consents returns those that are stored for the project.
func (p Project) Consents() ([]home.Consent, error) {
	dir, err := p.home()
	if err != nil {
		return nil, err
	}
	all, err := home.Consents(dir)
	return slices.DeleteFunc(all, func(c home.Consent) bool { return !p.owns(c) }), err
}

// Grant stores a consent. An empty subject is any.
func (p Project) Grant(kind Kind, subject string) error {
	given := home.Consent{Project: p.Dir, Kind: string(kind), Subject: subject}
	return p.update(func(all []home.Consent) []home.Consent {
		if slices.Contains(all, given) {
			return all
		}
		return append(all, given)
	})
}

// Revoke takes back and returns every consent that reaches a subject. An empty kind or subject is any.
func (p Project) Revoke(kind Kind, subject string) (revoked []home.Consent, err error) {
	asked := home.Consent{Kind: string(kind), Subject: subject}
	err = p.update(func(all []home.Consent) (kept []home.Consent) {
		for _, c := range all {
			if p.owns(c) && (kind == "" || covers(asked, Kind(c.Kind), c.Subject) || covers(c, kind, subject)) {
				revoked = append(revoked, c)
			} else {
				kept = append(kept, c)
			}
		}
		return kept
	})
	return revoked, err
}

func (p Project) update(change func([]home.Consent) []home.Consent) error {
	dir, err := p.home()
	if err != nil {
		return err
	}
	return home.UpdateConsents(dir, change)
}
