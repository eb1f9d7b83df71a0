-- Sets Neovim up with the very text of docs/editors.md, and uses the server.
local root = vim.fs.dirname(vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0]))))
vim.env.PATH = root .. "/build/bin:" .. vim.env.PATH
local manual = table.concat(vim.fn.readfile(root .. "/docs/editors.md"), "\n")
assert(loadstring(manual:match("```lua\n(.-)```")))()

local passed = 0
local function expect(what, condition)
  assert(vim.wait(60000, condition, 50), "expected: " .. what)
  passed = passed + 1
end

local function finding(rule)
  return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
    return diagnostic.code == rule
  end)
end

local function holds(text)
  return vim.fn.search("\\V" .. text, "nw") > 0
end

local file = vim.fn.tempname() .. ".mlir"
assert(vim.uv.fs_copyfile(root .. "/docs/examples/attention.mlir", file))
vim.cmd.edit(file)
expect("a redundant clone", function()
  return finding("redundant-clone") ~= nil
end)

local clone = finding("redundant-clone")
vim.api.nvim_win_set_cursor(0, { clone.lnum + 1, clone.col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.kind == "quickfix" and action.isPreferred
  end,
})
expect("the quick fix removes the clone", function()
  return not holds("bufferization.clone") and holds("return %flat") and not finding("redundant-clone")
end)

vim.lsp.buf.code_action({ apply = true, context = { only = { "source.fixAll" }, diagnostics = {} } })
expect("fix-all removes the second cast", function()
  return not holds("%weights") and not finding("duplicate-cast")
end)

vim.fn.search("return \\zs%flat")
vim.lsp.buf.definition()
expect("the definition of %flat", function()
  return vim.api.nvim_get_current_line():find("%flat = ", 1, true) ~= nil
end)

io.write(passed, " passed, 0 failed\n")
