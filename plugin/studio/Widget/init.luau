--!strict
-- The toolbar button and the docked window, which shows the connection, a row for each project, and the
-- open questions. This module holds the state, View draws it, and Look makes the elements.

local Look = require(script.Look)
local Types = require(script.Parent.Types)
local View = require(script.View)

local NAME = "rbxls"

export type Widget = {
	setConnection: (connected: boolean, text: string) -> (),
	setStatus: (key: string, status: Types.Status?) -> (),
	setSwitch: (switch: Types.Switch?) -> (),
	ask: (question: Types.Question, onChoice: (choice: string) -> ()) -> () -> (),
	destroy: () -> (),
}

local function createWindow(plugin: any): DockWidgetPluginGui
	local info = DockWidgetPluginGuiInfo.new(Enum.InitialDockState.Right, true, false, 300, 240, 220, 100)
	-- The older name is deprecated, and the newer is missing from older Studios.
	local hasAsync, create = pcall(function()
		return plugin.CreateDockWidgetPluginGuiAsync
	end)
	local window = (if hasAsync then create else plugin.CreateDockWidgetPluginGui)(plugin, NAME, info)
	window.Name = NAME
	window.Title = NAME
	window.ZIndexBehavior = Enum.ZIndexBehavior.Sibling

	local button = plugin:CreateToolbar(NAME):CreateButton(NAME, "Show or hide the rbxls window", "", NAME)
	button.ClickableWhenViewportHidden = true
	button:SetActive(window.Enabled)
	button.Click:Connect(function()
		window.Enabled = not window.Enabled
	end)
	window:GetPropertyChangedSignal("Enabled"):Connect(function()
		button:SetActive(window.Enabled)
	end)
	return window
end

-- Returns a function that redraws one section of the page. Several calls in a row redraw it
-- once. Sections are separate so that a sync does not replace a button under the mouse.
local function section(page: Instance, draw: (Instance, View.State) -> (), state: View.State): () -> ()
	local frame = Look.card(page, Color3.new())
	frame.BackgroundTransparency = 1
	local due = false
	return function()
		if not due then
			due = true
			task.defer(function()
				due = false
				frame:ClearAllChildren()
				Look.stack(frame)
				draw(frame, state)
			end)
		end
	end
end

local function nothing() end

local Widget = {}

-- For the copies in a playtest, which show nothing.
Widget.absent = (
	{ setConnection = nothing, setStatus = nothing, setSwitch = nothing, ask = nothing, destroy = nothing } :: any
) :: Widget

-- Yields.
function Widget.new(plugin: Plugin): Widget
	local window = createWindow(plugin)
	local page = Look.add(window, "ScrollingFrame", {
		Size = UDim2.fromScale(1, 1),
		CanvasSize = UDim2.new(),
		AutomaticCanvasSize = Enum.AutomaticSize.Y,
		ScrollBarThickness = 6,
	})
	Look.add(page, "UIListLayout", { SortOrder = Enum.SortOrder.LayoutOrder })

	local state: View.State = { connected = false, connection = "Looking for rbxls", statuses = {}, cards = {} }
	local redrawSummary = section(page, View.drawSummary, state)
	local redrawCards = section(page, View.drawCards, state)
	local redrawSwitch = section(page, View.drawSwitch, state)
	local function redraw()
		page.BackgroundColor3 = Look.color("MainBackground")
		redrawSummary()
		redrawCards()
		redrawSwitch()
	end
	redraw()
	local theme = Look.onThemeChanged(redraw)

	return {
		setConnection = function(connected: boolean, text: string)
			if text ~= state.connection then
				state.connected = connected
				state.connection = text
				redrawSummary()
			end
		end,
		setStatus = function(key: string, status: Types.Status?)
			(state.statuses :: any)[key] = status and table.clone(status)
			redrawSummary()
		end,
		setSwitch = function(switch: Types.Switch?)
			state.switch = switch
			redrawSwitch()
		end,
		ask = function(question: Types.Question, onChoice: (choice: string) -> ()): () -> ()
			local card: View.Card
			local function remove(): boolean
				local index = table.find(state.cards, card)
				if index then
					table.remove(state.cards, index)
					redrawCards()
				end
				return index ~= nil
			end
			card = {
				question = question,
				choose = function(choice: string)
					if remove() then
						task.spawn(onChoice, choice)
					end
				end,
			}
			table.insert(state.cards, card)
			window.Enabled = true
			redrawCards()
			return remove
		end,
		destroy = function()
			if theme then
				theme:Disconnect()
			end
			window:Destroy()
		end,
	}
end

return Widget
