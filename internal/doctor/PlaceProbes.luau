--!strict
-- The probes that need instances in the open place. Each change is a recording that is
-- undone again, in a service that games leave alone. The Go side is doubts.go.

local ChangeHistoryService = game:GetService("ChangeHistoryService")
local ScriptEditorService = game:GetService("ScriptEditorService")
local TestService = game:GetService("TestService")

local request: { probe: string } = ...

local NAME = "rbxlsDoctorProbe"
local ADD, EDIT = "rbxls doctor: add a probe", "rbxls doctor: edit the probe"

local function record(name: string, change: () -> ())
	local id = assert(ChangeHistoryService:TryBeginRecording(name), "Studio did not begin a recording")
	local ok, problem = pcall(change)
	ChangeHistoryService:FinishRecording(id, Enum.FinishRecordingOperation.Commit)
	assert(ok, problem)
end

-- Never undoes a step of the user's. Returns whether the named step was the last.
local function undo(name: string): boolean
	local can, last = ChangeHistoryService:GetCanUndo()
	if can and last == name then
		ChangeHistoryService:Undo()
		task.wait()
	end
	return can and last == name
end

local function add(class: string, source: string, runContext: Enum.RunContext?): any
	local probe: any = Instance.new(class)
	probe.Name, probe.Source = NAME, source
	if runContext then
		probe.RunContext = runContext
	end
	record(ADD, function()
		probe.Parent = TestService
	end)
	return probe
end

local function remove(): string
	undo(EDIT)
	undo(ADD)
	TestService:SetAttribute(NAME, nil)
	for _, child in TestService:GetChildren() do
		if child.Name == NAME then
			child:Destroy()
		end
	end
	return "removed"
end

local function withModule(probe: (ModuleScript) -> string): string
	local ok, answer = pcall(function()
		return probe(add("ModuleScript", "-- before"))
	end)
	remove()
	return if ok then answer else error(answer, 0)
end

local function write(module: ModuleScript, text: string)
	ScriptEditorService:UpdateSourceAsync(module, function()
		return text
	end)
end

local probes: { [string]: () -> string } = { remove = remove }

function probes.undo()
	return withModule(function(module: ModuleScript)
		record(EDIT, function()
			write(module, "-- after")
			TestService:SetAttribute(NAME, true)
		end)
		local heard = false
		local connection = ChangeHistoryService.OnUndo:Connect(function()
			heard = true
		end)
		local undone = undo(EDIT)
		connection:Disconnect()
		if not undone then
			return "the recording made no step"
		end
		local text = if ScriptEditorService:GetEditorSource(module) == "-- after" then "stays" else "is undone"
		local attribute = if TestService:GetAttribute(NAME) then "stays" else "is undone"
		return `the text {text}, a service's attribute {attribute}, and OnUndo {if heard then "fires" else "is silent"}`
	end)
end

function probes.drafts()
	return withModule(function(module: ModuleScript)
		local function reachesSource(text: string): string
			record(EDIT, function()
				write(module, text)
			end)
			task.wait(0.1)
			local reached = module.Source == text
			undo(EDIT)
			return if reached then "yes" else "no, it is a draft"
		end
		local closed = reachesSource("-- closed")
		ScriptEditorService:OpenScriptDocumentAsync(module)
		local open = reachesSource("-- open")
		ScriptEditorService:FindScriptDocument(module):CloseAsync()
		return `with no tab: {closed}; with its tab open: {open}`
	end)
end

-- The script stays for one playtest, in which the plugin's remote tells whether that came first.
function probes.addScript()
	local source = 'script:SetAttribute("First", game:GetService("ReplicatedStorage"):FindFirstChild("rbxls") == nil)'
	add("Script", source, Enum.RunContext.Server)
	return "added"
end

-- What is under the camera is neither saved nor sent to teammates.
function probes.weld()
	local holder = Instance.new("Folder")
	local moved, other, weld = Instance.new("Part"), Instance.new("Part"), Instance.new("WeldConstraint")
	moved.Position, other.Position = Vector3.new(0, 9000, 0), Vector3.new(10, 9000, 0)
	moved.Parent, other.Parent = holder, holder
	weld.Part0, weld.Part1, weld.Parent = moved, other, holder
	record(ADD, function()
		holder.Archivable, holder.Parent = false, workspace.CurrentCamera or workspace
		task.wait()
		weld.Enabled = false
		moved.CFrame += Vector3.xAxis * 4
		weld.Enabled = true
		task.wait()
	end)
	local stayed = math.abs(other.Position.X - 10) < 0.01
	undo(ADD)
	holder:Destroy()
	return if stayed then "yes" else "no"
end

return probes[request.probe]()
