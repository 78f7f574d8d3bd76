--!strict
-- Each end proves that it has the user's secret, without sending it. The hub goes first,
-- so another program on the port learns nothing about the place.

local HttpService = game:GetService("HttpService")

local Config = require(script.Parent.Parent.Config)
local Json = require(script.Parent.Parent.Json)
local Stream = require(script.Parent.Stream)
local hmac = require(script.Parent.Hmac)

local VERSION, OLDEST_VERSION = 2, 2
local TIMEOUT = 10

export type Member = { address: number, id: string }

-- Returns the connected processes. On failure it returns nil, and the reason if the hub gave one.
return function(stream: Stream.Stream, member: { id: string, studio: any }): ({ Member }?, string?)
	local refusal: string? = nil
	local function expect(kind: string): any
		local timeout = task.delay(TIMEOUT, stream.close)
		local header, text = stream.receive()
		pcall(task.cancel, timeout)
		local ok, payload = pcall(Json.decode, text)
		if not (header and ok and type(payload) == "table") then
			return nil
		elseif header.kind == "refused" then
			refusal = tostring(payload.reason)
		end
		return if header.kind == kind then payload else nil
	end

	local nonce = HttpService:GenerateGUID(false)
	stream.send({ kind = "hello" }, { version = VERSION, oldest = OLDEST_VERSION, plugin = true, nonce = nonce })
	local challenge = expect("challenge")
	if challenge == nil then
		return nil, refusal
	end

	local function proofOf(prover: string): string
		return hmac(Config.secret, `rbxls {prover} {Config.port} {nonce} {challenge.nonce}`)
	end
	if challenge.proof ~= proofOf("hub") then
		stream.send({ kind = "refused" }, { reason = "secret" })
		return nil, "secret"
	end
	stream.trust()
	stream.send({ kind = "proof" }, { proof = proofOf("member"), member = member })
	local welcome = expect("welcome")
	return welcome and welcome.members, refusal
end
