package sim_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

func TestResettingToAnUnknownDefaultIsUnsupported(t *testing.T) {
	w := simtest.New(t, engine.Options{})
	w.Run(w.Open(engine.Server), `pcall(function() Instance.new("Part"):ResetPropertyToDefault("Position") end)`)
	uses := w.TakeUnsupported()
	if len(uses) != 1 || !strings.Contains(uses[0].Message, "The default value of Part.Position") {
		t.Errorf("unsupported uses: %v", uses)
	}
}
