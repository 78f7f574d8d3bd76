--!strict
-- Makes a reporter that prints the tree of results, without the statuses that it is to hide.

local TestService = game:GetService("TestService")

local TestResults = require(script.Parent.Parent.TestResults)

local function byPhrase(a: TestResults.Node, b: TestResults.Node): boolean
	return string.lower(a.planNode.phrase) < string.lower(b.planNode.phrase)
end

local function printTree(results: TestResults.Results, hidden: { [string?]: boolean })
	local lines = { "Test results:" }
	local function add(nodes: { TestResults.Node }, level: number)
		local sorted = table.clone(nodes)
		table.sort(sorted, byPhrase)
		for _, node in sorted do
			if not hidden[node.status] then
				table.insert(lines, TestResults.describeNode(node, level))
				add(node.children, level + 1)
			end
		end
	end
	add(results.children, 0)
	table.insert(lines, `{results.successCount} passed, {results.failureCount} failed, {results.skippedCount} skipped`)
	print(table.concat(lines, "\n"))

	for _, message in results.errors do
		TestService:Error(message)
	end
end

return function(hidden: { [string?]: boolean }): { report: (TestResults.Results) -> () }
	return {
		report = function(results: TestResults.Results)
			printTree(results, hidden)
		end,
	}
end
