--!strict
-- This copy's console lines, numbered from 1, in bounded memory. Prints are kept
-- apart from the rest, so that a flood of them pushes out no error.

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
}

type Shelf = { lines: { [number]: Line }, numbers: { [number]: number }, first: number, last: number, room: number }

local function newShelf(room: number): Shelf
	return { lines = {}, numbers = {}, first = 1, last = 0, room = room }
end

local function sizeOf(line: Line): number
	return #line.text + #(line.stack or "") + BYTES_PER_LINE
end

local prints, rest = newShelf(4 * 1024 * 1024), newShelf(1024 * 1024)
local began = Capture.unixTime()

local History = {
	-- The number of the newest line.
	last = 0,
	-- The probes that this copy has heard.
	heard = {} :: { [string]: true },
	-- Set while this DataModel may end at any moment, when no line may be held back.
	closing = false,
	-- Hears each line once it is kept.
	onLine = function(_line: Line) end,
	-- Keeps the lines that are held back.
	release = function() end,
	-- Keeps those, and a line that is waiting for its stack.
	flush = function() end,
}

local function newLine(level: string, text: string, stack: string?, at: number): Line
	return { level = level, text = text, stack = stack, side = Place.role, at = at, time = at - began }
end

-- Makes a line part of this server's playtest.
local function adopt(line: Line, number: number?)
	if Place.role == "server" then
		line.test, line.number, line.time = Place.id, number, math.max(0, line.at - began)
	end
end

function History.add(line: Line)
	local shelf = if not line.probe and (line.level == "print" or line.level == "info") then prints else rest
	History.last += 1
	adopt(line, History.last)
	shelf.last += 1
	shelf.lines[shelf.last], shelf.numbers[shelf.last] = line, History.last
	shelf.room -= sizeOf(line)
	while shelf.room < 0 do
		shelf.room += sizeOf(shelf.lines[shelf.first])
		shelf.lines[shelf.first], shelf.numbers[shelf.first] = nil, nil
		shelf.first += 1
	end
	History.onLine(line)
end

local function firstAfter(shelf: Shelf, cursor: number): number
	local index = shelf.last + 1
	while index > shelf.first and shelf.numbers[index - 1] > cursor do
		index -= 1
	end
	return index
end

-- Returns a batch of the lines after a cursor, and the next cursor. One line tells of any that are lost.
function History.read(cursor: number): ({ Line }, number)
	local next = { [prints] = firstAfter(prints, cursor), [rest] = firstAfter(rest, cursor) }
	local lines, size, dropped = {}, 0, 0
	while cursor < History.last and size < MAX_BATCH do
		local printFirst = (prints.numbers[next[prints]] or math.huge) < (rest.numbers[next[rest]] or math.huge)
		local shelf = if printFirst then prints else rest
		local index = next[shelf]
		table.insert(lines, shelf.lines[index])
		size += sizeOf(shelf.lines[index])
		dropped += shelf.numbers[index] - cursor - 1
		cursor, next[shelf] = shelf.numbers[index], index + 1
	end
	if dropped > 0 then
		local notice = newLine(
			"warn",
			`{dropped} lines of output were dropped, because they came too fast.`,
			nil,
			Capture.unixTime()
		)
		notice.dropped, notice.shared = dropped, History.heard[Probes.SERVER]
		adopt(notice, nil)
		table.insert(lines, notice)
	end
	return lines, cursor
end

-- Takes each line that this copy hears. A copy that holds lines back replaces it, and `release`.
History.take = History.add

-- Returns a function that stops recording.
function History.record(): () -> ()
	local capture = Capture.start(function(level: string, text: string, stack: string, at: number)
		local line = newLine(level, Text.clip(text, MAX_TEXT), Text.clip(stack, MAX_TEXT), at)
		if Probes.includes(text) then
			History.heard[text] = true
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
