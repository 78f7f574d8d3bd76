--!strict
-- Draws the widget's state.

local Look = require(script.Parent.Look)
local Types = require(script.Parent.Parent.Types)

local MAX_LINES = 200

export type Card = { question: Types.Question, choose: (choice: string) -> () }

export type State = {
	connected: boolean,
	connection: string,
	statuses: { [string]: Types.Status },
	cards: { Card },
	switch: Types.Switch?,
}

local STATE_WORDS = { ok = "In sync", waiting = "Waiting", error = "Not in sync" }

local View = {}

-- Words go with the colours, for those who cannot tell red from green.
local function drawBanner(parent: Instance, state: State)
	local failing = false
	for _, status in state.statuses do
		failing = failing or status.state == "error"
	end
	local banner = Look.card(parent, if state.connected and not failing then Look.states.ok else Look.states.error)
	banner.Name = "Banner"
	local title = if not state.connected then "Not connected" elseif failing then "Needs attention" else "Ready"
	Look.label(banner, title, Color3.new(1, 1, 1), true)
	Look.label(banner, state.connection, Color3.new(1, 1, 1))
end

local function drawStatus(parent: Instance, status: Types.Status)
	local card = Look.card(parent, Look.color("InputFieldBackground"))
	Look.label(card, status.project, Look.color("MainText"), true)
	Look.label(card, status.text or STATE_WORDS[status.state], Look.states[status.state])
	if status.lastSync then
		Look.label(card, `Last sync at {os.date("%H:%M:%S", status.lastSync)}`, Look.color("SubText"))
	end
end

function View.drawSummary(parent: Instance, state: State)
	drawBanner(parent, state)
	local keys = {}
	for key in state.statuses do
		table.insert(keys, key)
	end
	table.sort(keys)
	for _, key in keys do
		drawStatus(parent, state.statuses[key])
	end
end

-- The buttons come before the lines, so that a long list cannot push them out of sight.
function View.drawCards(parent: Instance, state: State)
	for _, card in state.cards do
		local frame = Look.card(parent, Look.color("InputFieldBackground"))
		local lines = card.question.lines
		Look.label(frame, card.question.title, Look.color("MainText"), true)
		for _, choice in card.question.choices do
			Look.button(frame, choice, function()
				card.choose(choice)
			end)
		end
		local color = Look.color("SubText")
		for index = 1, math.min(#lines, MAX_LINES) do
			Look.label(frame, lines[index], color)
		end
		if #lines > MAX_LINES then
			Look.label(frame, `and {#lines - MAX_LINES} more`, color)
		end
	end
end

function View.drawSwitch(parent: Instance, state: State)
	if state.switch then
		local card = Look.card(parent, Look.color("InputFieldBackground"))
		Look.label(card, state.switch.text, Look.color("MainText"))
		Look.button(card, state.switch.button, state.switch.onClick)
	end
end

return View
