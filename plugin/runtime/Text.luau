--!strict
-- Makes users' values and strings safe to send.

local Text = {}

-- tostring, for values whose __tostring may raise.
function Text.of(value: any): string
	local ok, text = pcall(tostring, value)
	return if ok then text else `({type(value)} whose __tostring fails)`
end

-- JSONEncode refuses invalid UTF-8, so stray bytes are written as \xNN.
function Text.valid(text: string): string
	local pieces = {}
	local from = 1
	while true do
		local length, stray = utf8.len(text, from)
		if length then
			table.insert(pieces, string.sub(text, from))
			return table.concat(pieces)
		end
		local at = stray :: number
		table.insert(pieces, string.sub(text, from, at - 1))
		table.insert(pieces, string.format("\\x%02X", string.byte(text, at)))
		from = at + 1
	end
end

-- Cuts a text to about `limit` bytes, between characters.
function Text.clip(text: string, limit: number): string
	if #text <= limit then
		return text
	end
	local kept = string.gsub(string.sub(text, 1, limit), "[\194-\244][\128-\191]*$", "")
	return kept .. "..."
end

-- Copies a value for JSONEncode, with each string in it clipped and made valid.
function Text.sendable(value: any, limit: number): any
	if type(value) == "string" then
		return Text.valid(Text.clip(value, limit))
	elseif type(value) ~= "table" then
		return value
	end
	local copy = {}
	for key, item in value do
		copy[key] = Text.sendable(item, limit)
	end
	return copy
end

return Text
