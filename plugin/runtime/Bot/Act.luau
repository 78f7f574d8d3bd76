--!strict
-- What the bot does with tools, prompts and the things around it.

local Body = require(script.Parent.Body)
local Input = require(script.Parent.Input)
local Observe = require(script.Parent.Observe)
local Things = require(script.Parent.Things)
local Values = require(script.Parent.Values)

-- A prompt needs a little more than its HoldDuration.
local HOLD_MARGIN = 0.15
-- Where the camera is put, behind and above the head, to look at something.
local CAMERA_BACK = 4
local CAMERA_UP = 2
-- Over the shoulder, or a ray from the camera would end in the character's own head.
local CAMERA_ASIDE = 2.5
local SCREEN_MARGIN = 0.15

local Act = {}

function Act.jump()
	Body.jump(Body.living())
end

function Act.equip(wanted: any)
	local body = Body.living()
	local name = if typeof(wanted) == "Instance" then wanted.Name else wanted and tostring(wanted)
	local tools = Observe.tools()
	for _, tool in if table.find(tools, wanted) then { wanted } else tools do
		if name == nil or string.lower(tool.Name) == string.lower(name) then
			if tool.Parent ~= body.model then
				body.humanoid:EquipTool(tool)
			end
			return
		end
	end
	local missing = if name then `no tool named "{name}"` else "no tool"
	error(`The player has {missing}. Its tools: {Things.listed(Observe.inventory())}.`, 0)
end

function Act.unequip()
	Body.living().humanoid:UnequipTools()
end

local function toolInHand(): Tool
	return Body.living().model:FindFirstChildOfClass("Tool")
		or error(`No tool is equipped. Equip one first: {Things.listed(Observe.inventory())}.`, 0)
end

function Act.activate()
	local tool = toolInHand()
	if tool.RequiresHandle and not tool:FindFirstChild("Handle") then
		error(`{tool.Name} cannot be used, since it has no Handle. Give it one, or turn off RequiresHandle.`, 0)
	end
	tool:Activate()
end

function Act.deactivate()
	toolInHand():Deactivate()
end

local function onScreen(point: Vector3): Vector2?
	local camera = workspace.CurrentCamera
	local projected, inFront = camera:WorldToViewportPoint(point)
	local at = Vector2.new(projected.X, projected.Y)
	local fromMiddle = (at / camera.ViewportSize - Vector2.one / 2):Abs()
	return if inFront and math.max(fromMiddle.X, fromMiddle.Y) < 0.5 - SCREEN_MARGIN then at else nil
end

-- Returns a place for the camera, near `eye`, from which the character does not hide a point. A game's own ray may not leave it out.
local function clearView(body: Body.Body, eye: Vector3, point: Vector3): Vector3
	local frame = CFrame.lookAt(eye, point)
	local params = RaycastParams.new()
	params.FilterDescendantsInstances = { body.model }
	local wanted = workspace:Raycast(eye, (point - eye) * 1.01, params)
	local ahead = frame.LookVector * (CAMERA_BACK + 1.5)
	for _, offset in
		{ frame.UpVector * CAMERA_UP, frame.RightVector * CAMERA_ASIDE, frame.RightVector * -CAMERA_ASIDE, ahead }
	do
		local seen = workspace:Raycast(eye + offset, (point - eye - offset) * 1.01)
		if (seen and seen.Instance) == (wanted and wanted.Instance) then
			return eye + offset
		end
	end
	return eye
end

-- Turns the camera to a point, unless the game controls it, and returns where the point shows.
local function lookAt(body: Body.Body, point: Vector3, isExact: boolean): Vector2?
	local camera = workspace.CurrentCamera
	local head = body.root.Position + Vector3.yAxis * CAMERA_UP
	if camera.CameraType ~= Enum.CameraType.Scriptable and (point - head).Magnitude > 0.01 then
		local eye = head - (point - head).Unit * CAMERA_BACK
		camera.CFrame = CFrame.lookAt(if isExact then clearView(body, eye, point) else eye, point)
		task.wait()
	end
	return onScreen(point)
end

local function pointAt(body: Body.Body, point: Vector3): (Vector2, Instance?)
	local at = lookAt(body, point, true) or error("That is off the screen, and the game controls the camera.", 0)
	Input.point(at)
	local ray = workspace.CurrentCamera:ViewportPointToRay(at.X, at.Y)
	local params = RaycastParams.new()
	params.FilterDescendantsInstances = { body.model }
	local hit = workspace:Raycast(ray.Origin, ray.Direction * ((point - ray.Origin).Magnitude + 1), params)
	return at, if hit then hit.Instance else nil
end

function Act.aim(target: any): { [string]: any }
	local body = Body.any()
	local point = if typeof(target) == "Vector3" then target else Things.boxOf(Things.named(body, target)).Position
	local at, under = pointAt(body, point)
	return { screen = { x = math.round(at.X), y = math.round(at.Y) }, over = if under then under:GetFullName() else nil }
end

type Control = { control: any, position: Vector3, distance: number }

