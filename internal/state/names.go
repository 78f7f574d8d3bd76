package state

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rbxls/rbxls/internal/paths"
)

const maxNameBytes = 255

var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// CheckName says why a name cannot be that of a file or folder, or returns nil.
// The rules are the same on every system, since a project travels between them.
func CheckName(name string) error {
	forbidden := strings.IndexFunc(name, func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`<>:"/\|?*`, r) })
	switch {
	case name == "":
		return errors.New("the name is empty")
	case !utf8.ValidString(name):
		return errors.New("the name is not valid UTF-8")
	case forbidden >= 0:
		r, _ := utf8.DecodeRuneInString(name[forbidden:])
		return fmt.Errorf("a file's name cannot hold %q", r)
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return errors.New("Windows forbids a name that ends in a dot or a space")
	case deviceName.MatchString(name):
		return errors.New("Windows keeps this name for a device")
	case len(name) > maxNameBytes:
		return fmt.Errorf("the name is longer than %d bytes", maxNameBytes)
	case paths.IsMacMetadata(name):
		return errors.New(`macOS uses names that start with "._" for its own files`)
	case isOwnFolder(name):
		return fmt.Errorf("the name %s is reserved", name)
	}
	return nil
}

// isOwnFolder knows Windows's short names too.
func isOwnFolder(name string) bool {
	switch strings.ToLower(name) {
	case ".git", "git~1", Folder, "rbxls~1":
		return true
	}
	return false
}

// FoldName returns a key that is equal for names which Windows or macOS takes for one file.
func FoldName(name string) string { return strings.ToUpper(norm.NFC.String(name)) }
