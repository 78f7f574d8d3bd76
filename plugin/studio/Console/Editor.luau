--!strict
-- The edit copy's log may repeat a playtest's. This marks its lines, so that rbxls
-- can tell the editor's own from the repeats. The Go side is internal/studio/control/repeats.go.

local History = require(script.Parent.History)
local Probes = require(script.Parent.Probes)

-- A game's first lines come before its server's probe, so each line waits this many seconds for one.
local HOLD_SECONDS = 1
local MAX_HELD = 10000
local COMPARED_BYTES = 200

-- Counts what this plugin has printed, and the log has yet to give back.
local printed: { [string]: number } = {}

local function format(...: any): string
	local texts = table.pack(...)
	for index = 1, texts.n do
		texts[index] = tostring(texts[index])
	end
	return table.concat(texts, " ", 1, texts.n)
end

local function marking(show: (string) -> ()): (...any) -> ()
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

-- What these print is known to be the editor's.
local Editor = { print = marking(print), warn = marking(warn), format = format }

function Editor.start()
	local held: { History.Line } = {}

	local function release(early: boolean?)
		local lines = held
		held = {}
		for _, line in lines do
			line.early = early
			History.add(line)
		end
	end

	-- Lines of the last second stay, since a probe may be just behind them.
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
		line.shared = History.heard[Probes.SERVER]
		if line.probe then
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
