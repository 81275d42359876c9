-- Uses the server through Neovim's own client, as docs/editors.md sets it up. An error makes Neovim exit with 1.
local function await(what, holds)
  assert(vim.wait(120000, holds, 10), 'it never held that ' .. what .. ': ' .. vim.inspect(vim.diagnostic.get()))
end

local function line(number)
  return vim.fn.getline(number)
end

-- No diagnostics look the same as none yet, so the last ones that arrived are kept.
local published
local show = vim.lsp.handlers['textDocument/publishDiagnostics']
vim.lsp.handlers['textDocument/publishDiagnostics'] = function(err, result, context)
  if vim.endswith(result.uri, '/main.bicep') then published = result.diagnostics end
  return show(err, result, context)
end

vim.cmd.edit('main.bicep')
local main = vim.api.nvim_get_current_buf()
await('the file is checked', function() return published ~= nil end)
assert(#published == 0, 'a file with arms has ' .. vim.inspect(published))
local client = vim.lsp.get_clients({ name = 'bicepx' })[1]

vim.fn.append('$', 'output region string = locati')
await('a typo is an error', function()
  return #vim.diagnostic.get(main, { lnum = vim.fn.line('$') - 1, severity = vim.diagnostic.severity.ERROR }) == 1
end)

local at = { textDocument = { uri = vim.uri_from_bufnr(main) }, position = { line = vim.fn.line('$') - 1, character = #line('$') } }
local offered = assert(client:request_sync('textDocument/completion', at, 120000, main)).result
local item = vim.iter(offered.items or offered):find(function(each) return each.label == 'location' end)
vim.lsp.util.apply_text_edits({ assert(item, 'location is not offered').textEdit }, main, client.offset_encoding)
assert(vim.endswith(line('$'), '= location'), line('$'))
await('completion mends the typo', function() return #vim.diagnostic.get(main) == 0 end)

vim.cmd('BicepParameters dev.bicepparam')
await('hints show the arm that is not live', function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = main })):any(function(hint) return hint.inlay_hint.label == 'not live' end)
end)

vim.api.nvim_win_set_cursor(0, { 1, #'param ' })
vim.lsp.buf.rename('stage')
await('the parameter is renamed', function() return line(1) == 'param stage string' end)
vim.cmd('silent wall')

vim.cmd('BicepBuild')
await('the template is written', function() return vim.uv.fs_stat('main.json') ~= nil end)
