--!strict
-- A link made of HTTP requests: one that waits for text, and one that sends it.

local Http = require(script.Parent.Http)
local Link = require(script.Parent.Link)
local Queue = require(script.Parent.Parent.Queue)

-- Every POST has a body, in case Studio requires one.
local EMPTY_BODY = "\n"

return function(): Link.Link?
	Http.throttle()
	local token = Http.request("/poll", EMPTY_BODY)
	if token == nil or not string.match(token, "^%w+$") then
		return nil
	end
	local received: Queue.Queue<string> = Queue.new()
	local open = true
	local sends = 0

	local function close()
		if open then
			open = false
			received.close()
			task.spawn(Http.request, `/poll/{token}/close`, EMPTY_BODY)
		end
	end

	-- The next request is sent before this one's text is handled. If handling it crashes
	-- Studio, the hub then has an open connection and sees it break.
	task.spawn(function()
		local count = 0
		while open do
			count += 1
			Http.throttle()
			local text = Http.request(`/poll/{token}/receive/{count}`, EMPTY_BODY)
			if text then
				received.push(text)
			else
				close()
			end
		end
	end)

	return {
		transport = "polling",
		read = received.take,
		write = function(frame: () -> string)
			Http.throttle()
			sends += 1
			if open and not Http.request(`/poll/{token}/send/{sends}`, frame()) then
				close()
			end
		end,
		close = close,
	}
end
