package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// A probe notes how a helper ends a test.
type probe struct {
	testing.TB
	end string
}

func (p *probe) stop(end string) {
	p.end = end
	runtime.Goexit()
}

func (p *probe) Fatalf(string, ...any) { p.stop("fails") }
func (p *probe) Skipf(string, ...any)  { p.stop("skips") }

func TestMissingDataFailsInCIWhereItsFolderIsPresent(t *testing.T) {
	for _, c := range []struct{ ci, present, want string }{
		{"true", "shared/data/models", "runs"},
		{"true", "shared/data", "fails"},
		{"true", "shared", "fails"},
		{"true", "other", "skips"},
		{"", "shared", "skips"},
	} {
		t.Setenv("CI", c.ci)
		dir := t.TempDir()
		if err := os.MkdirAll(filepath.Join(dir, c.present), 0o755); err != nil {
			t.Fatal(err)
		}
		p := &probe{TB: t, end: "runs"}
		var test sync.WaitGroup
		test.Go(func() { dataIn(p, filepath.Join(dir, "shared"), "models") })
		test.Wait()
		if p.end != c.want {
			t.Errorf("with CI=%s and %s, the test %s; want: it %s", c.ci, c.present, p.end, c.want)
		}
	}
}

func TestPropertyTestsRepeat(t *testing.T) {
	var runs [2][]uint64
	for i := range runs {
		Check(t, func(r *rapid.T) { runs[i] = append(runs[i], rapid.Uint64().Draw(r, "number")) })
	}
	if len(runs[0]) == 0 || !slices.Equal(runs[0], runs[1]) {
		t.Errorf("one run drew %v, and the next %v", runs[0], runs[1])
	}
}
