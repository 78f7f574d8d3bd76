package gui

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineGUIPages(c *engine.Catalog) {
	turn := func(target func(c engine.Call, pages []*engine.Instance, current int) int) engine.Behaviour {
		return member.Limited(member.Action(func(c engine.Call) {
			pages := layout.Items(c.Self)
			if index := target(c, pages, layout.PageIndex(c.Self, pages)); len(pages) > 0 {
				showPage(c.Self, pages[(index%len(pages)+len(pages))%len(pages)])
			}
		}), "the page is there at once")
	}
	step := func(by int) engine.Behaviour {
		return turn(func(c engine.Call, pages []*engine.Instance, current int) int {
			if c.Self.Get("Circular") == true {
				return current + by
			}
			return max(min(current+by, len(pages)-1), 0)
		})
	}
	c.Define("UIPageLayout", engine.Model{Members: engine.Members{
		"CurrentPage": member.Computed(func(i *engine.Instance) any { return shownPage(i) }),
		"Next":        step(1),
		"Previous":    step(-1),
		"JumpToIndex": turn(func(c engine.Call, _ []*engine.Instance, _ int) int { return int(member.IDArg(c, 1)) }),
		"JumpTo": turn(func(c engine.Call, pages []*engine.Instance, _ int) int {
			index := slices.Index(pages, c.Instance(1))
			if index < 0 {
				c.World.Fail("The page passed to JumpTo is not one of this UIPageLayout's")
			}
			return index
		}),
	}.With(member.Modelled, "PageEnter", "PageLeave", "Stopped")})
}

func shownPage(pager *engine.Instance) *engine.Instance {
	if pages := layout.Items(pager); len(pages) > 0 {
		return pages[layout.PageIndex(pager, pages)]
	}
	return nil
}

func showPage(pager, page *engine.Instance) {
	w := pager.World()
	old := shownPage(pager)
	if page == old {
		return
	}
	engine.StateOf[layout.Paging](pager).Page = page
	guiPropertyStored(pager, "CurrentPage")
	pager.Changed("CurrentPage")
	member.Emit(pager, "PageLeave", old)
	member.Emit(pager, "PageEnter", page)
	if pager.Get("Animated") == true {
		w.After(engine.TicksOf(member.NumberOf(pager, "TweenTime")), func() {
			if shownPage(pager) == page {
				member.Emit(pager, "Stopped", page)
			}
		}, pager.Value())
	}
}
