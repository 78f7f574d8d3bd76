package datatype

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// testHost has a clock that stands still, and seeds that count from 1.
type testHost struct{ seed int64 }

func (*testHost) Now() time.Time { return time.Date(2020, 1, 2, 10, 30, 45, 678e6, time.UTC) }

func (h *testHost) Seed(string) int64 {
	h.seed++
	return h.seed
}

func (*testHost) Unsupported(_ *vm.Thread, member string) error {
	return errors.New("unsupported: " + member)
}

func (*testHost) IsInstance(v vm.Value) bool {
	return v.AsUserdata() != nil && v.AsUserdata().Type.Name == "Instance"
}

var caseLine = regexp.MustCompile(`^(.+) (=>|~>|!>) ?(.*)$`)

// Each line in testdata is Luau, a sign, and what the code gives:
//
//	=>  its results as text, joined by " | "
//	~>  the numbers in that text, to four decimals
//	!>  its error
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for n, line := range strings.Split(string(text), "\n") {
			if line == "" || strings.HasPrefix(line, "# ") {
				continue
			}
			parts := caseLine.FindStringSubmatch(line)
			if parts == nil {
				t.Fatalf("%s:%d is not a case", file, n+1)
			}
			sign, want := parts[2], parts[3]
			got, failed := evaluate(parts[1])
			if failed != (sign == "!>") || got != want && (sign != "~>" || !nearlySame(got, want)) {
				t.Errorf("%s:%d\n got %s\nwant %s", file, n+1, got, want)
			}
		}
	}
}

// evaluate runs an expression list or a block, in which `instance` stands for an Instance.
func evaluate(code string) (text string, failed bool) {
	v := vm.New(vm.DefaultMemoryLimit)
	globals := lib.Open(v, lib.Options{})
	Open(v, globals, &testHost{})
	globals.SetField("instance", v.NewUserdata(&vm.UserType{Name: "Instance"}, nil).Value())
	function, err := luau.Load(v, "return "+code, "=case", globals)
	if err != nil {
		function, err = luau.Load(v, code, "=case", globals)
		if err != nil {
			return err.Error(), true
		}
	}
	var texts []string
	if failure := v.Protect(func(t *vm.Thread) {
		for _, result := range slices.Clone(t.CallAll(function)) {
			texts = append(texts, t.ToString(result))
		}
	}); failure != nil {
		return failure.Error(), true
	}
	return strings.Join(texts, " | "), false
}

var numeral = regexp.MustCompile(`-?\d+(\.\d+)?(e[-+]?\d+)?`)

func nearlySame(got, want string) bool {
	return slices.EqualFunc(numeral.FindAllString(got, -1), strings.Fields(want), func(a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, err := strconv.ParseFloat(b, 64)
		return err == nil && math.Abs(x-y) < 1e-4
	})
}
