package syntax

import (
	"regexp"
	"slices"
	"strings"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	keywords   = strings.Fields("and break do else elseif end false for function if in local nil not or repeat return then true until while")
)

// IsName reports whether text can stand bare in Luau, as a variable or a field.
func IsName(text string) bool {
	return identifier.MatchString(text) && !slices.Contains(keywords, text)
}
