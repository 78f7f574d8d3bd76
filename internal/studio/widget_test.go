package studio_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func (r rig) expectBanner(t *testing.T, title, color string) {
	t.Helper()
	r.studio.WaitForWidget(t, title)
	labels, err := r.studio.Labels()
	check(t, err)
	equal(t, map[bool]string{true: "green", false: "red"}[labels[0].Background.G > labels[0].Background.R], color)
}

func TestTheWidgetShowsTheState(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		r.expectBanner(t, "Ready", "green")
		r.run(t, `_G.app.setStatus("b", { project = "<b>Shop\255", state = "ok", lastSync = 3723 })
			_G.app.setStatus("a", { project = "Obby", state = "error", text = "a.json is broken" })`)
		r.expectBanner(t, "Needs attention", "red")
		clock := r.studio.Run(t, `return os.date("%X", 3723)`)[0]
		equal(t, strings.Split(r.studio.Widget(t), "\n")[2:], []string{"Obby", "a.json is broken", `<b>Shop\xFF`, "In sync", "Last sync at " + clock})

		r.run(t, `_G.app.setStatus("a", nil)`)
		r.expectBanner(t, "Ready", "green")
		r.bridge.Close()
		r.expectBanner(t, "Not connected", "red")
	})
}

func TestAQuestionOpensTheWidgetAndIsAnsweredOnce(t *testing.T) {
	connected(t, func(t *testing.T, r rig) {
		r.studio.Click(t, "rbxls")
		equal(t, r.studio.Widget(t), "")
		r.run(t, `_G.answers = {}
			local function note(choice) table.insert(_G.answers, choice) end
			_G.app.ask({ title = "Delete?", lines = table.create(5000, "Part"), choices = { "Accept", "Decline" } }, note)
			_G.withdraw = _G.app.ask({ title = "Other", lines = {}, choices = { "OK" } }, note)`)
		r.studio.WaitForWidget(t, "Part\nand 4800 more\nOther")
		r.studio.Click(t, "Decline")
		r.run(t, "_G.withdraw()")
		equal(t, strings.Count(r.studio.Widget(t), "\n"), 1)
		equal(t, r.run(t, "return _G.answers"), any([]any{"Decline"}))
	})
}

func TestAFeatureThatCannotStartLeavesTheRestWorking(t *testing.T) {
	t.Parallel()
	r := connect(t, studiotest.Options{EditPlugin: func(plugin *tree.Instance) {
		plugin.Child("Jobs").Properties["Source"] = `return function() error("no luck") end`
	}})
	r.studio.WaitForWidget(t, "no luck")
	equal(t, r.run(t, "return 1"), any(1.0))
}
