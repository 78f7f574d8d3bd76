--!strict
-- Shows each project's status and questions in the widget, for as long as its server is there.

local Protocol = require(script.Parent.Protocol)
local Types = require(script.Parent.Parent.Types)

type Row = { key: string, peer: Types.Peer, removers: { [string]: () -> () } }

return function(app: Types.App): (Protocol.Status, Types.Peer) -> ()
	local rows: { [string]: Row } = {}

	local function showCards(row: Row, cards: { Protocol.Card })
		local shown = row.removers
		row.removers = {}
		for _, card in cards do
			local question = { title = card.title, lines = card.lines or {}, choices = card.choices }
			row.removers[card.id] = shown[card.id]
				or app.ask(question, function(choice)
					row.removers[card.id] = nil
					row.peer.notify(`sync.answer:{row.key}`, { id = card.id, choice = choice })
				end)
			shown[card.id] = nil
		end
		for _, remove in shown do
			remove()
		end
	end

	local function rowOf(key: string, peer: Types.Peer): Row
		if rows[key] and rows[key].peer == peer then
			return rows[key]
		end
		local row: Row = { key = key, peer = peer, removers = {} }
		rows[key] = row
		peer.onGone(function()
			showCards(row, {})
			if rows[key] == row then
				rows[key] = nil
				app.setStatus(key, nil)
			end
		end)
		return row
	end

	return function(status, peer)
		if peer.connected then
			local row = rowOf(status.key, peer)
			app.setStatus(status.key, if status.state then status :: any else nil)
			showCards(row, status.cards or {})
		end
	end
end
