package jestsnap_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/testing/jestsnap"
)

func TestOnlyTheGivenSnapshotsChange(t *testing.T) {
	const before = "-- mine\nlocal exports = {}\nexports[ [=[a 2]=] ] = [=[\nold]=] -- é\n\nexports[\"z 1\"] = 'kept'\nreturn exports\n"
	got, err := jestsnap.Set(before, map[string]string{"a 2": "new", "a 10": "\nTable {\n}\n", "a 1": "1", "zz 1": "]=]"})
	const want = "-- mine\nlocal exports = {}\nexports[ [=[a 1]=] ] = [=[\n1]=]\n\nexports[ [=[a 2]=] ] = [=[\nnew]=] -- é\n\n" +
		"exports[ [=[a 10]=] ] = [=[\n\nTable {\n}\n]=]\n\nexports[\"z 1\"] = 'kept'\nexports[ [=[zz 1]=] ] = [==[\n]=]]==]\n\nreturn exports\n"
	if got != want || err != nil {
		t.Errorf("got %v\n%s", err, got)
	}
}

func TestAFileOfAnotherShapeIsRefused(t *testing.T) {
	for _, source := range []string{"", "<<<<<<< HEAD\nreturn {}", "return require(script.Other)", "local t = f() return t", "print(1)"} {
		if got, err := jestsnap.Set(source, map[string]string{"a 1": "1"}); err == nil {
			t.Errorf("%q became %q", source, got)
		}
	}
}

func TestAnyTextReadsBackTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"]", "=", "]=]", "[[", "\n", "\r", "\x00", "\xff", "é", `\`, `"`, "a", " 1", "--", "\t"}
	text := func() string {
		var all strings.Builder
		for range random.IntN(4) {
			all.WriteString(pieces[random.IntN(len(pieces))])
		}
		return all.String()
	}
	for _, source := range []string{jestsnap.Empty, "return { a = 'x' }", "local t = { ['a'] = 'x' } return t"} {
		want := map[string]string{}
		for range 60 {
			changes := map[string]string{text(): text(), text(): text(), "a": text()}
			for key, value := range changes {
				want[key] = value
			}
			var err error
			if source, err = jestsnap.Set(source, changes); err != nil {
				t.Fatal(err)
			}
		}
		v := vm.New(0)
		body, err := luau.Load(v, source, "=snap", v.NewTable(0, 0))
		if err != nil {
			t.Fatal(err)
		}
		results, _ := v.NewThread(body).Resume()
		for key, value := range want {
			if got, _ := results[0].AsTable().GetField(key).AsString(); got != value {
				t.Errorf("%q is %q, want %q", key, got, value)
			}
		}
	}
}
