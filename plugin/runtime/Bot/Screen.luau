--!strict
-- The player's GUI: what shows, and clicking and typing as a player can.

local GuiService = game:GetService("GuiService")
local Players = game:GetService("Players")

local Input = require(script.Parent.Input)
local Things = require(script.Parent.Things)

local MAX_ELEMENTS = 60
local MAX_TEXT = 200

export type Element = { name: string, className: string, path: string, text: string?, visible: boolean? }
type Path = string | Instance

local Screen = {}

local function playerGui(): PlayerGui
	return Players.LocalPlayer:WaitForChild("PlayerGui") :: PlayerGui
end

-- Returns a name, numbered as in "Button[2]" where siblings share it.
local function numberedName(instance: Instance): string
	local count = 0
	local place = 0
	for _, sibling in if instance.Parent then instance.Parent:GetChildren() else {} do
		count += if sibling.Name == instance.Name then 1 else 0
		place = if sibling == instance then count else place
	end
	return if count > 1 then `{instance.Name}[{place}]` else instance.Name
end

local function pathOf(instance: Instance): string
	local parent = instance.Parent
	local name = numberedName(instance)
	return if parent and parent ~= playerGui() then `{pathOf(parent)}.{name}` else name
end

Screen.pathOf = pathOf

local function hidesItself(instance: any): boolean
	return if instance:IsA("GuiObject")
		then not instance.Visible
		else instance:IsA("LayerCollector") and not instance.Enabled
end

-- Returns the instance, or the ancestor, that keeps it from showing.
local function hiddenBy(instance: Instance): Instance?
	local at: Instance? = instance
	while at and not hidesItself(at) do
		at = at.Parent
	end
	return at
		or if instance:FindFirstAncestorWhichIsA("LayerCollector") or instance:IsA("LayerCollector")
			then nil
			else playerGui()
end

local function textOf(instance: any): string?
	local hasText = instance:IsA("TextLabel") or instance:IsA("TextButton") or instance:IsA("TextBox")
	return if hasText then instance.Text else nil
end

Screen.textOf = textOf

local function element(instance: Instance): Element
	return { name = instance.Name, className = instance.ClassName, path = pathOf(instance), text = textOf(instance) }
end

