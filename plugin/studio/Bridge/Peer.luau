--!strict
-- Calls and notifications between this plugin copy and one rbxls process.

local Json = require(script.Parent.Parent.Json)
local Queue = require(script.Parent.Parent.Queue)
local Stream = require(script.Parent.Stream)
local Text = require(script.Parent.Parent.Text)
local Types = require(script.Parent.Parent.Types)

-- A peer, with the functions that only the bridge calls.
export type Remote = {
	peer: Types.Peer,
	-- Never yields, and runs no handler itself.
	receive: (header: Stream.Header, payload: string) -> (),
	drop: () -> (),
}

local ERROR_METATABLE = {
	__tostring = function(err: Types.RpcError): string
		return if err.mend then `{err.message} {err.mend}` else err.message
	end,
}

local function toRpcError(raised: any): Types.RpcError
	if type(raised) == "table" and type(raised.message) == "string" then
		return { code = raised.code, message = raised.message, mend = raised.mend }
	end
	return { message = Text.of(raised) }
end

local function raise(err: Types.RpcError)
	error(setmetatable(err, ERROR_METATABLE))
end

local function gone(): Types.RpcError
	return { code = "gone", message = "rbxls went away before it answered" }
end

local function unknown(method: string?): Types.RpcError
	return {
		code = "unknown-method",
		message = `the plugin in Studio does not know "{method}"`,
		mend = "Run `rbxls plugin install`, then restart Studio.",
	}
end

local Peer = {}

function Peer.new(stream: Stream.Stream, address: number, id: string, handlers: { [string]: Types.Handler }): Remote
	local peer: Types.Peer
	local inbox: Queue.Queue<() -> ()> = Queue.new()
	local callers: { [number]: thread } = {}
	local requests: { [number]: Types.Request } = {}
	local goneCallbacks: { () -> () } = {}
	local lastId = 0

	local function send(header: Stream.Header, payload: any)
		if peer.connected then
			header.to = address
			stream.send(header, payload)
		end
	end

	peer = {
		id = id,
		connected = true,
		call = function(method: string, params: any): any
			if not peer.connected then
				raise(gone())
			end
			lastId += 1
			send({ kind = "call", id = lastId, method = method }, params)
			callers[lastId] = coroutine.running()
			local kind, text = coroutine.yield()
			if kind ~= "reply" then
				raise(if kind == "fail" then Json.decode(text) else gone())
			end
			return Json.decode(text)
		end,
		notify = function(method: string, params: any)
			send({ kind = "notify", method = method }, params)
		end,
		onGone = function(callback: () -> ())
			if peer.connected then
				table.insert(goneCallbacks, callback)
			else
				task.defer(callback)
			end
		end,
	}

	local function resumeCaller(callId: number, kind: string, text: string?)
		local caller = callers[callId]
		callers[callId] = nil
		if caller and coroutine.status(caller) == "suspended" then
			task.defer(caller, kind, text)
		end
	end

	local function handle(header: Stream.Header, text: string, request: Types.Request): any
		local handler = handlers[header.method :: string]
		if handler == nil then
			raise(unknown(header.method))
		end
		return handler(Json.decode(text), request)
	end

	local function answer(header: Stream.Header, text: string, request: Types.Request)
		local ok, raised = pcall(function()
			send({ kind = "reply", id = header.id }, (handle(header, text, request)))
		end)
		requests[header.id or 0] = nil
		if not ok then
			send({ kind = "fail", id = header.id }, toRpcError(raised))
		end
	end

	local function handleNotification(header: Stream.Header, text: string)
		local ok, raised = pcall(handle, header, text, { peer = peer, cancelled = false })
		if not ok and toRpcError(raised).code ~= "gone" then
			warn(`rbxls: {header.method}: {toRpcError(raised).message}`)
		end
	end

	task.spawn(function()
		local work = inbox.take()
		while work do
			work()
			work = inbox.take()
		end
	end)

	return {
		peer = peer,
		receive = function(header: Stream.Header, text: string)
			local callId = header.id or 0
			if header.kind == "reply" or header.kind == "fail" then
				resumeCaller(callId, header.kind, text)
			elseif header.kind == "cancel" and requests[callId] then
				requests[callId].cancelled = true
			elseif header.kind == "call" then
				local request = { peer = peer, cancelled = false }
				requests[callId] = request
				inbox.push(function()
					task.spawn(answer, header, text, request)
				end)
			elseif header.kind == "notify" then
				inbox.push(function()
					handleNotification(header, text)
				end)
			end
		end,
		drop = function()
			peer.connected = false
			inbox.close()
			for _, request in requests do
				request.cancelled = true
			end
			for callId in callers do
				resumeCaller(callId, "gone")
			end
			for _, callback in goneCallbacks do
				task.spawn(callback)
			end
		end,
	}
end

return Peer
