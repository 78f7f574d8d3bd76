package control

import (
	"testing"

	"github.com/rbxls/rbxls/testing/event"
)

func TestARepeatIsDroppedWhenReadingBeganAfterTheProbe(t *testing.T) {
	var d deduplicator
	repeat := Line{Level: event.LevelError, Side: event.Edit, Text: "no gui", At: 101, ProbeAt: 100, Shared: true}
	if passed := d.filter(repeat, false); len(passed) != 0 {
		t.Errorf("the playtest's line was taken for the editor's: %+v", passed)
	}
	repeat.At += maxProbeGap
	if passed := d.filter(repeat, false); len(passed) != 1 {
		t.Errorf("a line long after the probe, with no playtest, was dropped")
	}
}
