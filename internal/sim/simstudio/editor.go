package simstudio

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// EditorQuirks are ways in which the script editor may behave.
type EditorQuirks struct {
	// Drafts is Drafts mode: an edit made through the editor leaves Source alone until it is committed.
	Drafts bool
	// UndoRecordsEditor puts the editor's changes in the undo history. Studio has been seen to leave them out.
	UndoRecordsEditor bool
}

// draft is the state of a script whose text in the editor is not committed.
type draft struct {
	text   string
	exists bool
}

// CommitDrafts commits every draft, as the Drafts window does.
func (s *Studio) CommitDrafts() error {
	return s.do(func() {
		for _, script := range s.edit.Game.Descendants() {
			if d := engine.FindState[draft](script); d != nil && d.exists {
				d.exists = false
				setSource(script, d.text)
			}
		}
	})
}

// document is the state of a ScriptDocument: a tab in the script editor.
type document struct{ script *engine.Instance }

func (d *document) Trace(m *vm.Marker) { m.Mark(d.script.Value()) }

func defineEditor(c *engine.Catalog) {
	c.Override("ScriptEditorService", engine.Model{Members: engine.Members{
		"UpdateSourceAsync":       {Call: updateSource},
		"OpenScriptDocumentAsync": {Call: openDocument},
		"GetEditorSource":         member.Query(func(c engine.Call) any { return sourceOf(scriptArg(c)) }),
		"FindScriptDocument":      member.Query(func(c engine.Call) any { return documentOf(scriptArg(c)) }),
		"GetScriptDocuments":      member.Query(func(c engine.Call) any { return c.World.List(slices.Clone(c.Self.Children())) }),
	}.With(member.Modelled, "TextDocumentDidOpen", "TextDocumentDidChange", "TextDocumentDidClose")})
	c.Override("ScriptDocument", engine.Model{Members: engine.Members{
		"GetScript":     member.Query(func(c engine.Call) any { return scriptOf(c) }),
		"GetText":       member.Query(getText),
		"GetLineCount":  member.Query(func(c engine.Call) any { return strings.Count(sourceOf(scriptOf(c)), "\n") + 1 }),
		"IsCommandBar":  member.Query(func(engine.Call) any { return false }),
		"EditTextAsync": {Call: editText},
		"CloseAsync":    {Call: closeDocument},
	}})
}

// sourceOf returns the text that the editor shows.
func sourceOf(script *engine.Instance) string {
	if d := engine.FindState[draft](script); d != nil && d.exists {
		return d.text
	}
	return engine.Get[string](script, "Source")
}

func editorQuirks(script *engine.Instance) EditorQuirks { return studioOf(script).options.EditorQuirks }

func setSource(script *engine.Instance, text string) {
	if !editorQuirks(script).UndoRecordsEditor {
		h := historyOf(script.Side())
		h.unrecorded = script
		defer func() { h.unrecorded = nil }()
	}
	script.Set("Source", text)
}

func scriptOf(c engine.Call) *engine.Instance { return engine.StateOf[document](c.Self).script }

func scriptArg(c engine.Call) *engine.Instance {
	script := c.Instance(1)
	if script.Class().Member("Source") == nil {
		c.World.Fail("Unable to cast %s to LuaSourceContainer", script.ClassName())
	}
	return script
}

func documentOf(script *engine.Instance) *engine.Instance {
	return script.Side().Service("ScriptEditorService").Find(false, func(tab *engine.Instance) bool {
		return engine.StateOf[document](tab).script == script
	})
}

func updateSource(c engine.Call) vm.Result {
	script := scriptArg(c)
	old := sourceOf(script)
	updated := c.Thread.Call(c.Callback(2).Function, vm.String(old)) // raises if the callback yields
	if !updated.IsNil() {
		text, isText := updated.AsString()
		if !isText {
			c.World.Fail("The callback of UpdateSourceAsync must return a string or nil")
		}
		replaceText(script, 0, len(old), text)
	}
	return returnLater(c)
}

func replaceText(script *engine.Instance, start, end int, text string) {
	w := script.World()
	old := sourceOf(script)
	if old[start:end] == text {
		return
	}
	edited := old[:start] + text + old[end:]
	if editorQuirks(script).Drafts {
		*engine.StateOf[draft](script) = draft{edited, edited != engine.Get[string](script, "Source")}
	} else {
		setSource(script, edited)
	}
	if tab := documentOf(script); tab != nil {
		position := func(offset int) vm.Value {
			return member.Dictionary(w, "line", strings.Count(old[:offset], "\n")+1, "character", offset-strings.LastIndexByte(old[:offset], '\n'))
		}
		change := member.Dictionary(w, "range", member.Dictionary(w, "start", position(start), "end", position(end)), "text", text)
		tab.Parent().Fire("TextDocumentDidChange", tab.Value(), w.VM.NewList(change).Value())
	}
}

// offsetArg reads a line and a column in bytes, both counted from 1.
func offsetArg(c engine.Call, n int, text string) int {
	lines := strings.Split(text, "\n")
	line := int(c.Number(n))
	column := int(c.Number(n + 1))
	if line < 1 || line > len(lines) || column < 1 || column > len(lines[line-1])+1 {
		c.World.Fail("Invalid range")
	}
	offset := column - 1
	for _, before := range lines[:line-1] {
		offset += len(before) + 1
	}
	if offset < len(text) && !utf8.RuneStart(text[offset]) {
		c.World.Fail("Invalid range")
	}
	return offset
}

// rangeArgs reads up to two positions. One that is left out is that end of the text.
func rangeArgs(c engine.Call, n int, text string) (start, end int) {
	end = len(text)
	if !c.Arg(n).IsNil() {
		start = offsetArg(c, n, text)
	}
	if !c.Arg(n + 2).IsNil() {
		end = offsetArg(c, n+2, text)
	}
	if end < start {
		c.World.Fail("Invalid range")
	}
	return start, end
}

func getText(c engine.Call) any {
	text := sourceOf(scriptOf(c))
	start, end := rangeArgs(c, 1, text)
	return text[start:end]
}

func editText(c engine.Call) vm.Result {
	c.Required(5)
	start, end := rangeArgs(c, 2, sourceOf(scriptOf(c)))
	if !utf8.ValidString(c.Text(1)) {
		c.World.Fail("The text is not valid UTF-8")
	}
	replaceText(scriptOf(c), start, end, c.Text(1))
	return returnLater(c, vm.True)
}

func openDocument(c engine.Call) vm.Result {
	if script := scriptArg(c); documentOf(script) == nil {
		tab := c.Self.Side().New("ScriptDocument")
		engine.StateOf[document](tab).script = script
		tab.SetName(script.FullName())
		tab.SetParent(c.Self)
		c.Self.Fire("TextDocumentDidOpen", tab.Value())
	}
	return returnLater(c, vm.True)
}

func closeDocument(c engine.Call) vm.Result {
	if editor := c.Self.Parent(); editor != nil {
		editor.Fire("TextDocumentDidClose", c.Self.Value())
		c.Self.SetParent(nil)
	}
	return returnLater(c, vm.True)
}
