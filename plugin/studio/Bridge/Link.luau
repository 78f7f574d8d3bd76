--!strict
-- The type that Socket and Polling both return: an ordered stream of text, in both directions.

export type Link = {
	transport: "websocket" | "polling",
	-- Yields for more text. Returns nil once the link has ended.
	read: () -> string?,
	-- Sends a frame. The function is called as late as possible, so that the frame holds more. May yield.
	write: (frame: () -> string) -> (),
	-- Ends the link. Never yields.
	close: () -> (),
}

return {}
