package simstudio

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// What a person in front of Studio can do and see.

// Command runs code as the command bar does, and returns its results as text. The code may yield.
func (s *Studio) Command(ctx context.Context, code string) ([]string, error) {
	var texts []string
	done := make(chan error, 1)
	finish := func(t *vm.Thread) vm.Result {
		for _, result := range t.ArgsFrom(2) {
			texts = append(texts, t.ToString(result))
		}
		if t.Arg(1).Truthy() {
			done <- nil
		} else {
			done <- errors.New(texts[0])
		}
		return t.Return()
	}
	s.post(func() {
		bar := s.edit.NewContext(nil)
		body, err := bar.Load(code, "CommandBar")
		if err != nil {
			done <- err
			return
		}
		caller, _ := bar.Load("local body, finish = ... finish(pcall(body))", "Studio")
		bar.Spawn(caller, body, s.world.VM.NewFunction("finish", finish))
	})
	select {
	case err := <-done:
		if err != nil {
			return nil, err
		}
		return texts, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.ctx.Done():
		return nil, ErrClosed
	}
}

// Save returns the place as saving it would store it.
func (s *Studio) Save() (place *tree.Instance, err error) {
	err = s.do(func() { place = engine.Save(s.edit.Game)[0] })
	return place, err
}

// UndoSteps names what can be undone, oldest first.
func (s *Studio) UndoSteps() (names []string, err error) {
	err = s.do(func() {
		for _, step := range historyOf(s.edit).undo {
			names = append(names, step.name)
		}
	})
	return names, err
}

// AddTeammate has another user join a Team Create session.
func (s *Studio) AddTeammate(name string, userID int64) error {
	return s.do(func() { players.AddEditor(s.edit, name, userID) })
}

// OpenStreams counts the WebStreamClients that no script has closed.
func (s *Studio) OpenStreams() (count int, err error) {
	err = s.do(func() { count = len(s.http.streams) })
	return count, err
}

// Label is a text in a plugin's window.
type Label struct {
	Text string
	// Background is the colour of the nearest opaque element at or behind it.
	Background value.Color3
}

// Labels returns what the plugin's open windows show, in reading order.
func (s *Studio) Labels() (labels []Label, err error) {
	err = s.do(func() {
		for _, element := range s.visibleTexts() {
			opaque := element
			for opaque.Parent().IsA("GuiObject") && engine.Get[float32](opaque, "BackgroundTransparency") == 1 {
				opaque = opaque.Parent()
			}
			labels = append(labels, Label{textOf(element), engine.Get[value.Color3](opaque, "BackgroundColor3")})
		}
	})
	return labels, err
}

// Click presses the first visible button with this text, or else the toolbar's
// button with this id. It reports whether there was one.
func (s *Studio) Click(text string) (found bool, err error) {
	err = s.do(func() {
		for _, element := range s.visibleTexts() {
			found = element.IsA("GuiButton") && textOf(element) == text
			if found {
				element.Fire("MouseButton1Click")
				element.Fire("Activated", vm.Nil, vm.Int(0))
				return
			}
		}
		if plugin := s.processOf(s.edit).plugin; plugin != nil {
			button := plugin.Find(true, func(i *engine.Instance) bool { return i.IsA("PluginToolbarButton") && i.Name() == text })
			found = button != nil
			if found {
				button.Fire("Click")
			}
		}
	})
	return found, err
}

func textOf(element *engine.Instance) string { return engine.Get[string](element, "Text") }

func (s *Studio) visibleTexts() (texts []*engine.Instance) {
	var visit func(*engine.Instance)
	visit = func(parent *engine.Instance) {
		elements := slices.DeleteFunc(slices.Clone(parent.Children()), func(child *engine.Instance) bool {
			return !child.IsA("GuiObject") || !engine.Get[bool](child, "Visible")
		})
		slices.SortStableFunc(elements, func(a, b *engine.Instance) int {
			return cmp.Compare(engine.Get[int32](a, "LayoutOrder"), engine.Get[int32](b, "LayoutOrder"))
		})
		for _, element := range elements {
			if element.Class().Member("Text") != nil {
				texts = append(texts, element)
			}
			visit(element)
		}
	}
	for _, window := range s.edit.Service("PluginGuiService").Children() {
		if engine.Get[bool](window, "Enabled") {
			visit(window)
		}
	}
	return texts
}
