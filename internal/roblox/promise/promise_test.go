package promise

import (
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
)

func TestReason(t *testing.T) {
	const old, current = "Unhandled promise rejection:\n\n", Heading + "\n\n"
	const raised = current + "-- Promise.Error(ExecutionError) --\n"
	for name, c := range map[string]struct{ warning, warnedAt, message, stack string }{
		"version 1": {
			old + "S.Main:3: boom\nS.Main:3\nR.Promise:33 function wpcallPacked\nS.Main:9\n\n\nR.Promise:125 function new\nS.Main:9\n", "",
			"S.Main:3: boom", "S.Main:3\nS.Main:9\n",
		},
		"version 2, with only the library in its first traceback": {
			old + "No such member\nR.Promise:60\n\n\nR.Promise:357 function andThen\nS.Main:4\n", "",
			"No such member", "S.Main:4\n",
		},
		"versions 3 and 4, under another name": {
			raised + "two\n\nlines\nS.Main:4 function buy\nR.Async:172 function runExecutor\n\nPromise created at:\n\nS.Main:2\n", "R.Async:1754\n",
			"two\n\nlines", "S.Main:4 function buy\n",
		},
		"chained": {
			raised + "\nThe Promise at:\n\nS.Main:1\n\n...Rejected because it was chained to the following Promise, which encountered an error:\n\nS.Shop:7: sold out\nS.Shop:7\n", "",
			"S.Shop:7: sold out", "S.Shop:7\n",
		},
		"timed out": {
			current + "-- Promise.Error(TimedOut) --\nTimed out\n:timeout() called at:\n\nS.Main:4\n", "",
			"Timed out", "S.Main:4\n",
		},
		"roblox-ts": {
			current + "S.Main:9: boom\n\nR.rbxts_include.RuntimeLib:140\nS.Main:12\n", "",
			"S.Main:9: boom", "S.Main:12\n",
		},
		"a reason that looks like a frame": {current + "closes at 12:30\n\nS.Main:5\n", "", "closes at 12:30", "S.Main:5\n"},
		"no reason":                        {current, "", "", ""},
	} {
		if !IsUnhandled(c.warning) {
			t.Errorf("%s: not recognised", name)
		} else if message, stack := Reason(c.warning, callstack.Parse(c.warnedAt)); message != c.message || stack.String() != c.stack {
			t.Errorf("%s: got %q at %q", name, message, stack)
		}
	}
	if IsUnhandled("Logged: " + current) {
		t.Error("a warning that only quotes the heading was recognised")
	}
}
