package explore

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/testenv"
)

func TestAnyTextStaysTextInAStep(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.SampledFrom([]byte("a1 \"\\\n\r\x00\xff\xc3\xa9]{"))).Draw(t, "text"))
		step := Step{Player: "P" + text, Call: "Send", Args: []any{text, Table{{text, Path(text)}}}}
		file := syntax.Parse(Declarations(step)[0] + "\n" + step.Code())
		if len(file.Errors) > 0 || len(file.Body.Stats) != 2 {
			t.Fatalf("%s: %v", step.Code(), file.Errors)
		}
		if got := file.Body.Stats[1].(*syntax.CallStat).Call.Args[0].(*syntax.StringExpr).Value; got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
}
