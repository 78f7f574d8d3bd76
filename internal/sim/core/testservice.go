package core

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineTestService(c *engine.Catalog) {
	say := func(level engine.Level, prefix string) engine.Behaviour {
		return member.Action(func(c engine.Call) { c.Self.Side().Log(level, prefix+c.Text(1)) })
	}
	check := func(passed string, level engine.Level, failed string) engine.Behaviour {
		return member.Action(func(c engine.Call) {
			if c.Arg(1).Truthy() {
				c.Self.Side().Log(engine.LevelInfo, passed+c.Text(2))
			} else {
				c.Self.Side().Log(level, failed+c.Text(2))
			}
		})
	}
	c.Define("TestService", engine.Model{Members: engine.Members{
		"Message":    say(engine.LevelInfo, "TestService: "),
		"Checkpoint": say(engine.LevelInfo, "Test checkpoint: "),
		"Error":      say(engine.LevelError, "TestService: "),
		"Check":      check("Check passed: ", engine.LevelError, "Check failed: "),
		"Warn":       check("Warning passed: ", engine.LevelWarn, "Warning: "),
		"Done":       member.Action(func(c engine.Call) { c.Self.Side().Log(engine.LevelInfo, "Testing Done") }),
	}})
}
