--!strict
-- Base64, for sending bytes in JSON. Go encodes a []byte the same way.

local ALPHABET = buffer.fromstring("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")

local VALUES = buffer.create(256)
for index = 0, 63 do
	buffer.writeu8(VALUES, buffer.readu8(ALPHABET, index), index)
end

-- The two digits for each 12 bits. This table is for speed: a picture has millions, and Studio freezes meanwhile.
local PAIRS = table.create(4096)
for bits = 0, 4095 do
	PAIRS[bits + 1] = buffer.readu8(ALPHABET, bits // 64) + buffer.readu8(ALPHABET, bits % 64) * 0x100
end

local Base64 = {}

function Base64.encode(bytes: string): string
	local padding = -#bytes % 3
	local padded = bytes .. string.rep("\0", padding)
	local text = buffer.create(#padded // 3 * 4)
	for group = 0, #padded // 3 - 1 do
		local a, b, c = string.byte(padded, group * 3 + 1, group * 3 + 3)
		buffer.writeu32(text, group * 4, PAIRS[a * 16 + b // 16 + 1] + PAIRS[b % 16 * 256 + c + 1] * 0x10000)
	end
	return buffer.readstring(text, 0, buffer.len(text) - padding) .. string.rep("=", padding)
end

function Base64.decode(text: string): string
	local bytes = buffer.create(#text // 4 * 3)
	for group = 0, #text // 4 - 1 do
		local bits = 0
		for digit = 1, 4 do
			bits = bits * 64 + buffer.readu8(VALUES, string.byte(text, group * 4 + digit))
		end
		for byte = 0, 2 do
			buffer.writeu8(bytes, group * 3 + byte, bit32.extract(bits, 16 - 8 * byte, 8))
		end
	end
	local _, padding = string.gsub(string.sub(text, -2), "=", "")
	return buffer.readstring(bytes, 0, buffer.len(bytes) - padding)
end

return Base64
