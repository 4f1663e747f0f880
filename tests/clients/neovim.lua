-- Applies the quick fix of the buffer's one diagnostic, waits for that to go, and saves.
local ok, problem = pcall(function()
  local id = vim.lsp.start_client({ name = "gectrain", cmd = { vim.env.GECTRAIN, "lsp", vim.env.MODEL } })
  vim.lsp.buf_attach_client(0, id)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 1 end))
  local found = vim.diagnostic.get(0)[1]
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  local where = vim.lsp.util.make_range_params(0, "utf-16")
  where.context = { diagnostics = {} }
  local actions = vim.lsp.buf_request_sync(0, "textDocument/codeAction", where, 60000)[id].result
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end))
  vim.cmd("write")
end)
print(problem or "")
vim.cmd(ok and "qall" or "cquit")
