--!strict
-- The types that features, such as Sync, use to talk to rbxls and the widget. docs/contributing/protocols.md has the rules.

-- What a handler may raise, and what a failed call raises. `mend` is the protocol's name for how to fix it.
export type RpcError = { code: string?, message: string, mend: string? }

-- One rbxls process, for one connection. After a reconnect it is a new table.
export type Peer = {
	id: string,
	connected: boolean,
	-- Yields. Raises an RpcError, whose code is "gone" if the peer disconnected first.
	call: (method: string, params: any) -> any,
	-- Never yields, and does nothing once the peer has left.
	notify: (method: string, params: any) -> (),
	onGone: (callback: () -> ()) -> (),
}

-- A handler's thread is never killed. Long work checks `cancelled` as it goes.
export type Request = { peer: Peer, cancelled: boolean }
export type Handler = (params: any, request: Request) -> any

export type Status = {
	project: string,
	state: "ok" | "waiting" | "error",
	text: string?,
	lastSync: number?, -- as from os.time
}

export type Question = { title: string, lines: { string }, choices: { string } }

export type Switch = { text: string, button: string, onClick: () -> () }

export type App = {
	plugin: Plugin,
	handlers: { [string]: Handler },
	-- Registers a handler for calls and notifications. One peer's notifications run one at a
	-- time, and its calls start after the notifications before them have returned.
	handle: (method: string, handler: Handler) -> (),
	-- In the editor, calls back for each process that connects.
	onPeer: (callback: (Peer) -> ()) -> (),
	onUnload: (callback: () -> ()) -> (),
	-- Sets or removes a row of the widget.
	setStatus: (key: string, status: Status?) -> (),
	-- Sets or removes the widget's one switch.
	setSwitch: (switch: Switch?) -> (),
	-- Shows a card in the widget until a choice is made. Returns a function that removes it.
	ask: (question: Question, onChoice: (choice: string) -> ()) -> () -> (),
}

return {}
