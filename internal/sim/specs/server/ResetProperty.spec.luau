local Check = require(game:GetService("ReplicatedStorage").Shared.Check)

return function()
	it("resets one property, and reports the change once", function()
		local label = Instance.new("TextLabel")
		label.Rotation = 45
		label.Text = "Kept"
		local changes = Check.record(label:GetPropertyChangedSignal("Rotation"))
		label:ResetPropertyToDefault("Rotation")
		label:ResetPropertyToDefault("Rotation")
		expect(label.Rotation).to.equal(0)
		expect(label.Text).to.equal("Kept")
		expect(changes()).to.equal("fired")
	end)

	it("resets to what a new instance has", function()
		local part = Check.make("Part", "Door")
		part.Size = Vector3.one
		part.Material = Enum.Material.Wood
		part.CanCollide = false
		for _, property in { "Name", "Size", "Material", "CanCollide" } do
			part:ResetPropertyToDefault(property)
			expect(part[property]).to.equal(Instance.new("Part")[property])
		end
	end)

	it("clears a reference", function()
		local holder = Instance.new("ObjectValue")
		holder.Value = workspace
		holder:ResetPropertyToDefault("Value")
		expect(holder.Value).to.equal(nil)
	end)

	it("refuses what a script cannot assign", function()
		for _, name in { "Colour", "Destroy", "Touched", "ClassName", "Mass" } do
			expect(Check.calling(Instance.new("Part"), "ResetPropertyToDefault", name)).to.throw(name)
		end
		expect(Check.calling(Instance.new("Script"), "ResetPropertyToDefault", "Source")).to.throw("lacking capability")
	end)
end
