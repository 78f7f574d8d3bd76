package simstudio

import (
	"context"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func definePlugin(c *engine.Catalog) {
	c.Override("Plugin", engine.Model{Members: engine.Members{
		"Unloading":       member.Modelled,
		"CreateToolbar":   member.Query(func(c engine.Call) any { return addChild(c.Self, "PluginToolbar", c.Text(1)) }),
		"GetStudioUserId": member.Query(func(c engine.Call) any { return studioOf(c.Self).options.UserID }),
	}.With(engine.Behaviour{Call: createWindow}, "CreateDockWidgetPluginGui", "CreateDockWidgetPluginGuiAsync")})
	c.Override("PluginToolbar", engine.Model{Members: engine.Members{
		"CreateButton": member.Query(func(c engine.Call) any { return addChild(c.Self, "PluginToolbarButton", c.Text(1)) }),
	}})
	c.Override("PluginToolbarButton", engine.Model{Members: engine.Members{"Click": member.Modelled, "SetActive": {Fidelity: engine.Inert}}})
	c.Override("GuiButton", engine.Model{Members: engine.Members{}.With(member.Modelled, "Activated", "MouseButton1Click")})
}

func addChild(parent *engine.Instance, class, name string) *engine.Instance {
	child := parent.Side().New(class)
	child.SetName(name)
	child.SetParent(parent)
	return child
}

func createWindow(c engine.Call) vm.Result {
	id := c.Text(1)
	userdata := c.Required(2).AsUserdata()
	if c.World.VM.TypeName(c.Arg(2)) != "DockWidgetPluginGuiInfo" {
		c.World.Fail("Unable to cast value to DockWidgetPluginGuiInfo")
	}
	window := addChild(c.Self.Side().Service("PluginGuiService"), "DockWidgetPluginGui", id)
	window.Store("Enabled", userdata.Data.(datatype.DockWidgetInfo).Enabled)
	return returnLater(c, window.Value())
}

// process is the state of a DataModel: its copy of the plugin, and the life of its connections.
type process struct {
	plugin *engine.Instance
	ctx    context.Context
	end    context.CancelFunc
}

func (p *process) Trace(m *vm.Marker) { m.Mark(p.plugin.Value()) }

func (s *Studio) processOf(side *engine.Side) *process {
	p := engine.StateOf[process](side.Game)
	if p.ctx == nil {
		p.ctx, p.end = context.WithCancel(s.ctx)
	}
	return p
}

func (s *Studio) loadPlugin(side *engine.Side) {
	if s.options.Plugin == nil {
		return
	}
	plugin := side.New("Plugin")
	s.processOf(side).plugin = plugin
	plugin.SetName("user_" + s.options.Plugin.Name + ".rbxmx")
	side.Build(s.options.Plugin).SetParent(plugin)
	for _, script := range plugin.Descendants() {
		if script.ClassName() == "Script" {
			code := side.NewContext(script)
			code.Security = api.PluginSecurity
			code.SetGlobal("plugin", plugin.Value())
			script.StartScriptIn(code)
		}
	}
}

// unloadPlugin gives the plugin no time to yield, as Studio may not.
func (s *Studio) unloadPlugin() {
	edit := s.processOf(s.edit)
	if edit.plugin == nil {
		return
	}
	edit.plugin.Fire("Unloading")
	s.world.Drain()
	edit.plugin.Discard()
	edit.plugin = nil
}

// UnloadPlugin does what disabling the plugin, or closing the place, does to it.
func (s *Studio) UnloadPlugin() error { return s.do(s.unloadPlugin) }

// ReloadPlugin does what installing the plugin again does to it.
func (s *Studio) ReloadPlugin() error {
	return s.do(func() {
		s.unloadPlugin()
		s.loadPlugin(s.edit)
	})
}
