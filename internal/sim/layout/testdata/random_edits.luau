-- Edits long lists at random. After each edit it reads sizes, which folds the older rows,
-- and reads them again once a position has had every row laid out. The test defines `seed`.
local random = Random.new(seed)

local function pick(list)
	return list[random:NextInteger(1, #list)]
end

local function rarely(usual, ...)
	return if random:NextInteger(1, 8) == 1 then pick({ ... }) else usual
end

local function size()
	return UDim2.new(pick({ 0, 1 }), random:NextInteger(1, 90), rarely(0, 0.25), random:NextInteger(1, 40))
end

local screen = Instance.new("ScreenGui")
local lists, rows = {}, {}

local function addList(parent)
	local list = Instance.new(pick({ "Frame", "ScrollingFrame" }), parent)
	list.Size = UDim2.fromOffset(256, 128)
	list.AutomaticSize = pick({ "None", "Y", "XY" })
	if list:IsA("ScrollingFrame") then
		list.AutomaticCanvasSize = pick({ "None", "Y" })
	end
	local class = rarely(pick({ "UIListLayout", "UIListLayout", "UIGridLayout", "UIPadding" }), "UITableLayout", "UIPageLayout")
	local layout = Instance.new(class, list)
	if class == "UIListLayout" then
		layout.Padding = UDim.new(0, 3)
		layout.FillDirection = pick({ "Vertical", "Horizontal" })
		layout.Wraps = rarely(false, true)
		layout.VerticalFlex = rarely("None", "Fill", "SpaceBetween")
		layout.ItemLineAlignment = rarely("Automatic", "Stretch")
	end
	table.insert(lists, list)
	table.insert(rows, list)
end

local function addRow()
	local row = Instance.new("TextLabel")
	row.Size = size()
	row.Position = rarely(UDim2.new(), size())
	row.AutomaticSize = rarely("None", "X", "Y")
	row.Visible = rarely(true, false)
	Instance.new(rarely("Folder", "UIScale", "UIFlexItem", "UIAspectRatioConstraint"), row)
	row.Parent = pick(lists)
	table.insert(rows, row)
end

local edits = {
	function()
		pick(rows).Size = size()
	end,
	function()
		local row = pick(rows)
		row.Visible = not row.Visible
	end,
	function()
		Instance.new("UIScale", pick(rows)).Scale = 2
	end,
	function()
		Instance.new("IntValue", pick(lists))
	end,
	function()
		local value = pick(lists):FindFirstChildOfClass("IntValue")
		if value then
			value.Parent = pick(lists)
		end
	end,
	function()
		local row = pick(rows)
		if row:IsA("TextLabel") then
			row.Parent = pick({ screen, pick(lists) })
		end
	end,
	function()
		addList(pick(lists))
	end,
}

local function sizes(list, row)
	local layout = list:FindFirstChildWhichIsA("UIGridStyleLayout")
	local content = layout and layout.AbsoluteContentSize
	local canvas = list:IsA("ScrollingFrame") and list.AbsoluteCanvasSize
	return `{content}; {canvas}; {list.AbsoluteSize}; {row.AbsoluteSize}`
end

addList(screen)
for step = 1, 120 do
	rarely(addRow, table.unpack(edits))()
	local list, row = pick(lists), rarely(rows[#rows], pick(rows))
	local folded = sizes(list, row)
	local _ = row.AbsolutePosition
	assert(folded == sizes(list, row), `step {step}: {folded} when folded, but {sizes(list, row)}`)
end
print("done")
