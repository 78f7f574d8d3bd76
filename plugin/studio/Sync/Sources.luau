--!strict
-- Reads and writes scripts' text as the script editor has it.

local ScriptEditorService = game:GetService("ScriptEditorService")

-- Assigning Source fails from this length on.
local SOURCE_LIMIT = 200000
-- A tab that is still opening can undo a write that reported success.
local ATTEMPTS = 3

local SCRIPT_CLASSES = { Script = true, LocalScript = true, ModuleScript = true }

local function withoutReturns(text: string): string
	return (string.gsub(text, "\r\n", "\n"))
end

-- As the server writes it: the first ten bytes of SHA-256, in hex.
local function digestOf(text: string): string
	local hash = game:GetService("EncodingService"):ComputeStringHash(text, Enum.HashAlgorithm.Sha256)
	return string.format("%08x%08x%04x", string.unpack(">I4I4I2", hash))
end

local canHash = select(2, pcall(digestOf, "abc")) == "ba7816bf8f01cfea4141"

local Sources = {}

-- Returns nil where the text itself must be sent.
function Sources.digest(text: string?): string?
	return if canHash and text and text ~= "" then digestOf(text) else nil
end

-- Returns nil for an instance that is not a script.
function Sources.read(instance: Instance): string?
	if not SCRIPT_CLASSES[instance.ClassName] then
		return nil
	end
	return ScriptEditorService:GetEditorSource(instance :: LuaSourceContainer)
end

-- Reports whether the editor has a text that Source does not, as in Drafts mode until a commit.
function Sources.isDraft(instance: Instance, text: string?): boolean
	if text == nil then
		return false
	end
	local committed = (instance :: any).Source
	return committed ~= text and withoutReturns(committed) ~= withoutReturns(text)
end

-- Like isDraft, for a script that was just written. With an open tab, its Source may take a moment to update.
function Sources.staysDraft(instance: Instance): boolean
	for _ = 1, ATTEMPTS do
		if not Sources.isDraft(instance, Sources.read(instance)) then
			return false
		end
		task.wait()
	end
	return true
end

-- Replaces the text. Returns false, and changes nothing, if the current text is not `expected`.
function Sources.write(instance: Instance, text: string, expected: string?): boolean
	for _ = 1, ATTEMPTS do
		local edited = false
		ScriptEditorService:UpdateSourceAsync(instance :: LuaSourceContainer, function(old: string): string?
			edited = expected ~= nil and old ~= expected
			return if edited then nil else text
		end)
		local now = Sources.read(instance) :: string
		if edited then
			return false
		elseif now == text or withoutReturns(now) == text then
			return true
		elseif expected ~= nil and now ~= expected then
			return false
		end
		task.wait()
	end
	error("the text did not stay as it was written", 0)
end

-- Gives a new script its text. No tab can be open on it yet, so a plain assignment
-- is safe where it fits, and saves a first sync from yielding for every script.
function Sources.fill(instance: Instance, text: string)
	if not SCRIPT_CLASSES[instance.ClassName] then
		return
	end
	if #text < SOURCE_LIMIT then
		(instance :: any).Source = text
	end
	if Sources.read(instance) ~= text then
		Sources.write(instance, text, nil)
	end
end

-- Calls back when the user types in a script, which does not always change its Source.
function Sources.onTyping(callback: (Instance) -> ()): RBXScriptConnection
	return ScriptEditorService.TextDocumentDidChange:Connect(function(document: ScriptDocument)
		local isScript, instance = pcall(document.GetScript, document)
		if isScript and instance then
			callback(instance)
		end
	end)
end

return Sources
