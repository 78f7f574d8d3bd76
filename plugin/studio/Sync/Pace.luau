--!strict
-- Keeps Studio responsive during long work.

local SLICE_SECONDS = 0.012
local MAX_CONCURRENT = 32

local Pace = {}

-- Returns a function to call between steps. It yields for a frame after every SLICE_SECONDS of work.
function Pace.new(): () -> ()
	local started = os.clock()
	return function()
		if os.clock() - started > SLICE_SECONDS then
			task.wait()
			started = os.clock()
		end
	end
end

-- Runs jobs that may yield concurrently, and waits for all of them. They must not raise an error.
function Pace.all(jobs: { () -> () })
	local pace = Pace.new()
	local running = 0
	for _, job in jobs do
		running += 1
		task.spawn(function()
			job()
			running -= 1
		end)
		pace()
		while running >= MAX_CONCURRENT do
			task.wait()
		end
	end
	while running > 0 do
		task.wait()
	end
end

return Pace