-- Returns children with the topmost first. Those that a layout arranges do not overlap, and keep their order.
local function fromTop(parent: Instance): { Instance }
	local children = parent:GetChildren()
	if #children < 2 then
		return children
	end
	local later = if parent:FindFirstChildWhichIsA("UIGridStyleLayout") then -1 else 1
	local ranks = {}
	for index, child in children do
		local layer = if child:IsA("GuiObject")
			then child.ZIndex
			elseif child:IsA("ScreenGui") then child.DisplayOrder
			elseif child:IsA("LayerCollector") then -2 ^ 32
			else 0
		ranks[child] = layer + later * index / (#children + 1) / 2
	end
	table.sort(children, function(a: Instance, b: Instance): boolean
		return ranks[a] > ranks[b]
	end)
	return children
end

local function sortByZIndex(objects: { any })
	local order = {}
	for index, object in objects do
		order[object] = index
	end
	table.sort(objects, function(a: GuiObject, b: GuiObject): boolean
		return if a.ZIndex == b.ZIndex then order[a] < order[b] else a.ZIndex > b.ZIndex
	end)
end

local function addShowing(parent: Instance, inLayer: boolean, found: { Instance })
	for _, child in fromTop(parent) do
		if hidesItself(child) then
			continue
		end
		local text = textOf(child)
		if inLayer and (child:IsA("GuiButton") or child:IsA("TextBox") or text and text ~= "") then
			table.insert(found, child)
		end
		if child:IsA("LayerCollector") and child.ZIndexBehavior == Enum.ZIndexBehavior.Global then
			local own = {}
			addShowing(child, true, own)
			sortByZIndex(own)
			table.move(own, 1, #own, #found + 1, found)
		else
			addShowing(child, inLayer or child:IsA("LayerCollector"), found)
		end
	end
end

-- Returns the buttons, boxes and texts that show, topmost first.
function Screen.showing(): { Instance }
	local found = {}
	addShowing(playerGui(), false, found)
	return found
end

-- Describes the first of those whose path or text has a filter in it, and counts the others, if there are any.
function Screen.visible(filter: string?): ({ Element }, number?)
	local found: { Element } = {}
	local omitted = 0
	for _, instance in Screen.showing() do
		local text = textOf(instance)
		if
			filter and not string.find(string.lower(`{pathOf(instance)}\n{text or ""}`), string.lower(filter), 1, true)
		then
			continue
		elseif #found == MAX_ELEMENTS then
			omitted += 1
			continue
		end
		local shown = element(instance)
		local cut = text and utf8.len(text) and utf8.offset(text, MAX_TEXT + 1)
		shown.text = if text and cut then string.sub(text, 1, cut - 1) else text
		table.insert(found, shown)
	end
	return found, if omitted > 0 then omitted else nil
end

-- A caller that gave an instance needs no paths to choose from.
local function whatShows(wanted: any): string
	if typeof(wanted) == "Instance" then
		return ""
	end
	local paths = {}
	for index, shown in (Screen.visible()) do
		paths[index] = shown.path
	end
	return ` Visible now: {Things.listed(paths)}.`
end

-- Whether a path names an instance and some of its ancestors, in order.
local function fitsLoosely(instance: Instance, names: { string }): boolean
	local left = #names
	local at = instance :: Instance?
	while at and left > 0 do
		local name = names[left]
		if at.Name == name or string.sub(name, 1, #at.Name + 1) == `{at.Name}[` and numberedName(at) == name then
			left -= 1
		elseif at == instance then
			return false
		end
		at = at.Parent
	end
	return left == 0
end

-- A path is any tail of a full name, and may skip frames; failing that it is a text.
-- Of several, the one that shows is taken.
local function find(wanted: Path): any
	if typeof(wanted) == "Instance" and Things.isOwn(wanted) then
		return wanted
	end
	local path = if typeof(wanted) == "Instance" then wanted:GetFullName() else wanted
	local whole = {}
	local tails = {}
	local loose = {}
	local byText = {}
	local names = string.split(path, ".")
	for _, instance in playerGui():GetDescendants() do
		if string.find(path, instance.Name, 1, true) and pathOf(instance) == path then
			table.insert(whole, instance)
		elseif Things.isCalled(instance, path) then
			table.insert(tails, instance)
		elseif fitsLoosely(instance, names) then
			table.insert(loose, instance)
		elseif textOf(instance) == path then
			table.insert(byText, instance)
		end
	end
	local matches = if whole[1] then whole elseif tails[1] then tails elseif loose[1] then loose else byText
	local showing = {}
	local paths = {}
	for _, match in matches do
		if not hiddenBy(match) then
			table.insert(showing, match)
			table.insert(paths, pathOf(match))
		end
	end
	if #showing > 1 then
		error(`"{path}" is ambiguous. Use one of {Things.listed(paths)}.`, 0)
	end
	return showing[1] or matches[1] or error(`The player's GUI has no "{path}".{whatShows(path)}`, 0)
end

function Screen.describe(path: Path): { [string]: any }
	local instance = find(path)
	local found: { [string]: any } = element(instance) :: any
	found.visible = hiddenBy(instance) == nil
	if instance:IsA("GuiBase2d") then
		found.position = { x = instance.AbsolutePosition.X, y = instance.AbsolutePosition.Y }
		found.size = { x = instance.AbsoluteSize.X, y = instance.AbsoluteSize.Y }
	end
	return found
end

function Screen.read(path: Path): Element
	local instance = find(path)
	if not textOf(instance) then
		error(`{pathOf(instance)} is a {instance.ClassName}, which has no text.{whatShows(path)}`, 0)
	end
	local found = element(instance)
	found.visible = hiddenBy(instance) == nil
	return found
end

local function middleOf(object: GuiObject): Vector2
	return object.AbsolutePosition + object.AbsoluteSize / 2
end

local function scrollTo(object: GuiObject)
	local frame = object:FindFirstAncestorWhichIsA("ScrollingFrame")
	while frame do
		local offset = middleOf(object) - middleOf(frame)
		local half = frame.AbsoluteSize / 2
		if frame.ScrollingEnabled and (math.abs(offset.X) >= half.X or math.abs(offset.Y) >= half.Y) then
			frame.CanvasPosition = (frame.CanvasPosition + offset):Max(Vector2.zero)
			task.wait()
		end
		frame = frame:FindFirstAncestorWhichIsA("ScrollingFrame")
	end
end

-- Returns the button that a label or an icon is in, or else the one that it lies on.
local function captioned(object: GuiObject): GuiObject?
	local button = object:FindFirstAncestorWhichIsA("GuiButton")
	if button or object:IsA("TextBox") or not (textOf(object) or object:IsA("ImageLabel")) then
		return button
	end
	local middle = middleOf(object)
	for _, other in playerGui():GetGuiObjectsAtPosition(middle.X, middle.Y) do
		if other:IsA("GuiButton") then
			return if other.Parent == object.Parent then other else nil
		end
	end
	return nil
end

-- Returns an object that a click would reach, and the point of the viewport at which.
local function reach(path: Path, class: string): (any, Vector2)
	local object = find(path)
	local hiddenAt = hiddenBy(object)
	if class == "GuiButton" and object:IsA("GuiObject") and not object:IsA(class) then
		object = captioned(object) or object
		-- A caller that has the instance may know that it listens to InputBegan.
		class = if typeof(path) == "Instance" then "GuiObject" else class
	end
	local name = pathOf(object)
	if not object:IsA(class) then
		error(`{name} is a {object.ClassName}, not a {class}.{whatShows(path)}`, 0)
	elseif hiddenAt then
		local cause = if hiddenAt == object then "" else `, since {hiddenAt.Name} does not show`
		error(`{name} is hidden{cause}. Open it as a player would.{whatShows(path)}`, 0)
	elseif not object:FindFirstAncestorWhichIsA("ScreenGui") then
		error(`{name} is in the 3D world. Aim at it, and click the mouse.`, 0)
	end
	scrollTo(object)
	local middle = middleOf(object)
	for _, over in playerGui():GetGuiObjectsAtPosition(middle.X, middle.Y) do
		if over == object then
			return object, middle + GuiService:GetGuiInset()
		elseif over:IsA("GuiButton") or over.Active and not over:IsDescendantOf(object) then
			error(`{name} is covered by {pathOf(over)}. Close that first.`, 0)
		end
	end
	error(`{name} is off the screen, clipped, or has no size, so nobody can click it.`, 0)
end

Screen.reach = reach

local function missed(object: Instance)
	error(`The click did not reach {pathOf(object)}. It is not Interactable, or Studio's window is minimised.`, 0)
end

-- Returns the path of what it clicked.
function Screen.click(path: Path): string
	local button, at = reach(path, "GuiButton")
	local clicked = pathOf(button)
	local isButton = button:IsA("GuiButton")
	local reached = Input.causes(if isButton then button.MouseButton1Down else button.InputBegan, function()
		Input.click(at)
	end)
	if not reached and button.Parent then
		missed(button)
	end
	return clicked
end

function Screen.fill(path: Path, text: string): Element
	local box = reach(path, "TextBox")
	if not box.TextEditable or not box.Interactable then
		error(`{pathOf(box)} is not editable.`, 0)
	end
	-- A virtual click gives a box no focus.
	box:CaptureFocus()
	task.wait()
	box.Text = ""
	Input.write(text)
	local filled = element(box)
	box:ReleaseFocus(true)
	Input.settle()
	return filled
end

return Screen
