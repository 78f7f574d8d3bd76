package luau_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/testenv"
)

var batches = flag.Int("batches", 2, "how many scripts of each kind to generate")

var sampleSource = generatedPrograms(0, 1) + `
type Pair<K, V = string> = { key: K, [number]: (V, ...any) -> () } | "none"
@native local function f<T>(x: T, ...: number): T? return x :: any, 0x1F, 1e3, [==[a]==], "\u{48}\z  \65" end`

// runAnything checks that any text is refused or runs, with no panic.
func runAnything(t *testing.T, source string) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, plain := luau.Compile(source)
	if _, counting := luau.CompileCounting(source); (plain == nil) != (counting == nil) {
		t.Errorf("got %v, but with coverage %v", plain, counting)
	}
	_, _ = luau.Bare{Source: source, Output: io.Discard, MemoryLimit: 16 << 20}.Run(ctx)
}

func FuzzSource(f *testing.F) {
	f.Add(sampleSource)
	f.Add("local a, b = ... for k, v in {a, [b] = `{a}`} do a += if v then 1 else #k continue end")
	f.Fuzz(runAnything)
}

func TestDamagedSource(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 * *batches {
		runAnything(t, string(testenv.Damage(random, []byte(sampleSource))))
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("(a*(.)%w(%s*))%b()%f[%z]%1[^%]a-z]-$", "aab (c)")
	f.Add("^[", "")
	f.Add("%-5.2s %#x %q %*", "a\x00b")
	f.Add("<!4 i3 Xd s1 z c2", "\x01\x02\x03\x00\x01a\x00bc")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if len(pattern) > 40 || len(text) > 12 {
			t.Skip("matching may take exponential time")
		}
		run(t, fmt.Sprintf(`local pattern, text = %s, %s
			local found, first, last = pcall(string.find, text, pattern)
			assert(not found or not first or first >= 1 and first - 1 <= last and last <= #text)
			local replaced, same = pcall(string.gsub, text, pattern, "%%0")
			assert(not replaced or same == text)
			pcall(string.gsub, text, "(.)", pattern)
			pcall(string.format, pattern, text, 1)
			pcall(string.unpack, pattern, text)
			pcall(os.date, pattern)`, quoted(pattern), quoted(text)))
	})
}

func TestTheLibrarySurvivesOddArguments(t *testing.T) {
	const source = `local function odd()
			return {0, 1, -1, 2, 33, 0.5, 255, 2^31 - 1, -2^31, 2^32, 2^53, -2^63, 1 / 0, 0 / 0, "", "a", "\200\0%", "7", true, {}, {1, nil, "b"},
				table.freeze({1}), select, buffer.create(0), buffer.create(9), vector.one, coroutine.create(select), newproxy(true)}
		end
		local calls = 0
		for _, library in {bit32, buffer, coroutine, debug, math, os, string, table, utf8, vector, {select, tonumber, unpack, next, rawset, getfenv, error}} do
			for _, f in library do
				for _ = 1, if type(f) == "function" then 400 else 0 do
					local values, arguments = odd(), {}
					for i = 1, math.random(5) do arguments[i] = values[math.random(if i > 1 and calls % 2 == 0 then 14 else #values)] end
					coroutine.resume(coroutine.create(f), unpack(arguments))
					calls += 1
				end
			end
		end
		return calls > 50_000`
	for seed := range *batches {
		got, err := luau.Bare{Source: source, Seed: int64(seed), MemoryLimit: 16 << 20}.Run(t.Context())
		if err != nil || got[0] != "true" {
			t.Errorf("seed %d gave %v and %v", seed, got, err)
		}
	}
}

func quoted(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		fmt.Fprintf(&out, `\%03d`, c)
	}
	return `"` + out.String() + `"`
}
