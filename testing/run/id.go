package run

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// An id is a file and then each phrase down to a test, joined by "::". It holds
// no line, so it survives edits elsewhere in the file. The second sibling with
// one phrase ends in "#2". Two more kinds of last part exist: "#beforeAll" or
// "#afterAll" for a hook that failed (and likewise outsideTests), and "#L12" for whatever line 12 declares,
// when its name is only known at run time.
const (
	idSeparator = "::"
	idMark      = "#"
	idLineMark  = "#L"
	// outsideTests is the last part, and the name, of the case for what went wrong while no test ran.
	outsideTests = "outside any test"
)

var idEscaper = strings.NewReplacer("%", "%25", idMark, "%23", idSeparator, "%3A%3A")

func escapeID(part string) string {
	part = idEscaper.Replace(part)
	// A last colon would run into the separator.
	if rest, found := strings.CutSuffix(part, ":"); found {
		return rest + "%3A"
	}
	return part
}

func unescapeID(part string) string {
	if plain, err := url.PathUnescape(part); err == nil {
		return plain
	}
	return part
}

func childID(parent, phrase string, ordinal int) string {
	id := parent + idSeparator + escapeID(phrase)
	if ordinal > 1 {
		id += idMark + strconv.Itoa(ordinal)
	}
	return id
}

func lineID(file string, line int) string {
	return escapeID(file) + idSeparator + idLineMark + strconv.Itoa(line)
}

// parseID returns what an id selects. A hook's id selects its block.
func parseID(id string) pick {
	parts := strings.Split(id, idSeparator)
	picked := pick{File: unescapeID(parts[0])}
	for _, part := range parts[1:] {
		if line, found := strings.CutPrefix(part, idLineMark); found {
			picked.Line, _ = strconv.Atoi(line)
			break
		}
		phrase, suffix, marked := strings.Cut(part, idMark)
		ordinal, err := strconv.Atoi(suffix)
		if marked && err != nil {
			break
		}
		picked.Path = append(picked.Path, unescapeID(phrase))
		picked.Ordinals = append(picked.Ordinals, max(ordinal, 1))
	}
	return picked
}

// SplitID returns an id's file, and the rest, which is empty for a whole file.
// Contains holds of two rests in one file as it does of their ids.
func SplitID(id string) (file, rest string) {
	file, _, _ = strings.Cut(id, idSeparator)
	return unescapeID(file), id[len(file):]
}

// Contains reports whether outer is the id inner, or that of a file or block
// around it. A hook's id means its block, and a line's contains only itself.
func Contains(outer, inner string) bool {
	for _, hook := range []string{"beforeAll", "afterAll", outsideTests} {
		outer = strings.TrimSuffix(outer, idSeparator+idMark+hook)
	}
	return inner == outer || strings.HasPrefix(inner, outer+idSeparator)
}

// Enclosing returns the id of a test's file, then that of each block around it, and last its own.
func Enclosing(id string) (ids []string) {
	end := 0
	for part := range strings.SplitSeq(id, idSeparator) {
		end += len(part)
		ids = append(ids, id[:end])
		end += len(idSeparator)
	}
	return ids
}

// IsScriptCase reports whether an id is that of a runner script, which is a case when it fails.
func IsScriptCase(id string) bool { return !strings.Contains(id, idSeparator) && !isJestFile(id) }

func (s site) id() string {
	id := escapeID(cmp.Or(s.File, s.Script))
	for i, phrase := range s.Path {
		id = childID(id, phrase, s.Ordinals[i])
	}
	if s.Hook != "" {
		id += idSeparator + idMark + s.Hook
	}
	return id
}

// phrases is never empty: a whole file goes by its name.
func (s site) phrases() []string {
	switch {
	case s.Hook != "":
		return append(slices.Clone(s.Path), s.Hook)
	case len(s.Path) == 0:
		return []string{path.Base(cmp.Or(s.File, s.Script))}
	default:
		return s.Path
	}
}

func (s site) name() string {
	return strings.Join(s.phrases(), " ")
}

func (s site) line() int {
	if len(s.Lines) == 0 {
		return 1
	}
	return s.Lines[len(s.Lines)-1]
}

// FileOf returns the file that an id leads into.
func FileOf(id string) string { return parseID(id).File }
