-- Edits a spec in Neovim, whose own client talks to `pagoda lsp`. The emoji takes two UTF-16 units.
local patience = 120000
local folder = vim.fn.tempname() .. " é #1"
local exit_code ---@type integer?

---@param found any
---@param wanted any
local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), "found " .. vim.inspect(found) .. ", but wanted " .. vim.inspect(wanted))
end

---@param number integer from 1
---@return string
local function line(number) return vim.fn.getline(number) end

---@param part string
---@return table
local function await_diagnostic(part)
  local found
  vim.wait(patience, function()
    found = vim.tbl_filter(function(each) return each.message:find(part, 1, true) end, vim.diagnostic.get(0))[1]
    return found ~= nil
  end)
  return assert(found, "no diagnostic says " .. part)
end

local function await_no_diagnostics()
  assert(vim.wait(patience, function() return #vim.diagnostic.get(0) == 0 end), "diagnostics remain")
end

---Asks about the place where a pattern first matches.
---@param method string
---@param pattern string
---@param more table?
---@return any result
---@return table? error
local function ask(method, pattern, more)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, "nothing matches " .. pattern)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  params.range = { start = params.position, ["end"] = params.position }
  params = vim.tbl_extend("force", params, more or {})
  local replies = vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, patience)
  local _, reply = next(replies)
  return reply.result, reply.error or reply.err
end

local function run()
  vim.fn.mkdir(folder, "p")
  vim.fn.writefile({ "game Rules", "# The most that a move takes.", "const Most = 1 + 2" }, folder .. "/the rules.pgd")
  vim.fn.writefile(vim.tbl_map(function(text) return text .. "\r" end, {
    "game Heap",
    'import "the rules.pgd"',
    "players A, B",
    "var куча: 0.. search 0..30",
    'show(x in 0..0): if "😀" == "" then куча else кучка',
    "move take(k in 1..Most) when k<=куча {куча-=k}",
    "claim cold: losing iff ?",
  }), folder .. "/heap.pgd")
  vim.cmd("set hidden | edit " .. vim.fn.fnameescape(folder .. "/heap.pgd"))
  expect(vim.bo.fileformat, "dos")
  local client = vim.lsp.start_client({
    cmd = { vim.env.PAGODA, "lsp", "--timeout", "100" },
    root_dir = folder,
    on_exit = function(code) exit_code = code end,
  })
  vim.lsp.buf_attach_client(0, client)

  local slip = await_diagnostic("did you mean `куча`")
  expect(line(5):sub(slip.col + 1, slip.end_col), "кучка")
  vim.api.nvim_buf_set_text(0, 4, slip.col, 4, slip.end_col, { "куча" })
  await_no_diagnostics()

  local hover = ask("hover", "Most").contents.value
  assert(hover:find("Most: int = 3", 1, true) and hover:find("The most that a move takes.", 1, true), hover)
  local place = ask("definition", "Most")
  expect(vim.uri_to_fname(place.uri), folder .. "/the rules.pgd")
  expect(place.range.start, { line = 2, character = 6 })
  expect(ask("completion", "-=\\zsk")[1].label, "k")

  expect(select(2, ask("rename", "else \\zsкуча", { newName = "k" })).code, -32803)
  vim.lsp.util.apply_workspace_edit(ask("rename", "else \\zsкуча", { newName = "𝑛" }), "utf-16")
  expect(line(5), 'show(x in 0..0): if "😀" == "" then 𝑛 else 𝑛')
  vim.lsp.util.apply_text_edits(ask("formatting", "game"), vim.api.nvim_get_current_buf(), "utf-16")
  expect({ line(6), vim.fn.line("$") }, { "move take(k in 1..Most) when k <= 𝑛 { 𝑛 -= k }", 7 })

  vim.cmd("silent write")
  expect(await_diagnostic("Answer: ").lnum, 6)
  vim.lsp.util.apply_workspace_edit(ask("codeAction", "cold", { context = { diagnostics = {} } })[1].edit, "utf-16")
  expect(line(7), "claim cold: losing iff 𝑛 % 4 == 0")
  await_no_diagnostics()
  vim.cmd("silent write")
  await_diagnostic("proved")
  assert(ask("hover", "cold").contents.value:find("proved"))

  vim.lsp.stop_client(client)
  vim.wait(patience, function() return exit_code ~= nil end)
  expect(exit_code, 0)
end

local passed, why = xpcall(run, debug.traceback)
vim.fn.delete(folder, "rf")
if not passed then io.stderr:write(why .. "\n") end
vim.cmd(passed and "qall!" or "cquit!")
