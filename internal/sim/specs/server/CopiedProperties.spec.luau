-- A copy shares its original's properties until one of the two writes.
return function()
	it("keeps a write to a clone or to its original from the other", function()
		local original = Instance.new("Part")
		original.Transparency = 0.5
		original.Reflectance = 0.5
		local first, second = original:Clone(), original:Clone()
		first.Transparency = 1
		original.Reflectance = 1
		second.Anchored = true
		expect(original.Transparency).to.equal(0.5)
		expect(second.Transparency).to.equal(0.5)
		expect(first.Reflectance).to.equal(0.5)
		expect(second.Reflectance).to.equal(0.5)
		expect(original.Anchored).to.equal(false)
		expect(first.Anchored).to.equal(false)
	end)

	it("points a clone's references at the clone, and leaves the original's", function()
		local model = Instance.new("Model")
		local part = Instance.new("Part", model)
		model.PrimaryPart = part
		local clone = model:Clone()
		expect(clone.PrimaryPart).to.equal(clone.Part)
		expect(model.PrimaryPart).to.equal(part)
	end)

	it("gives no other instance an attribute, a tag or a listener", function()
		local marked, plain = Instance.new("Folder"), Instance.new("Folder")
		local changes = 0
		marked:SetAttribute("Level", 1)
		marked:AddTag("Marked")
		marked.Changed:Connect(function()
			changes += 1
		end)
		plain.Name = "Plain"
		task.wait()
		expect(plain:GetAttribute("Level")).to.equal(nil)
		expect(plain:HasTag("Marked")).to.equal(false)
		expect(changes).to.equal(0)
	end)
end
