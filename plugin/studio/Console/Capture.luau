--!strict
-- Listens to this DataModel's output, and joins each stack to the line before it.

local LogService = game:GetService("LogService")

local MAX_FRAMES = 64

local LEVELS = {
	[Enum.MessageType.MessageOutput] = "print",
	[Enum.MessageType.MessageInfo] = "info",
	[Enum.MessageType.MessageWarning] = "warn",
	[Enum.MessageType.MessageError] = "error",
}

-- `at` is when the line arrived, in Unix seconds.
export type Sink = (level: string, text: string, stack: string, at: number) -> ()
-- `flush` passes on a line that is waiting for its stack.
export type Capture = { flush: () -> (), stop: () -> () }

type Entry = { message: string, messageType: Enum.MessageType, at: number }

local function unixTime(): number
	return DateTime.now().UnixTimestampMillis / 1000
end

local function newStackJoiner(sink: Sink): ((Entry) -> (), () -> ())
	local pending: { level: string, text: string, at: number, frames: { string }? }? = nil
	local flushDue = false

	local function flush()
		local line = pending
		if line then
			pending = nil
			sink(line.level, line.text, table.concat(line.frames or {}, "\n"), line.at)
		end
	end

	local function flushSoon()
		flushDue = true
		task.delay(0, function()
			flushDue = false
			flush()
		end)
	end

	local function addEntry(entry: Entry)
		local level = LEVELS[entry.messageType] or "print"
		local text = entry.message
		if pending and level == "info" then
			if pending.frames == nil and text == "Stack Begin" then
				pending.frames = {}
				return
			elseif pending.frames and text == "Stack End" then
				flush()
				return
			elseif pending.frames then
				if #pending.frames < MAX_FRAMES then
					table.insert(pending.frames, text)
				end
				return
			end
		end
		flush()
		if level == "print" or level == "info" then
			sink(level, text, "", entry.at)
		else
			pending = { level = level, text = text, at = entry.at }
			if not flushDue then
				flushSoon()
			end
		end
	end
	return addEntry, flush
end

-- In some Studios the history is empty, or does not grow.
local function history(): { Entry }
	local ok, entries = pcall(LogService.GetLogHistory, LogService)
	return if ok then entries else {}
end

-- MessageOut fires late, so its first lines may also be the last lines of the history. Returns how many are.
local function overlap(before: { Entry }, received: { Entry }): number
	local logged = #history() - #before
	for count = math.min(#before, #received - math.max(logged, 0)), 1, -1 do
		local same = true
		for index = 1, count do
			same = same and received[index].message == before[#before - count + index].message
		end
		if same then
			return count
		end
	end
	return 0
end

local Capture = { unixTime = unixTime }

-- With `fromTheStart`, it first passes on the earlier lines that Studio still has.
function Capture.start(sink: Sink, fromTheStart: boolean): Capture
	local addEntry, flush = newStackJoiner(sink)
	local before = if fromTheStart then history() else {}
	local began = unixTime()
	for index, entry in before do
		before[index] = { message = entry.message, messageType = entry.messageType, at = began }
	end
	local early: { Entry }? = if #before > 0 then {} else nil

	local function catchUp()
		local received = early
		if received then
			early = nil
			table.move(received, overlap(before, received) + 1, #received, #before + 1, before)
			for _, entry in before do
				addEntry(entry)
			end
			table.clear(before)
		end
	end
	if early then
		task.delay(0, catchUp)
	end

	local connection = LogService.MessageOut:Connect(function(message: string, messageType: Enum.MessageType)
		local entry = { message = message, messageType = messageType, at = unixTime() }
		if early then
			table.insert(early, entry)
		else
			addEntry(entry)
		end
	end)
	return {
		flush = function()
			catchUp()
			flush()
		end,
		stop = function()
			connection:Disconnect()
		end,
	}
end

return Capture
