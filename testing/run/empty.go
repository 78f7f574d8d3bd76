package run

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

const listTests = "`rbxls test --list` shows each test with its file and line."

// checkThatTestsRan returns an error when the run, or a part of a file that was asked for, has no test.
func (t *testRun) checkThatTestsRan(ctx context.Context) error {
	options := t.options
	stream := t.stream
	switch {
	case options.Rerun != nil:
		stream.excuseEmpty()
		return nil
	case options.Shard.Count > 1 && !stream.hasRunnableTests():
		return emptyShard(ctx, options, stream)
	case stream.isEmpty():
		return t.nothingFound()
	}
	if options.Selection.Name != "" {
		return nil // it may have left nothing of a pick
	}
	for _, file := range slices.Sorted(maps.Keys(t.seen.unmet)) {
		if picks := t.seen.unmet[file]; len(picks) > 0 && t.seen.ours[file] {
			fault := &diag.Diagnostic{File: file, Line: picks[0].Line, Message: "no test is declared here", Fix: listTests}
			if picks[0].Line == 0 {
				fault.Message = fmt.Sprintf("there is no test or block named %q", site{Path: picks[0].Path}.name())
			}
			return fault
		}
	}
	return nil
}

// emptyShard passes only when other shards have tests to run, so that a whole matrix cannot pass with none.
func emptyShard(ctx context.Context, options TestOptions, stream *Stream) error {
	shard := options.Shard
	options.Shard = Shard{}
	options.List = true
	_, err := Report(ctx, func(event.Event) {}, func(whole *Stream) error {
		if err := Tests(ctx, options, whole); err != nil || whole.hasRunnableTests() {
			return err
		}
		return whole.allSkipped()
	})
	if err != nil {
		return err
	}
	stream.excuseEmpty()
	if stream.isEmpty() {
		stream.log(warningLog(&diag.Diagnostic{Message: fmt.Sprintf("No test falls to shard %d of %d.", shard.Index, shard.Count)}))
	}
	return nil
}

func (t *testRun) nothingFound() error {
	fault := &diag.Diagnostic{Message: "no tests found"}
	if name := t.options.Selection.Name; name != "" {
		fault.Message += fmt.Sprintf(" with %q in their name", name)
	}
	switch partial := t.options.Selection.isPartial(); {
	case partial && t.answered.testEZ:
		fault.Fix = fmt.Sprintf("`rbxls test --list` shows the tests under the roots that %s gives to TestBootstrap:run.", t.runners[0].file())
	case partial:
		fault.Fix = listTests
	case t.answered.testEZ:
		fault.Fix = fmt.Sprintf("No spec with a test lies under the roots that %s gives to TestBootstrap:run.", t.runners[0].file())
	case len(t.jest.specs) > 0:
		fault.Fix = "Jest selects no file. Check testMatch in jest.config, and that the tests lie under its folder."
	default:
		fault.Fix = t.whereTestsMayBe()
	}
	return fault
}
