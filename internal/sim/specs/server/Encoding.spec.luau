local EncodingService = game:GetService("EncodingService")
local HttpService = game:GetService("HttpService")
local Check = require(game:GetService("ReplicatedStorage").Shared.Check)

return function()
	local long = string.rep("abc", 1000)

	it("writes and reads Base64", function()
		expect(buffer.tostring(EncodingService:Base64Encode(buffer.fromstring("Hi\255?")))).to.equal("SGn/Pw==")
		expect(buffer.tostring(EncodingService:Base64Decode(buffer.fromstring("SGn/Pw==")))).to.equal("Hi\255?")
		expect(Check.calling(EncodingService, "Base64Decode", buffer.fromstring("!!!!"))).to.throw()
	end)

	it("hashes a buffer as it does a string", function()
		local hash = EncodingService:ComputeBufferHash(buffer.fromstring("abc"), Enum.HashAlgorithm.Sha256)
		expect(buffer.tostring(hash)).to.equal(EncodingService:ComputeStringHash("abc", Enum.HashAlgorithm.Sha256))
	end)

	it("compresses, and says what size that was", function()
		local zstd = Enum.CompressionAlgorithm.Zstd
		for _, text in { "", "a", long } do
			local small = EncodingService:CompressBuffer(buffer.fromstring(text), zstd)
			expect(buffer.len(small) < 100).to.equal(true)
			expect(EncodingService:GetDecompressedBufferSize(small, zstd)).to.equal(#text)
			expect(buffer.tostring(EncodingService:DecompressBuffer(small, zstd))).to.equal(text)
		end
		expect(EncodingService:GetDecompressedBufferSize(buffer.fromstring(long), zstd)).to.equal(nil)
		expect(Check.calling(EncodingService, "DecompressBuffer", buffer.fromstring(long), zstd)).to.throw()
	end)

	it("keeps buffers in JSON, compressed where that is shorter", function()
		expect(HttpService:JSONEncode({ buffer.fromstring("Hi") })).to.equal(
			'[{"m":null,"t":"buffer","base64":"SGk="}]'
		)
		local json = HttpService:JSONEncode({ short = buffer.fromstring("Hi"), long = buffer.fromstring(long) })
		expect(string.find(json, "zbase64")).to.be.ok()
		expect(buffer.tostring(HttpService:JSONDecode(json).short)).to.equal("Hi")
		expect(buffer.tostring(HttpService:JSONDecode(json).long)).to.equal(long)
	end)

	it("copies a buffer through a bindable", function()
		local echo, bytes = Instance.new("BindableFunction"), buffer.fromstring("Hi")
		echo.OnInvoke = function(given)
			return given
		end
		expect(echo:Invoke(bytes)).never.to.equal(bytes)
		expect(buffer.tostring(echo:Invoke(bytes))).to.equal("Hi")
	end)
end
