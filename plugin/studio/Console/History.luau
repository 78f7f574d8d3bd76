--!strict
-- This copy's console lines, numbered from 1, in limited memory. Prints have their own
-- buffer, so that a flood of them cannot push out an error.

local Capture = require(script.Parent.Capture)
local Place = require(script.Parent.Parent.Place)
local Probes = require(script.Parent.Probes)
local Text = require(script.Parent.Parent.Text)

local MAX_TEXT = 8 * 1024
local BYTES_PER_LINE = 256
local MAX_BATCH = 512 * 1024

-- The Go side is internal/studio/control.
export type Line = {
	level: string,
	text: string,
	stack: string?,
	side: string,
	player: string?,
	at: number, -- Unix seconds
	time: number, -- seconds since this copy loaded
	test: string?, -- the id of the playtest's server
	number: number?, -- in that server's history
	dropped: number?,
	probe: boolean?,
	-- See Editor.luau.
	early: boolean?,
	shared: boolean?,
	own: boolean?,
	probeAt: number?,
}

type LineBuffer = {
	lines: { [number]: Line },
	numbers: { [number]: number },
	first: number,
	last: number,
	bytesLeft: number,
}

local function newLineBuffer(bytesLeft: number): LineBuffer
	return { lines = {}, numbers = {}, first = 1, last = 0, bytesLeft = bytesLeft }
end

local function sizeOf(line: Line): number
	return #line.text + #(line.stack or "") + BYTES_PER_LINE
end

local prints = newLineBuffer(4 * 1024 * 1024)
local rest = newLineBuffer(1024 * 1024)
local startedAt = Capture.unixTime()

local History = {
	-- The number of the newest line.
	last = 0,
	-- The probes that have appeared in this copy's log.
	seenProbes = {} :: { [string]: true },
	-- True while this DataModel may end at any moment. No line may be held back then.
	closing = false,
	-- Called with each line after it is added.
	onLine = function(_line: Line) end,
	-- Adds the lines that are being held back.
	release = function() end,
	-- Like `release`, and also adds a line that is waiting for its stack.
	flush = function() end,
}

local function newLine(level: string, text: string, stack: string?, at: number): Line
	return { level = level, text = text, stack = stack, side = Place.role, at = at, time = at - startedAt }
end

-- On a server, marks a line as part of its playtest.
local function tagWithPlaytest(line: Line, number: number?)
	if Place.role == "server" then
		line.test = Place.id
		line.number = number
		line.time = math.max(0, line.at - startedAt)
	end
end

function History.add(line: Line)
	local lineBuffer = if not line.probe and (line.level == "print" or line.level == "info") then prints else rest
	History.last += 1
	tagWithPlaytest(line, History.last)
	lineBuffer.last += 1
	lineBuffer.lines[lineBuffer.last] = line
	lineBuffer.numbers[lineBuffer.last] = History.last
	lineBuffer.bytesLeft -= sizeOf(line)
	while lineBuffer.bytesLeft < 0 do
		lineBuffer.bytesLeft += sizeOf(lineBuffer.lines[lineBuffer.first])
		lineBuffer.lines[lineBuffer.first], lineBuffer.numbers[lineBuffer.first] = nil, nil
		lineBuffer.first += 1
	end
	History.onLine(line)
end

local function firstAfter(lineBuffer: LineBuffer, cursor: number): number
	local index = lineBuffer.last + 1
	while index > lineBuffer.first and lineBuffer.numbers[index - 1] > cursor do
		index -= 1
	end
	return index
end

-- Returns a batch of the lines after a cursor, and the next cursor. If lines were lost, it adds a notice.
function History.read(cursor: number): ({ Line }, number)
	local next = { [prints] = firstAfter(prints, cursor), [rest] = firstAfter(rest, cursor) }
	local lines = {}
	local size = 0
	local dropped = 0
	while cursor < History.last and size < MAX_BATCH do
		local printFirst = (prints.numbers[next[prints]] or math.huge) < (rest.numbers[next[rest]] or math.huge)
		local lineBuffer = if printFirst then prints else rest
		local index = next[lineBuffer]
		table.insert(lines, lineBuffer.lines[index])
		size += sizeOf(lineBuffer.lines[index])
		dropped += lineBuffer.numbers[index] - cursor - 1
		cursor = lineBuffer.numbers[index]
		next[lineBuffer] = index + 1
	end
	if dropped > 0 then
		local notice = newLine(
			"warn",
			`{dropped} lines of output were dropped, because they came too fast.`,
			nil,
			Capture.unixTime()
		)
		notice.dropped = dropped
		notice.shared = History.seenProbes[Probes.SERVER]
		tagWithPlaytest(notice, nil)
		table.insert(lines, notice)
	end
	return lines, cursor
end

-- Called with each line of this copy's log. Editor and Merge replace this and `release`, to hold lines back.
History.take = History.add

-- Returns a function that stops recording.
function History.record(): () -> ()
	local capture = Capture.start(function(level: string, text: string, stack: string, at: number)
		local line = newLine(level, Text.clip(text, MAX_TEXT), Text.clip(stack, MAX_TEXT), at)
		if Probes.includes(text) then
			History.seenProbes[text] = true
			if text ~= Probes.SERVER or Place.role == "client" then
				return
			end
			line.probe = true
		end
		History.take(line)
	end, Place.role ~= "edit")
	function History.flush()
		capture.flush()
		History.release()
	end
	return capture.stop
end

return History
