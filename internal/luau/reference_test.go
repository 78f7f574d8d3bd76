package luau_test

// Generated scripts must print what the reference interpreter prints. Its answers are
// stored as a short digest of each line, so the tests need no other Luau. docs/contributing/development.md
// says how to make them again.

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/luau"
)

var (
	reference = flag.String("reference", "", "a `COMMAND` that runs the file of Luau after it, to compare with")
	update    = flag.Bool("update", false, "store the answers of -reference")
)

const storedBatches = 5

func TestGeneratedPrograms(t *testing.T) {
	const each = 100
	compareBatches(t, "programs", each, func(batch int) string { return generatedPrograms(batch*each, each) })
}

func TestGeneratedLibraryCalls(t *testing.T) {
	const each = 1000
	compareBatches(t, "calls", each, func(batch int) string { return generatedCalls(batch, each) })
}

func compareBatches(t *testing.T, kind string, count int, generate func(batch int) string) {
	if *update && *reference == "" {
		t.Fatal("-update needs -reference: the answers must not come from the VM under test")
	}
	total := storedBatches
	if *reference != "" && !*update {
		total = max(total, *batches)
	}
	for batch := range total {
		t.Run(fmt.Sprint(batch), func(t *testing.T) {
			source := generate(batch)
			file := filepath.Join("testdata", "answers", fmt.Sprintf("%s-%d.txt", kind, batch))
			var output strings.Builder
			if _, err := (luau.Bare{Name: "test", Source: source, Output: &output}).Run(t.Context()); err != nil {
				t.Fatal(err)
			}
			got := linesOf(t, output.String(), count)
			if *reference == "" {
				compareWithStored(t, file, source, got)
				return
			}
			want := linesOf(t, askReference(t, source), count)
			if *update {
				store(t, file, source, want)
			}
			for i := range got {
				if got[i] != want[i] {
					t.Errorf("\n got %s\nwant %s", got[i], want[i])
				}
			}
		})
	}
}

func linesOf(t *testing.T, output string, count int) []string {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if len(lines) != count {
		t.Fatalf("the script printed %d lines, not %d. The last: %.500s", len(lines), count, lines[len(lines)-1])
	}
	return lines
}

func askReference(t *testing.T, source string) string {
	file := filepath.Join(t.ArtifactDir(), "generated.luau")
	if err := os.WriteFile(file, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	words := append(strings.Fields(*reference), file)
	said, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("the reference gave %v: %.500s", err, said)
	}
	return string(said)
}

func digest(text string) string { return fmt.Sprintf("%.3x", sha256.Sum256([]byte(text))) }

// store writes the digest of the script, and then those of its lines.
func store(t *testing.T, file, source string, lines []string) {
	var text strings.Builder
	text.WriteString(digest(source))
	for i, line := range lines {
		separator := " "
		if i%20 == 0 {
			separator = "\n"
		}
		text.WriteString(separator + digest(line))
	}
	if err := os.WriteFile(file, []byte(text.String()+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func compareWithStored(t *testing.T, file, source string, got []string) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	stored := strings.Fields(string(text))
	if len(stored) != 1+len(got) || stored[0] != digest(source) {
		t.Fatalf("%s answers another script: make it again, as docs/contributing/development.md says", file)
	}
	for i, line := range got {
		if digest(line) != stored[1+i] {
			t.Errorf("the reference prints something else (-reference shows what) instead of:\n%s", line)
		}
	}
}
