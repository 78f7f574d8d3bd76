package locate

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/testing/event"
)

var sampleTexts = []string{
	expand("SSS.Main:1: Players.Mina.PlayerScripts.Hud:2: boom\nSSS.odd:3: it's:4 function f\nRunner:9\nSSS.A.B, line 3 - function g"),
	expand(`[string "SSS.Sh..."]:1: game.Workspace.Bow.Aim:2 cloud_1.Tool.Ui:3 ...` + longTail + ".One:4"),
	expand("12:00:01.123  SSS.Other:2: x  -  Server - Other:2\n12:00:01.124  Stack Begin\n12:00:01.124  Script 'SSS.Other', Line 2\n12:00:01.124  Stack End"),
	expand("2026-01-02T03:04:05.678Z,1.5,1a2b,6,Error [FLog::CreatorError] Error: " + RequireFailed + "\nSSS.Main:2"),
}

// locateAnything checks that whatever is found in a text is a file of the project.
func locateAnything(t *testing.T, text string) {
	causes := game.Causes()
	message, stack, _ := strings.Cut(text, "\n")
	var found []event.Frame
	for _, e := range []event.Error{causes.Error(fromText(text, "")), causes.Error(fromText(message, stack)), causes.Error(fromText(RequireFailed, stack))} {
		found = append(append(found, event.Frame{File: e.File, Line: e.Line}), e.Stack...)
	}
	for _, entry := range game.Transcript(text) {
		found = append(append(found, event.Frame{File: entry.File, Line: entry.Line}), entry.Stack...)
	}
	for _, frame := range found {
		if frame.File != "" && game.index().inFile(frame.File) == nil || frame.Line < 0 {
			t.Errorf("%q gave %+v", text, frame)
		}
	}
}

func FuzzErrorText(f *testing.F) {
	for _, text := range sampleTexts {
		f.Add(text)
	}
	f.Fuzz(locateAnything)
}

func TestDamagedErrorText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		for _, text := range sampleTexts {
			locateAnything(t, string(testenv.Damage(random, []byte(text))))
		}
	}
}

func TestTheSearchGivesUpOnEndlessLookalikes(t *testing.T) {
	text := expand("SSS.Main:1 " + strings.Repeat("game.:1 ", 100_000) + "SSS.Main:2")
	if got := game.Rewrite(fromText(text, "")); got != strings.Replace(text, expand("SSS.Main"), "main.server.luau", 1) {
		t.Errorf("got %.50s…%s", got, got[len(got)-50:])
	}
}

func TestAnEndlessNameIsNotGuessedAt(t *testing.T) {
	if file := game.FileOf(strings.Repeat("game.", 200_000) + expand("SSS.Main")); file != "" {
		t.Errorf("found %s", file)
	}
}

func TestFramesDoNotPileUp(t *testing.T) {
	var raised strings.Builder
	for line := range 1000 {
		fmt.Fprintf(&raised, "ServerScriptService.Main:%d: ", line)
	}
	if e := game.Error(fromText(raised.String(), "")); len(e.Stack) != maxCarriedFrames {
		t.Errorf("an error that was raised again and again has %d frames", len(e.Stack))
	}
	causes := game.Causes()
	last := causes.Error(fromText("boom", "Unknown:1"))
	for range 1000 {
		last = causes.Error(fromText(RequireFailed, "Unknown:2"))
	}
	if len(last.Stack) != maxCarriedFrames+1 || last.Message != "boom" {
		t.Errorf("the last of many failed requires is %q, with %d frames", last.Message, len(last.Stack))
	}
}