local function controlOf(body: Body.Body, instance: Instance): Control?
	local holder: any = instance.Parent
	if not (instance:IsA("ProximityPrompt") or instance:IsA("ClickDetector")) then
		return nil
	elseif holder:IsA("Folder") then
		holder = holder:FindFirstChildWhichIsA("BasePart", true)
	end
	if holder == nil or holder == workspace or not (holder:IsA("Attachment") or holder:IsA("PVInstance")) then
		return nil
	end
	local position = if holder:IsA("Attachment")
		then holder.WorldPosition
		elseif holder:IsA("Model") and holder.PrimaryPart then holder.PrimaryPart.Position
		else Things.boxOf(holder).Position
	local nearest = if instance:IsA("ClickDetector") and holder:IsA("PVInstance")
		then Things.nearestPoint(holder, body.root.Position)
		else position
	return { control = instance, position = position, distance = (nearest - body.root.Position).Magnitude }
end

local function hasName(control: any, name: string): boolean
	local lower = string.lower(name)
	if
		control:IsA("ProximityPrompt") and table.find({ control.ObjectText:lower(), control.ActionText:lower() }, lower)
	then
		return true
	end
	local at = control
	while at ~= workspace do
		if string.lower(at.Name) == lower or Things.isCalled(at, name) then
			return true
		end
		at = at.Parent
	end
	return false
end

local function isEnabled(found: Control): boolean
	return not found.control:IsA("ProximityPrompt") or found.control.Enabled
end

-- Returns the nearest prompt or click detector of a name, and an enabled one if there is any.
local function nearestControl(body: Body.Body, name: string?): Control
	local best: Control? = nil
	local holders = {}
	for _, instance in workspace:GetDescendants() do
		local found = controlOf(body, instance)
		if found and (name == nil or hasName(instance, name)) then
			local isBetter = best == nil
				or if isEnabled(found) == isEnabled(best) then found.distance < best.distance else isEnabled(found)
			best = if isBetter then found else best
		elseif found and not table.find(holders, found.control.Parent.Name) then
			table.insert(holders, found.control.Parent.Name)
		end
	end
	local wanted = if name then ` for "{name}"` else ""
	return best
		or error(`There is no ProximityPrompt or ClickDetector{wanted}. These have one: {Things.listed(holders)}.`, 0)
end

function Act.interact(wanted: any)
	local body = Body.living()
	local isInstance = typeof(wanted) == "Instance"
	local found = isInstance and Things.isOwn(wanted) and controlOf(body, wanted)
		or nearestControl(body, if isInstance then wanted:GetFullName() else wanted)
	local control = found.control
	local name = found.control:GetFullName()
	if not isEnabled(found) then
		error(`{name} is not enabled, so no player can use it now.`, 0)
	elseif found.distance > control.MaxActivationDistance then
		local range = `{Body.round(found.distance)} studs away, and works within {control.MaxActivationDistance}`
		local at = Body.point(found.position)
		error(`{name} is out of range: it is {range}. Move to {control.Parent.Name}, at {at.x}, {at.y}, {at.z}.`, 0)
	end

	if control:IsA("ClickDetector") then
		local at, under = pointAt(body, found.position)
		if under and under ~= control.Parent and not under:IsDescendantOf(control.Parent) then
			error(`{name} is behind {under:GetFullName()}. Move to where it can be seen.`, 0)
		end
		Input.click(at)
		return
	end
	lookAt(body, found.position, false) -- a prompt shows only on the screen
	local triggered = Input.causes(control.Triggered, function()
		control:InputHoldBegin()
		task.wait(control.HoldDuration + HOLD_MARGIN)
		control:InputHoldEnd()
	end)
	if not triggered then
		error(`{name} did not trigger. It is out of sight, or a nearer prompt hides it. Move closer.`, 0)
	end
end

local function isRemote(instance: Instance): boolean
	return instance:IsA("BaseRemoteEvent") or instance:IsA("RemoteFunction")
end

local function remoteAt(wanted: any): any
	if typeof(wanted) == "Instance" and Things.isOwn(wanted) and isRemote(wanted) then
		return wanted
	end
	local path = if typeof(wanted) == "Instance" then wanted:GetFullName() else wanted
	local remotes = {}
	for _, instance in game:GetDescendants() do
		-- Some of Roblox's own services are not readable by scripts.
		local readable, found = pcall(isRemote, instance)
		if readable and found and Things.isCalled(instance, path) then
			return instance
		elseif readable and found then
			table.insert(remotes, instance:GetFullName())
		end
	end
	error(`The client sees no remote at "{path}". It sees: {Things.listed(remotes)}.`, 0)
end

function Act.fireRemote(path: any, given: any): { [string]: any }
	local remote = remoteAt(path)
	local isList = type(given) == "table" and type(next(given) or 1) == "number"
	local args = Values.decode(if isList then given else { given })
	if remote:IsA("RemoteFunction") then
		return {
			fired = remote:GetFullName(),
			returned = { remote:InvokeServer(table.unpack(args, 1, table.maxn(args))) },
		}
	end
	remote:FireServer(table.unpack(args, 1, table.maxn(args)))
	Input.settle()
	return { fired = remote:GetFullName() }
end

return Act
