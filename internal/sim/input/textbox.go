package input

import (
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineTextBox(c *engine.Catalog) {
	c.Define("TextBox", engine.Model{
		Members: engine.Members{
			"CaptureFocus": member.Action(func(c engine.Call) { devicesOf(c.Self.Side()).focus(c.Self) }),
			"IsFocused":    member.Query(func(c engine.Call) any { return devicesOf(c.Self.Side()).focused == c.Self }),
			"ReleaseFocus": member.Action(func(c engine.Call) {
				if d := devicesOf(c.Self.Side()); d.focused == c.Self {
					d.releaseFocus(c.Arg(1).Truthy(), nil)
				}
			}),
			"ReturnPressedFromOnScreenKeyboard": member.Inert,
		}.With(member.Modelled, "Focused", "FocusLost"),
		Moved: func(box *engine.Instance) {
			if service := box.Side().FindService("UserInputService"); service != nil && !box.InGame() {
				if d := devicesOf(box.Side()); d.focused == box {
					d.releaseFocus(false, nil)
				}
			}
		},
	})
}

const noCursor = int32(-1)

func (d *devices) focus(box *engine.Instance) {
	if d.focused == box || d.side.Role == engine.Server || !box.InGame() {
		return
	}
	d.releaseFocus(false, nil)
	d.focused = box
	if box.Get("ClearTextOnFocus") == true {
		box.Set("Text", "")
	}
	box.Set("CursorPosition", int32(len(engine.Get[string](box, "Text"))+1))
	member.Emit(box, "Focused")
	member.Emit(d.service(), "TextBoxFocused", box)
}

func (d *devices) releaseFocus(submitted bool, cause *engine.Instance) {
	box := d.focused
	if box == nil {
		return
	}
	d.focused = nil
	box.Set("CursorPosition", noCursor)
	box.Set("SelectionStart", noCursor)
	member.Emit(box, "FocusLost", submitted, cause)
	member.Emit(d.service(), "TextBoxFocusReleased", box)
}

// selection returns a box's text, and the bytes of it that typing would replace.
func selection(box *engine.Instance) (text string, from, to int) {
	text = engine.Get[string](box, "Text")
	offset := func(property string, fallback int) int {
		if position := engine.Get[int32](box, property); position > 0 {
			return min(int(position)-1, len(text))
		}
		return fallback
	}
	cursor := offset("CursorPosition", len(text))
	anchor := offset("SelectionStart", cursor)
	return text, min(cursor, anchor), max(cursor, anchor)
}

func replaceText(box *engine.Instance, from, to int, with string) {
	if text := engine.Get[string](box, "Text"); box.Get("TextEditable") == true {
		box.Set("SelectionStart", noCursor)
		box.Set("CursorPosition", int32(from+len(with)+1))
		box.Set("Text", text[:from]+with+text[to:])
	}
}

func (d *devices) typeText(typed string) {
	if box := d.focused; box != nil {
		if box.Get("MultiLine") != true {
			typed = strings.ReplaceAll(typed, "\n", " ")
		}
		_, from, to := selection(box)
		replaceText(box, from, to, typed)
	}
}

func (d *devices) editText(key string) {
	box := d.focused
	if box == nil {
		return
	}
	text, from, to := selection(box)
	if from == to && (key == "Backspace" || key == "Left") {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	} else if from == to && (key == "Delete" || key == "Right") {
		_, size := utf8.DecodeRuneInString(text[to:])
		to += size
	}
	if cursor, moves := map[string]int{"Left": from, "Right": to, "Home": 0, "End": len(text)}[key]; moves {
		box.Set("SelectionStart", noCursor)
		box.Set("CursorPosition", int32(cursor+1))
	} else if key == "Backspace" || key == "Delete" {
		replaceText(box, from, to, "")
	}
}
