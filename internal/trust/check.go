package trust

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/paths"
)

// Needed is the error for what the user could allow, and has not. It unwraps to a *diag.Diagnostic.
type Needed struct {
	Kind    Kind
	Subject string

	project Project
	action  string // completes "Let this project ..."
	// cause and fix are set by Because.
	cause, fix string
}

// Question asks for the consent, in words that fit a terminal and an editor.
func (n *Needed) Question() string { return "Let this project " + n.action + "?" }

// Grant stores the consent. Call it only when the user has said yes.
func (n *Needed) Grant() error { return n.project.Grant(n.Kind, n.Subject) }

func (n *Needed) Error() string { return n.Unwrap().Error() }

// Because returns the same need, with a message that begins with its cause and a fix of its own.
func (n Needed) Because(cause, fix string) *Needed {
	n.cause = cause
	n.fix = fix
	return &n
}

func (n *Needed) Unwrap() error {
	if n.cause != "" {
		return &diag.Diagnostic{Message: n.cause + ", and this project needs the user's consent to " + n.action, Fix: n.fix}
	}
	return &diag.Diagnostic{
		Message: "this project needs the user's consent to " + n.action,
		Fix:     fmt.Sprintf("To give it, the user runs `%s` in the project's folder.", n.project.command(n.Kind, n.Subject)),
	}
}

// Require returns a *Needed unless the user has given a consent. action completes "Let this project ...".
func (p Project) Require(kind Kind, subject, action string) error {
	if p.Has(kind, subject) {
		return nil
	}
	if _, err := p.Consents(); err != nil {
		return err
	}
	return &Needed{Kind: kind, Subject: subject, project: p, action: action}
}

// CheckWrite says why the project may not change an absolute path, or returns nil. It asks
// for the first of folders that holds the path and is outside too, so that one answer serves many files.
func (p Project) CheckWrite(path string, folders ...string) error {
	return p.checkPath(Write, path, folders, "change %s, which is outside its repository")
}

// CheckUpload says why the project may not send an absolute path to Open Cloud, or returns nil.
func (p Project) CheckUpload(path string) error {
	return p.checkPath(Upload, path, nil, "send %s, which is outside its repository, to Open Cloud")
}

func (p Project) checkPath(kind Kind, path string, folders []string, action string) error {
	real := paths.Real(path)
	if home.FindPrivate().ContainsReal(real) {
		return Private(p.spell(real))
	}
	if !p.IsOutside(real) || p.Has(kind, real) {
		return nil
	}
	for _, folder := range folders {
		folder = paths.Real(folder)
		if p.IsOutside(folder) && paths.Within(folder, real) {
			real = folder
			break
		}
	}
	return p.Require(kind, real, fmt.Sprintf(action, p.spell(real)))
}

// Private is the error for a file that leads into home.Private.
func Private(file string) *diag.Diagnostic {
	return &diag.Diagnostic{
		File:    file,
		Message: "this leads to the user's own settings and secrets, which no project may use",
		Fix:     "Use another path. If RBXLS_HOME is set, give it a folder of its own.",
	}
}

// ReadWarning returns the warning for a file that really is at a path outside the repository.
// It is nil once the user has allowed anything there, and so knows of it.
func (p Project) ReadWarning(file, real string) *diag.Diagnostic {
	if p.Has(Read, real) || p.Has(Write, real) || p.Has(Upload, real) {
		return nil
	}
	return &diag.Diagnostic{
		File:    file,
		Message: "the project reads " + p.spell(real) + ", which is outside its repository",
		Fix:     fmt.Sprintf("If that is meant, `%s` in the project's folder ends this warning.", p.command(Read, real)),
	}
}

// spell writes a path from the project's folder.
func (p Project) spell(real string) string {
	if relative, err := filepath.Rel(p.Dir, real); err == nil {
		real = relative
	}
	return filepath.ToSlash(real)
}

// command returns what to type to give a consent. A path that a shell could take for more is left out of it.
func (p Project) command(kind Kind, subject string) string {
	if kind.TakesPath() {
		subject = p.spell(subject)
	}
	switch {
	case strings.ContainsAny(subject, "\"`$\\%!\r\n"):
		subject = "PATH"
	case strings.ContainsAny(subject, " '&|;<>()[]{}*?#~,^@"):
		subject = `"` + subject + `"`
	}
	return strings.TrimSpace(fmt.Sprintf("rbxls trust %s %s", kind, subject))
}
