package pull

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// A wrapper is a folder with a project in it, which gives its one instance a name that no file could.
const (
	wrapperFile = "default.project.json"
	wrappedName = "instance"
)

func newWrapper(name, content string) *document {
	doc := newDocument()
	doc.top().set("name", quote(name))
	doc.top().object("tree").set("$path", quote(content))
	return doc
}

func isWrapped(origin tree.Origin) bool {
	content := cmp.Or(origin.Dir, origin.File)
	stem, _, _ := strings.Cut(path.Base(content), ".")
	return len(origin.Projects) == 1 && stem == wrappedName && origin.Projects[0] == path.Join(path.Dir(content), wrapperFile)
}

// wrapperName numbers siblings with the same name so that they sort in the place's order.
func (f *folder) wrapperName(name string) string {
	const longest = 40
	runes := []rune(name)
	stem := strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == ' ' || r == '-' {
			return r
		}
		return '_'
	}, string(runes[:min(len(runes), longest)])))
	for {
		f.wrappers[stem]++
		wrapper := fmt.Sprintf("%s~%0*d", stem, len(strconv.Itoa(f.siblings)), f.wrappers[stem])
		if f.isFree(wrapper) && isFileName(wrapper) {
			return wrapper
		}
	}
}
