package report

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/testing/event"
)

func TestLocalsStayTextInTheTerminalAndThePage(t *testing.T) {
	events := failure(event.Error{Message: "no", File: "a.luau", Line: 2, Stack: []event.Frame{
		{File: "Packages/p.luau", Line: 1, Dependency: true, Locals: map[string]string{"inner": "1"}},
		{File: "a.luau", Line: 2, Locals: map[string]string{"part": "<script>\x1b[2J\nFAIL", "other": "true"}, Uses: []string{"part"}},
	}})
	if text := render(Screen{}, events...); !strings.Contains(text, `part = <script>\x1B[2J\nFAIL`) || strings.Contains(text, "other") || strings.Contains(text, "inner") {
		t.Errorf("the terminal shows:\n%s", text)
	}
	record := &Record{Cases: []event.Case{events[0].(event.Case)}}
	page := string(Page(record, PageOptions{}))
	for _, part := range []string{"<details><summary><code>Packages/p.luau:1", "inner = 1", "<details open><summary><code>a.luau:2", "part = &lt;script&gt;", "other = true"} {
		if !strings.Contains(page, part) {
			t.Errorf("%q is not in:\n%s", part, page)
		}
	}
}
