package web

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func definePages(c *engine.Catalog) {
	c.Define("Pages", engine.Model{Members: engine.Members{
		"IsFinished":             member.Computed(func(i *engine.Instance) any { return engine.StateOf[pager](i).finished() }),
		"GetCurrentPage":         member.Query(currentPage),
		"AdvanceToNextPageAsync": member.Limited(member.Method(advancePage), "pages show the moment of the first request"),
	}})
	c.DefineEach([]string{"DataStoreKeyPages", "DataStoreListingPages"}, engine.Model{Members: engine.Members{"Cursor": member.Computed(func(i *engine.Instance) any {
		if p := engine.StateOf[pager](i); !p.finished() {
			return p.cursor(p.start + p.size - 1)
		}
		return ""
	})}})
}

// pager is the state of a Pages instance.
type pager struct {
	start, size, count int
	item               func(n int) any
	cursor             func(n int) string
	// send makes the request for another page, where that has a cost.
	send func(engine.Call, member.Reply) vm.Result
}

func (p *pager) finished() bool { return p.start+p.size >= p.count }

func newPages[T any](side *engine.Side, class string, items []T, size int, convert func(T) any) (*engine.Instance, *pager) {
	pages := side.New(class)
	p := engine.StateOf[pager](pages)
	*p = pager{size: size, count: len(items), item: func(n int) any { return convert(items[n]) }}
	return pages, p
}

func currentPage(c engine.Call) any {
	p, page := engine.StateOf[pager](c.Self), c.World.VM.NewTable(0, 0)
	for n := p.start; n < min(p.start+p.size, p.count); n++ {
		page.Append(c.World.ToLuau(p.item(n)))
	}
	return page.Value()
}

func advancePage(c engine.Call) vm.Result {
	p := engine.StateOf[pager](c.Self)
	if p.finished() {
		c.World.Fail("No pages to advance to")
	}
	turn := func() []any {
		p.start += p.size
		return nil
	}
	if p.send != nil {
		return p.send(c, turn)
	}
	return member.AsyncMethod(func(engine.Call) member.Reply { return turn }).Call(c)
}

func emptyPages(c engine.Call, class string) *engine.Instance {
	pages, _ := newPages[any](c.Self.Side(), class, nil, 1, nil)
	return pages
}
