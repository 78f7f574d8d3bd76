local Check = require(game:GetService("ReplicatedStorage").Shared.Check)

return function()
	local words

	local function format(text, args)
		words:SetEntryValue("Format", "", "", "en-us", text)
		return words:GetTranslator("en-us"):FormatByKey("Format", args)
	end

	beforeEach(function()
		words = Instance.new("LocalizationTable")
		words:SetEntries({
			{ Key = "Greeting", Source = "Hello {Name}!", Values = { es = "Hola {Name}!" } },
			{ Key = "From", Source = "From {1:translate}", Values = { es = "De {1:translate}" } },
			{ Source = "London", Values = { es = "Londres" } },
			{ Source = "Screen", Values = { es = "Pantalla" } },
			{ Source = "Screen", Context = "Window", Values = { es = "Mosquitero" } },
		})
	end)

	it("formats by key, in the locale's language or the source's", function()
		expect(words:GetTranslator("es-es"):FormatByKey("Greeting", { Name = "Ana" })).to.equal("Hola Ana!")
		expect(words:GetTranslator("en-us"):FormatByKey("Greeting", { Name = "Ana" })).to.equal("Hello Ana!")
		expect(words:GetTranslator("es"):FormatByKey("From", { "London" })).to.equal("De Londres")
	end)

	it("fails for a missing key or argument", function()
		expect(Check.calling(words:GetTranslator("es"), "FormatByKey", "Farewell")).to.throw()
		expect(Check.calling(words:GetTranslator("es"), "FormatByKey", "Greeting")).to.throw()
		expect(Check.calling(words:GetTranslator("es"), "FormatByKey", "Greeting", { "Ana" })).to.throw()
	end)

	it("follows format specifiers", function()
		expect(format("{1:int} {2:fixed} {2:num} {3:HEX} {3:hex}", { 1234, -1234.5, 1023 })).to.equal(
			"1234 -1234.50 -1,234.50 3FF 3ff"
		)
		expect(format("{1:datetime} {1:iso8601}", { 1507642690 })).to.equal("2017-10-10 13:38:10 2017-10-10T13:38:10Z")
	end)

	it("translates a source, by its context", function()
		local translator = words:GetTranslator("es")
		expect(translator:Translate(workspace, "Screen")).to.equal("Pantalla")
		expect(translator:Translate(Check.make("Part", "Window"), "Screen")).to.equal("Mosquitero")
	end)

	it("searches the tables above its own", function()
		local inner = Check.make("LocalizationTable", "Inner", words)
		expect(inner:GetTranslator("es"):Translate(workspace, "London")).to.equal("Londres")
	end)

	it("edits entries", function()
		words:SetEntryKey("", "London", "", "City")
		words:SetEntryValue("City", "", "", "IT", "Londra")
		expect(words:GetTranslator("it"):FormatByKey("City")).to.equal("Londra")
		expect(Check.calling(words, "SetEntryKey", "City", "", "", "Greeting")).to.throw()
		words:RemoveTargetLocale("it")
		expect(Check.calling(words:GetTranslator("it"), "FormatByKey", "City")).to.throw()
		words:RemoveEntry("City", "", "")
		expect(#words:GetEntries()).to.equal(4)
	end)
end
