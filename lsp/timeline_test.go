package lsp

import (
	"strings"
	"testing"
)

func TestAnErrorOpensItsTimeline(t *testing.T) {
	e := startHunted(t, map[string]string{scenarioFile: "return function(world)\nworld:Boot()\nerror('no')\nend"})
	opens := func(file, title string) {
		t.Helper()
		open := e.fix(file, 3, title)
		e.execute(open.Command, open.Arguments[0])
		if page := readFile(t, e.documents[len(e.documents)-1].FsPath()); !strings.Contains(page, "acquireVsCodeApi") {
			t.Errorf("%s opened %q", title, e.documents)
		}
		e.execute(commandClear)
		if _, err := e.try(open.Command, open.Arguments[0]); err == nil {
			t.Errorf("%s opened a file that is no result", title)
		}
	}
	e.runLens(scenarioFile, 1)
	opens(scenarioFile, "Open the timeline of Joins")
	e.execute(commandHunt, object{"runs": 6, "players": 1})
	opens(mainScript, "Open the timeline")
	e.write(mainScript, "\n\nerror('at once')")
	e.execute(commandPlay, object{"duration": 0.1})
	opens(mainScript, "Open the timeline")
}
