-- Runs in a copy of the example, after the set-up that docs/editors.md gives.
local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "timed out waiting for " .. what)
end

local function line_of(buffer, text)
  for number, line in ipairs(vim.api.nvim_buf_get_lines(buffer, 0, -1, true)) do
    if line:find(text, 1, true) then
      return number, line
    end
  end
  error("no line holds " .. text)
end

local function replace(buffer, old, new)
  local number, line = line_of(buffer, old)
  local first, last = line:find(old, 1, true)
  vim.api.nvim_buf_set_text(buffer, number - 1, first - 1, number - 1, last, { new })
end

local function open(file)
  vim.cmd.edit(file)
  local buffer = vim.api.nvim_get_current_buf()
  await("the server to attach to " .. file, function()
    return #vim.lsp.get_clients({ name = "rbxls", bufnr = buffer }) == 1
  end)
  return buffer
end

local summaries = {}
vim.lsp.handlers["window/showMessage"] = function(_, params)
  table.insert(summaries, params.message)
end

local function await_lens(buffer, line, title)
  await("the lens " .. title, function()
    return vim.iter(vim.lsp.codelens.get({ bufnr = buffer })):any(function(item)
      return item.lens.range.start.line == line - 1 and vim.startswith(item.lens.command.title, title)
    end)
  end)
end

-- A redraw comes at the worst moment: after the old hints are due for a refresh, and before the new ones are in.
local refresh_hints = vim.lsp.handlers["workspace/inlayHint/refresh"]
vim.lsp.handlers["workspace/inlayHint/refresh"] = function(...)
  local answer = refresh_hints(...)
  vim.cmd("redraw!")
  return answer
end

local function await_hint(buffer, start)
  await("the hint " .. start .. " to be drawn", function()
    vim.cmd("redraw!")
    local marks = vim.api.nvim_buf_get_extmarks(buffer, vim.api.nvim_create_namespace("nvim.lsp.inlayhint"), 0, -1, { details = true })
    return vim.iter(marks):any(function(mark)
      return vim.startswith(mark[4].virt_text[2][1], start)
    end)
  end)
end

local progress = {}
vim.api.nvim_create_autocmd("Progress", {
  callback = function(event)
    progress[event.data.title] = true
  end,
})

local function run_lens(buffer, line, title)
  await_lens(buffer, line, title)
  vim.ui.select = function(items, options, choose)
    choose(vim.iter(items):find(function(item)
      return vim.startswith(options.format_item(item), title)
    end))
  end
  summaries = {}
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  vim.cmd.normal("grx")
  await("the run", function()
    return #summaries > 0
  end)
  return summaries[1]
end

local function expect(got, want)
  assert(vim.deep_equal(got, want), ("got %s, want %s"):format(vim.inspect(got), vim.inspect(want)))
end

local spec = open("src/shared/Cart.spec.luau")
local test_line = line_of(spec, 'it("sums the prices"')
expect(run_lens(spec, test_line, "Run test"), "1 passed, 0 failed")
await_lens(spec, test_line, "Run test · passed in")
await_hint(spec, "✓")
expect(progress, { ["Running tests"] = true })

-- The module breaks on disk and is not open, as it is when a failure is news.
local source = table.concat(vim.fn.readfile("src/shared/Cart.luau"), "\n")
vim.fn.writefile(vim.split(source:gsub("Prices%[item%] %*", "Prices[item].cost *"), "\n", {}), "src/shared/Cart.luau")
expect(run_lens(spec, test_line, "Run test"), "0 passed, 1 failed")
await_hint(spec, "✗ attempt to index number")

local module = open("src/shared/Cart.luau")
local diagnostics = vim.diagnostic.get(module)
expect(#diagnostics, 1)
expect(diagnostics[1].lnum + 1, (line_of(module, "Prices[item].cost")))
assert(diagnostics[1].message:find("attempt to index number with 'cost'", 1, true), diagnostics[1].message)
local test = diagnostics[1].user_data.lsp.relatedInformation[1]
expect({ vim.uri_to_bufnr(test.location.uri), test.location.range.start.line + 1 }, { spec, test_line })
expect(vim.diagnostic.get(spec), {})

-- The mend stays unsaved.
replace(module, "Prices[item].cost", "Prices[item]")
vim.api.nvim_set_current_buf(spec)
expect(run_lens(spec, test_line, "Run test"), "1 passed, 0 failed")
expect(vim.diagnostic.get(module), {})

replace(module, "local total = 0", "local total = '🛒' != 0")
await("the syntax error", function()
  return #vim.diagnostic.get(module) == 1
end)
local number, line = line_of(module, "!=")
local syntax_error = vim.diagnostic.get(module)[1]
expect({ syntax_error.lnum + 1, line:sub(syntax_error.col + 1, syntax_error.end_col) }, { number, "!=" })

replace(module, "'🛒' != 0", "0")
local script = open("src/server/Bonus.server.luau")
run_lens(script, 1, "Playtest in Studio")
await("the playtest's end", function()
  return #summaries > 1
end)
assert(summaries[1]:find("^Studio is behind your files.*Cart.luau"), summaries[1])
assert(vim.startswith(summaries[2], "Playtest: 1 error"), summaries[2])
local raised = vim.diagnostic.get(script)
expect({ #raised, raised[1].lnum + 1, raised[1].message }, { 1, 7, "attempt to index nil with 'coins' (server)" })

assert(line_of(vim.fn.bufnr("rbxls console"), "Bonus.server.luau:7: [server] attempt to index nil"))

local project = open("default.project.json")
replace(project, '"DataModel"', '"DataModle"')
await("the project file's diagnostic", function()
  return #vim.diagnostic.get(project) > 0
end)
local misspelt = vim.diagnostic.get(project)[1]
expect(misspelt.lnum + 1, (line_of(project, "DataModle")))
assert(misspelt.message:find('Did you mean "DataModel"?', 1, true), misspelt.message)

io.write("finished\n")
