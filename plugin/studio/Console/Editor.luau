--!strict
-- The editor's log may repeat a playtest's lines. This marks each line, so that rbxls can
-- drop the repeats. The Go side is internal/studio/control/duplicates.go.

local History = require(script.Parent.History)
local Probes = require(script.Parent.Probes)

-- A game's first lines come before its server's probe, so each line is held this many seconds in case one follows.
local HOLD_SECONDS = 1
local MAX_HELD = 10000
local COMPARED_BYTES = 200

-- Counts the texts that this plugin has printed and that have not appeared in the log yet.
local printed: { [string]: number } = {}

local function format(...: any): string
	local texts = table.pack(...)
	for index = 1, texts.n do
		texts[index] = tostring(texts[index])
	end
	return table.concat(texts, " ", 1, texts.n)
end

local function tracked(show: (string) -> ()): (...any) -> ()
	return function(...: any)
		local message = format(...)
		local key = string.sub(message, 1, COMPARED_BYTES)
		printed[key] = (printed[key] or 0) + 1
		show(message)
	end
end

local function takePrinted(line: History.Line): boolean
	local key = string.sub(line.text, 1, COMPARED_BYTES)
	local count = printed[key]
	printed[key] = if count and count > 1 then count - 1 else nil
	return count ~= nil
end

-- Lines from this print and warn are marked as the editor's own.
local Editor = { print = tracked(print), warn = tracked(warn), format = format }

function Editor.start()
	local held: { History.Line } = {}
	local probeAt: number? = nil

	local function release(early: boolean?)
		local lines = held
		held = {}
		for _, line in lines do
			line.early = early
			History.add(line)
		end
	end

	-- Releases lines after HOLD_SECONDS. Newer ones stay, since a probe may still follow them.
	local function releaseOld()
		while #held > 0 do
			local count = #held
			local newest = held[count]
			task.wait(HOLD_SECONDS)
			if held[count] == newest then
				local old = held
				held = table.move(old, count + 1, #old, 1, {})
				for index = 1, count do
					History.add(old[index])
				end
			else
				return -- they were released meanwhile
			end
		end
	end

	History.release = release
	History.take = function(line: History.Line)
		line.shared = History.seenProbes[Probes.SERVER]
		line.probeAt = probeAt
		if line.probe then
			probeAt = line.at
			release(true)
			History.add(line)
		elseif takePrinted(line) then
			line.own = true
			History.add(line)
		else
			table.insert(held, line)
			if #held == MAX_HELD then
				release(nil)
			elseif #held == 1 then
				task.spawn(releaseOld)
			end
		end
	end
end

return Editor
