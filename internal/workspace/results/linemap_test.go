package results

import (
	"strings"
	"testing"
)

func TestALineIsFoundAfterAnEdit(t *testing.T) {
	lines := func(letters string) string { return strings.Join(strings.Split(letters, ""), "\n") }
	// Where is c, the third line of abcde, now?
	for after, want := range map[string]int{
		"abcde": 3, "xabcde": 4, "abxycde": 5, "abcxde": 3, "bcde": 2, "cde": 1, "xaybczde": 5,
		"abXde": 3, "aXYZe": 3, "aXe": 2, "abde": 3, "xabXde": 4, "": 1,
	} {
		got, isEdited := newLineMap(lines("abcde"), lines(after)).find(3)
		if got != want || isEdited == strings.Contains(after, "c") {
			t.Errorf("in %s: line %d, edited %t, want line %d", after, got, isEdited, want)
		}
	}
	if got, _ := newLineMap("a\r\nb\r\nc", "x\na\nb\nc\n").find(3); got != 4 {
		t.Errorf("with CRLF: line %d, want 4", got)
	}
}
