--!strict
-- Messages over a link. Each is two lines, a header and a payload. A frame may hold
-- several messages or a part of one. The Go side is internal/studio/wire.

local Json = require(script.Parent.Parent.Json)
local Link = require(script.Parent.Link)
local Queue = require(script.Parent.Parent.Queue)

-- Studio refuses to post over 1 MB.
local MAX_FRAME = 768 * 1024
local MAX_PAYLOAD = 256 * 1024 * 1024
-- The limit for headers, and for payloads until the handshake is done.
local MAX_SHORT_LINE = 64 * 1024

export type Header = { kind: string, to: number?, from: number?, id: number?, method: string? }

export type Stream = {
	transport: string,
	-- Queues a message. Raises if it is too large.
	send: (header: Header, payload: any) -> (),
	-- Yields for a message: its header and its payload's text. Returns nil at the end.
	receive: () -> (Header?, string),
	-- Lets payloads be of full size from now on.
	trust: () -> (),
	-- Ends the stream now.
	close: () -> (),
	-- Ends it once what is queued has been written.
	finish: () -> (),
}

-- Returns where to end a piece that starts at `from` and has at most `bytesLeft` bytes, without cutting a character.
local function frameEnd(text: string, from: number, bytesLeft: number): number
	local last = math.min(#text, from + bytesLeft - 1)
	while last < #text and last >= from and bit32.band(string.byte(text, last + 1), 0xC0) == 0x80 do
		last -= 1
	end
	return last
end

local function writeAll(link: Link.Link, outbox: Queue.Queue<string>, isOpen: () -> boolean)
	local text = outbox.take()
	local from = 1

	local function nextFrame(): string
		local pieces = {}
		local bytesLeft = MAX_FRAME
		while text do
			local last = frameEnd(text, from, bytesLeft)
			table.insert(pieces, string.sub(text, from, last))
			bytesLeft -= last - from + 1
			if last < #text then
				from = last + 1
				break
			end
			text = outbox.poll()
			from = 1
		end
		return table.concat(pieces)
	end

	while text and isOpen() do
		link.write(nextFrame)
		text = text or outbox.take()
	end
	link.close()
end

-- Returns a function that reads a line. That returns nil at the end, and for a line that is over the limit.
local function lineReader(link: Link.Link): (limit: number) -> string?
	local text: string? = ""
	local from = 1
	return function(limit: number): string?
		local pieces = {}
		local bytesLeft = limit
		while text do
			local newline = string.find(text, "\n", from, true)
			table.insert(pieces, string.sub(text, from, if newline then newline - 1 else #text))
			bytesLeft -= #pieces[#pieces]
			if bytesLeft < 0 then
				break
			elseif newline then
				from = newline + 1
				return table.concat(pieces)
			end
			text = link.read()
			from = 1
		end
		return nil
	end
end

local Stream = {}

function Stream.new(link: Link.Link): Stream
	local outbox: Queue.Queue<string> = Queue.new()
	local readLine = lineReader(link)
	local open = true
	local maxPayload = MAX_SHORT_LINE
	task.spawn(writeAll, link, outbox, function()
		return open
	end)

	local function close()
		open = false
		outbox.close()
		link.close()
	end

	return {
		transport = link.transport,
		send = function(header: Header, payload: any)
			local text = Json.encode(payload)
			if #text > MAX_PAYLOAD then
				error(`a message of {#text // 2 ^ 20} MB is over the bridge's limit of {MAX_PAYLOAD // 2 ^ 20} MB`, 0)
			end
			outbox.push(`{Json.encode(header)}\n{text}\n`)
		end,
		receive = function(): (Header?, string)
			local first = readLine(MAX_SHORT_LINE)
			local second = first and readLine(maxPayload)
			local ok, header = pcall(Json.decode, first)
			if second and ok and type(header) == "table" then
				return header, second
			end
			close()
			return nil, ""
		end,
		trust = function()
			maxPayload = MAX_PAYLOAD
		end,
		close = close,
		finish = outbox.close,
	}
end

return Stream
