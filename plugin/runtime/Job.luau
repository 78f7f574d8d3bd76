--!strict
-- What rbxls asks of this run. The Go side is testing/run/protocol.go.

local HttpService = game:GetService("HttpService")

-- The steps from `game` down to an instance. `nth` counts siblings of one name.
export type Address = { { name: string, nth: number } }

-- Part of one spec file: all of it, what lies under `path`, or what is declared at `line`.
export type Pick = {
	file: string,
	path: { string }?,
	ordinals: { number }?,
	line: number?,
	within: { number }?, -- the lines of the blocks around `line`
}

-- The spec files that this world is responsible for, when a run is split: these, or all but these.
-- `focused` has the files that may hold a focus, which every world must know of.
export type Part = { files: { string }, allBut: boolean?, focused: { string }? }

-- Where the project's Jest is. `foreign` has the files of TestEZ's specs.
-- With `update`, a snapshot that differs is accepted.
export type JestCopy = { cores: { Address }, circuses: { Address }, foreign: { string }?, update: boolean? }

export type Job = {
	kind: "specs" | "jest" | "runner" | "eval" | "stubs",
	timeout: number, -- real seconds for each test, hook and spec file
	grace: number, -- game seconds that leftover threads are given
	settle: number, -- game seconds that pass after the last test
	fileAttribute: string, -- the attribute that holds a spec's file
	stubs: Address?,
	specs: { Address }?, -- for "jest", each jest.config
	entry: Address?,
	calls: number, -- how many calls of TestBootstrap:run or runCLI the entry's code has
	live: boolean?, -- a game is being played, whose threads and errors are its own
	list: boolean?,
	name: string?,
	picks: { Pick }?,
	part: Part?,
	jest: JestCopy?,
}

local folder, pieces = script.Parent.JobText, {}
for index = 1, #folder:GetChildren() do
	pieces[index] = folder[tostring(index)].Value
end
local job: Job = HttpService:JSONDecode(table.concat(pieces))

return job
