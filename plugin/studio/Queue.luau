--!strict
-- A first-in, first-out queue with one reader.

export type Queue<T> = {
	push: (item: T) -> (),
	-- Returns the next item, or nil when there is none now.
	poll: () -> T?,
	-- Yields for the next item. Returns nil once the queue is closed and empty.
	take: () -> T?,
	close: () -> (),
}

local Queue = {}

function Queue.new<T>(): Queue<T>
	local items: { [number]: T } = {}
	local first = 1
	local last = 0
	local closed = false
	local taker: thread? = nil

	local function wake()
		if taker then
			-- Deferred, so that push runs no other code, and a burst of items wakes the reader once.
			task.defer(taker)
			taker = nil
		end
	end

	local function poll(): T?
		if first > last then
			return nil
		end
		local item = items[first]
		items[first] = nil
		first += 1
		return item
	end

	return {
		push = function(item: T)
			if not closed then
				last += 1
				items[last] = item
				wake()
			end
		end,
		poll = poll,
		take = function(): T?
			if first > last and not closed then
				taker = coroutine.running()
				coroutine.yield()
			end
			return poll()
		end,
		close = function()
			closed = true
			wake()
		end,
	}
end

return Queue
