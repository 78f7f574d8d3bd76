package datatype

import "github.com/rbxls/rbxls/internal/roblox/value"

// unknownAbsorption is a placeholder for a material's acoustic absorption, which Roblox does not publish.
const unknownAbsorption = -1

func definePhysicalProperties(cat *catalog) {
	type T = value.PhysicalProperties
	d := define[T](cat, "PhysicalProperties", quotedName)
	d.function("new", newPhysicalProperties)
	d.limit("the materials Air and Water are unsupported")
	d.tostring(func(p T) string {
		absorption := precise(p.AcousticAbsorption)
		if p.AcousticAbsorption == unknownAbsorption {
			absorption = "?"
		}
		return precise(p.Density, p.Friction, p.Elasticity, p.FrictionWeight, p.ElasticityWeight) + ", " + absorption
	})
	d.number("Density", func(p T) float32 { return p.Density })
	d.number("Friction", func(p T) float32 { return p.Friction })
	d.number("Elasticity", func(p T) float32 { return p.Elasticity })
	d.number("FrictionWeight", func(p T) float32 { return p.FrictionWeight })
	d.number("ElasticityWeight", func(p T) float32 { return p.ElasticityWeight })
	d.computed("AcousticAbsorption", func(c call, p T) any {
		if p.AcousticAbsorption == unknownAbsorption {
			c.unsupported("PhysicalProperties.AcousticAbsorption of a material")
		}
		return p.AcousticAbsorption
	})
	d.limit("unsupported for properties made from a material")
}

// MaterialProperties is value.MaterialProperties as scripts get it, with its absorption marked as unknown.
func MaterialProperties(material string) (value.PhysicalProperties, bool) {
	properties, known := value.MaterialProperties(material)
	properties.AcousticAbsorption = unknownAbsorption
	return properties, known
}

func newPhysicalProperties(c call) any {
	switch c.ArgCount() {
	case 1:
		material := c.castItem(1, "Material")
		properties, known := MaterialProperties(material.Name)
		if !known {
			c.unsupported("PhysicalProperties.new(" + pathOf(material) + ")")
		}
		return properties
	case 3, 5, 6:
		return value.PhysicalProperties{
			Custom: true, Density: c.float(1), Friction: c.float(2), Elasticity: c.float(3),
			FrictionWeight: float32(c.OptNumber(4, 1)), ElasticityWeight: float32(c.OptNumber(5, 1)),
			AcousticAbsorption: float32(c.OptNumber(6, 1)),
		}.Clamped()
	}
	return c.failCount()
}
