package core

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineValues(c *engine.Catalog) {
	c.Define("ValueBase", engine.Model{ChangedCarries: "Value"})
	// These clamp their values, which is not modelled.
	c.Define("IntConstrainedValue", engine.Model{Members: engine.Members{}.With(member.Unsupported, "Value", "ConstrainedValue")})
	c.Define("DoubleConstrainedValue", engine.Model{Members: engine.Members{}.With(member.Unsupported, "Value", "ConstrainedValue")})
}
