--!strict
-- Which tests the user asked for.

local Channel = require(script.Parent.Channel)
local Job = require(script.Parent.Job)
local Site = require(script.Parent.Site)

type Site = Site.Site

local picksByFile: { [string]: { Job.Pick } } = {}
for _, pick in Job.picks or {} do
	picksByFile[pick.file] = picksByFile[pick.file] or {}
	table.insert(picksByFile[pick.file], pick)
end

local function sharesFirst(count: number, pick: Job.Pick, site: Site): boolean
	local path = pick.path or {}
	local ordinals = pick.ordinals or {}
	for index = 1, count do
		if path[index] ~= site.path[index] or ordinals[index] ~= site.ordinals[index] then
			return false
		end
	end
	return true
end

local function covers(pick: Job.Pick, site: Site): boolean
	if pick.line and table.find(site.lines, pick.line) then
		return true
	elseif pick.path then
		return sharesFirst(#pick.path, pick, site)
	end
	return pick.line == nil
end

local function overlaps(pick: Job.Pick, block: Site): boolean
	return covers(pick, block)
		or sharesFirst(#block.path, pick, block)
		or table.find(pick.within or {}, block.lines[#block.lines]) ~= nil
end

local function anyPick(site: Site, relation: (Job.Pick, Site) -> boolean): boolean
	for _, pick in picksByFile[site.file] or {} do
		if relation(pick, site) then
			return true
		end
	end
	return Job.picks == nil
end

local function setOf(files: { string }?): { [string]: boolean }
	local set = {}
	for _, file in files or {} do
		set[file] = true
	end
	return set
end

local partFiles = setOf(Job.part and Job.part.files)
local focusedFiles = setOf(Job.part and Job.part.focused)

local Selection = {}

Selection.isPartial = Job.picks ~= nil or Job.name ~= nil

-- Whether it is this world, of those in a split run, that reports on a site's file.
function Selection.isOurs(site: Site): boolean
	return Job.part == nil or (partFiles[site.file] == true) ~= (Job.part.allBut == true)
end

function Selection.mayHoldFocus(site: Site): boolean
	return focusedFiles[site.file] == true
end

function Selection.hasTest(site: Site): boolean
	if Job.name and not string.find(table.concat(site.path, " "), Job.name, 1, true) then
		return false
	end
	return anyPick(site, covers)
end

-- Whether a selected test could be in this file or block, whose tests are not known.
function Selection.mayBeIn(site: Site): boolean
	return anyPick(site, overlaps)
end

-- Reports to rbxls which files a framework has found, selected or not, so that it can name those that none finds.
function Selection.reportFound(modules: { Instance })
	local files = {}
	local ours = {}
	for _, module in modules do
		local site = Site.ofModule(module)
		table.insert(if Selection.isOurs(site) then ours else files, site.file)
	end
	Channel.send({ kind = "found", files = files, ours = ours })
end

-- For a framework of the project's own, whose tests rbxls does not see.
function Selection.reportLoaded(module: Instance)
	Channel.send({ kind = "found", files = { Site.ofModule(module).file } })
end

return Selection
