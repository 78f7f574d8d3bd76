package darklua

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/rbxls/rbxls/internal/textfile"
)

// Files are named as in a tree: from the project's folder, with "/".

// resolver follows a require's path to a file.
type resolver struct {
	*Config
	// aliases has those of the nearest .luaurc, by folder.
	aliases map[string]map[string]string
	err     error
}

// modulePath returns what a require in a file points at, without its ending. It is empty if the alias is unknown.
func (r *resolver) modulePath(from, required string) string {
	first, rest, _ := strings.Cut(required, "/")
	folder, isLuau := path.Dir(from), r.current.Name == "luau"
	switch {
	case first == "." || first == "..":
		if isLuau && strings.TrimSuffix(path.Base(from), path.Ext(from)) == "init" {
			folder = path.Join(folder, "..")
		}
		return path.Join(folder, required)
	case first == "@self" && isLuau:
		return path.Join(folder, rest)
	}
	root := cmp.Or(r.current.Sources[first], r.current.Aliases[first])
	if uses := r.current.UseLuauConfiguration; root == "" && strings.HasPrefix(first, "@") && (uses == nil || *uses) {
		root = r.aliasesIn(folder)[first[1:]]
	}
	if root == "" {
		return ""
	}
	return path.Join(root, rest)
}

// aliasesIn reads only the nearest .luaurc at or above a folder, as darklua does.
func (r *resolver) aliasesIn(folder string) map[string]string {
	if aliases, known := r.aliases[folder]; known {
		return aliases
	}
	file := path.Join(folder, ".luaurc")
	var parsed struct{ Aliases map[string]string }
	if text, err := textfile.Read(filepath.Join(r.dir, filepath.FromSlash(file))); err == nil {
		r.err = cmp.Or(r.err, decode(file, text, &parsed))
		for name, target := range parsed.Aliases {
			parsed.Aliases[name] = path.Join(folder, target)
		}
	} else if folder != "." && path.Base(folder) != ".." && path.Dir(folder) != folder {
		parsed.Aliases = r.aliasesIn(path.Dir(folder))
	}
	r.aliases[folder] = parsed.Aliases
	return parsed.Aliases
}

// candidates returns the files that a module's path can mean, in darklua's order.
func (r *resolver) candidates(module string) []string {
	inside := path.Join(module, r.current.ModuleFolderName)
	return []string{module, module + ".luau", module + ".lua", inside, inside + ".luau", inside + ".lua"}
}
