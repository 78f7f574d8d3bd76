package lsp

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestLocalsAreHintsThatFollowEdits(t *testing.T) {
	e := start(t, map[string]string{spec: specOf("it('pays', function()\nlocal coins, note, long = 30, '```', string.rep('x', 90)\nassert(long and coins == 100)\nend)")})
	e.open(spec)
	e.runLens(spec, 2)
	equal(t, e.hints(spec)[1:], []string{`4:29 long = "` + strings.Repeat("x", 32) + "…, coins = 30"})
	if text := e.hover(spec, 4); !strings.Contains(text, "\ncoins = 30\nnote = \"```\"") {
		t.Errorf("the hover is %q", text)
	}
	e.change(spec, edit(1, 0, 0, "\n"))
	equal(t, e.hints(spec)[1][:9], "5:29 long")
	e.change(spec, edit(5, 0, 0, "-- "))
	equal(t, len(e.hints(spec)), 1)
}

func TestAPlaytestsErrorHasLocals(t *testing.T) {
	e := start(t, faultyGame())
	e.execute(commandPlay, object{"duration": 0.1})
	equal(t, e.hints(mainScript), []string{"2:20 wallet = nil"})
	equal(t, e.hover(mainScript, 2), "attempt to index nil with 'coins' (server)\n\nLocals:\n\nwallet = nil")
}

func TestOnlyAnEditorThatCanDebugGetsDebugLenses(t *testing.T) {
	e := connect(t, faultyGame())
	e.initialize(object{"capabilities": object{"experimental": object{"rbxlsDebug": true}}})
	equal(t, e.titles(mainScript), []string{"1 Playtest", "1 Debug"})
	equal(t, e.titles(spec), []string{"1 Run file", "2 Run test", "2 Debug"})
	var launch launchArguments
	must(t, json.Unmarshal(e.lenses(spec)[2].Command.Arguments[0], &launch))
	equal(t, launch, launchArguments{Name: "a", Project: e.path("default.project.json"), Test: spec + "::a"})
}
