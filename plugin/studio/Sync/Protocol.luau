--!strict
-- The shapes of sync's messages, which docs/contributing/protocols.md describes.

local Base64 = require(script.Parent.Parent.Base64)

export type Text = string | { bytes: string }

export type Setting = { key: string, value: any, unreadable: boolean? }

export type State = {
	id: number,
	parent: number,
	name: Text,
	class: string,
	source: Text?,
	digest: string?,
	runContext: string?,
	opened: boolean?,
	added: boolean?,
	draft: boolean?,
}

export type Changes = { states: { State }, gone: { number }, stamp: string?, foreign: boolean? }

export type Op = {
	op: string?,
	id: number,
	parent: number?,
	name: Text?,
	class: string?,
	source: Text?,
	settings: { Setting }?,
	model: string?,
}

export type Patch = { key: string, label: string, ops: { Op }, more: boolean? }

export type Refusal = { op: number, key: string?, message: string, stale: boolean? }

export type Card = { id: string, title: string, lines: { string }?, choices: { string } }

export type Status = {
	key: string,
	project: string,
	state: ("ok" | "waiting" | "error")?,
	text: string?,
	lastSync: number?,
	cards: { Card }?,
}

export type Dump = {
	roots: { { id: number, alone: boolean? } },
	properties: { [string]: { Setting } }?,
	sealed: { string }?,
	services: { string }?,
}

export type Restore = { path: { Text }, instances: { Op }?, settings: { Setting }?, source: Text? }

local Protocol = {}

function Protocol.encodeText(text: string): Text
	return if utf8.len(text) then text else { bytes = Base64.encode(text) }
end

function Protocol.decodeText(text: Text?): string
	if type(text) == "table" then
		return Base64.decode(text.bytes)
	end
	return text or ""
end

-- An error's text, without the plugin's script name and line.
function Protocol.reason(err: any): string
	return (string.gsub(tostring(err), "^%S+:%d+: ", ""))
end

return Protocol
