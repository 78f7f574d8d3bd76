--!strict
-- Buffers a job's output until rbxls fetches it. When the buffer is full, lines are counted and dropped.

local Base64 = require(script.Parent.Parent.Base64)
local Queue = require(script.Parent.Parent.Queue)
local Text = require(script.Parent.Parent.Text)

local MAX_BUFFERED = 16 * 1024 * 1024
local BYTES_PER_LINE = 128

export type Event = { kind: string, text: string?, bytes: string?, stack: string?, time: number? }

export type Output = {
	log: (level: string, message: string, stack: string) -> (),
	emit: (text: string) -> (),
	close: () -> (),
	-- Yields for events. Returns none once the output is closed and all were fetched.
	fetch: () -> { Event },
}

local Output = {}

function Output.new(): Output
	local events: Queue.Queue<Event> = Queue.new()
	local startedAt = os.clock()
	local buffered, dropped = 0, 0

	local function reportDropped()
		if dropped > 0 then
			local text = `{dropped} lines of output were dropped, because they came too fast.`
			events.push({ kind = "warn", text = text, time = os.clock() - startedAt })
			dropped = 0
		end
	end

	return {
		log = function(level, message: string, stack: string)
			if buffered > MAX_BUFFERED then
				dropped += 1
				return
			end
			message = Text.clip(message, MAX_BUFFERED)
			buffered += #message + #stack + BYTES_PER_LINE
			local event: Event = { kind = level, text = message, stack = stack, time = os.clock() - startedAt }
			if not utf8.len(message) then
				event.text = nil
				event.bytes = Base64.encode(message)
			end
			events.push(event)
		end,
		emit = function(text: string)
			reportDropped()
			events.push({ kind = "emit", text = text, time = os.clock() - startedAt })
		end,
		close = events.close,
		fetch = function(): { Event }
			local batch = { events.take() }
			reportDropped()
			for event in events.poll do
				table.insert(batch, event)
			end
			buffered = 0
			return batch
		end,
	}
end

return Output
