//! A real Neovim, without a screen.

use expect_test::expect;

use super::{LOCAL, PROJECT};
use crate::sandbox::{Sandbox, installed};

/// Written for Neovim 0.7, which Debian has, and later ones.
const SCRIPT: &str = r#"
local function say(...) io.stdout:write(table.concat({ ... }, " "), "\n") end
local start = vim.lsp.start or vim.lsp.start_client
local id = start({ name = "strata", cmd = { vim.env.STRATA, "--root", vim.env.ROOT, "lsp" }, root_dir = vim.fn.getcwd() })
vim.lsp.buf_attach_client(0, id)

local function marks(count)
  assert(vim.wait(30000, function() return #vim.diagnostic.get(0) == count end), "no diagnostics")
  for _, found in ipairs(vim.diagnostic.get(0)) do
    local line = vim.fn.getline(found.lnum + 1)
    say("marked", line:sub(found.col + 1, found.end_col), found.message:match("[^\n]*"))
  end
end
local function ask(method, needle)
  vim.fn.search(needle)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  params.range, params.context = { start = params.position, ["end"] = params.position }, { diagnostics = {} }
  return vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 30000)[id].result
end

marks(1)
say("hover", ask("hover", "model").contents.value:match("model = [^\n]*"))
local winner = ask("definition", "opus")[1]
say("winner", winner.uri:match("[^/]*$"), winner.range.start.line)
vim.fn.setline(2, '  "env": {"É": "😀"}, "efortLevel": "low",')
marks(2)
vim.lsp.util.apply_workspace_edit(ask("codeAction", "efort")[1].edit, "utf-16")
say("fixed", vim.fn.getline(2))
marks(1)
vim.fn.writefile({ "{}" }, ".claude/settings.local.json")
marks(0)
"#;

#[test]
fn neovim_shows_explains_and_fixes() {
    let Some([program]) = installed(["nvim"]) else { return };
    let mut sandbox = Sandbox::new();
    let strata = sandbox.binary();
    sandbox.env("STRATA", strata.to_str().unwrap()).env("ROOT", "{root}");
    sandbox.write(PROJECT, "{\r\n  \"env\": {},\r\n  \"model\": \"opus\"\r\n}\r\n");
    sandbox.write(LOCAL, "{\n  \"model\": \"haiku\"\n}\n").write("script.lua", SCRIPT);
    let mut nvim = sandbox.program(program);
    nvim.args(["--headless", "--clean", "-n", ".claude/settings.json"]);
    nvim.args(["-c", "luafile ../script.lua", "-c", "quitall!"]);
    sandbox.finish(nvim, "").exits(0).check(expect![[r#"
        marked "opus" overridden by settings.local.json:2
        hover model = "haiku"
        winner settings.local.json 1
        marked "efortLevel" no such setting, so this has no effect
        marked "opus" overridden by settings.local.json:2
        fixed   "env": {"É": "😀"}, "effortLevel": "low",
        marked "opus" overridden by settings.local.json:2
    "#]]);
}
