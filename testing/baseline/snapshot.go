package baseline

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/textfile"
)

// A snapshot's first line names its format.
const (
	snapshotMark   = "rbxls tree "
	snapshotHeader = snapshotMark + "1"
)

// tidy drops what editors and git add or take away: space at the ends of lines, and empty lines.
func tidy(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		line = strings.TrimRight(line, " \t")
		if line != "" {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

func (m *Mismatch) compareSnapshot(e target.Comparison, stored []byte) {
	actual := tidy(slices.Concat([]string{snapshotHeader}, e.Snapshot))
	expected := tidy(strings.FieldsFunc(textfile.Decode(stored), isLineEnd))
	switch header, _, _ := strings.Cut(expected, "\n"); {
	case m.Problem != "":
	case expected == actual:
		return
	case header == snapshotHeader:
		m.Problem, m.Expected, m.Actual = "does not match the tree", strings.TrimSuffix(expected, "\n"), strings.TrimSuffix(actual, "\n")
		m.attach(e.Name+": what differs from the baseline", e.Name+".difference.txt", []byte(udiff.Unified("baseline", "this run", expected, actual)))
	case strings.HasPrefix(header, snapshotMark):
		m.Problem = "is in the format of a newer rbxls"
	default:
		m.Problem = "is not a snapshot, since its first line is not `" + snapshotHeader + "`"
	}
	m.data = []byte(actual)
	m.attach(e.Name+": the tree in this run", e.Name+".actual.txt", m.data)
}
