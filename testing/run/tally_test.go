package run

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

func TestRepeatsAreCountedWhetherOrNotLinesCanWait(t *testing.T) {
	for live, want := range map[bool][]string{
		false: {"hello 0", "broken 3", "hello 0", "broken 0"},
		true:  {"hello 0", "broken 0", "hello 0", "broken 0", "broken 2"},
	} {
		var got []string
		console := newTally(
			func(line target.Log) event.Log { return event.Log{Player: line.Player, Message: line.Message} },
			func(log event.Log) { got = append(got, fmt.Sprint(log.Message, " ", log.Count)) })
		if live {
			console.stream()
		}
		hello, broken := target.Log{Level: event.LevelPrint, Message: "hello"}, target.Log{Level: event.LevelError, Message: "broken"}
		elsewhere, calledOtherwise := broken, broken
		elsewhere.Player, calledOtherwise.Stack = "Mina", callstack.Stack{{Chunk: "another caller"}}
		for at, line := range []target.Log{hello, broken, hello, broken, elsewhere, calledOtherwise} {
			line.Time = float64(at)
			console.add(line)
		}
		console.flush()
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("live %v (-want +got):\n%s", live, diff)
		}
	}
}
