package run

import "strings"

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
