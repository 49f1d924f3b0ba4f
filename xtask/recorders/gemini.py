"""Record what the real Gemini CLI makes of conformance cases.

    python3 gemini.py DIR < in.jsonl > out.jsonl
    python3 gemini.py DIR --unset        the settings without any file

DIR is a folder in which `@google/gemini-cli` is installed. Needs Linux, and bwrap and
node under /usr. Every case gets a fresh jail: no network, a scratch home. Only the program's own
`loadSettings` is called. In the jail the files belong to root, as system files must.

`expect` is {"fatal": true} where the loader refuses. Otherwise `expect.values` maps a JSON Pointer to
its value, or to null, for each key that the settings files mention and each that it held already.
A key that has only the program's default is left out. `mcp.allowed` and `mcp.excluded` are the lists
that the program obeys, which the loader works out apart from the merged settings.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import codex

Json = dict[str, Any]

PACKAGE = "@google/gemini-cli"
REFUSED = 52  # the program's status for bad settings
COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
SCRIPT = """
const {loadSettings} = await import(process.argv[1]);
try {
  const loaded = loadSettings(), {merged, systemDefaults, user, workspace, system} = loaded;
  merged.mcp.allowed = loaded.getConsolidatedAllowedMcpServers();
  merged.mcp.excluded &&= loaded.getConsolidatedExcludedMcpServers();
  console.log(JSON.stringify({merged, layers: [systemDefaults, user, workspace, system].map(file => file.settings)}));
} catch (error) {
  console.error(error.message);
  process.exitCode = error.exitCode ?? 1;
}
"""


def loader(peer: Path) -> str:
    """The bundle holds several builds: this is the part that the entry point takes `loadSettings` from."""
    bundle = f"node_modules/{PACKAGE}/bundle"
    (main,) = re.findall(r'import\("\./(gemini-\w+\.js)"\)', (peer / bundle / "gemini.js").read_text())
    (part,) = re.findall(r'\bloadSettings,[\w\s,]*\} from "\./([^"]+)"', (peer / bundle / main).read_text())
    return f"/peer/{bundle}/{part}"


def load(case: Json, root: Path, peer: Path) -> Json | None:
    node = ["/usr/bin/node", "--input-type=module", "-e", SCRIPT, loader(peer)]
    printed = codex.output([*codex.jailed(case, root, peer, "etc/gemini-cli", 0), *node], REFUSED)
    return None if printed is None else dict(json.loads(printed.splitlines()[-1]))


def unset(case: Json, root: Path, peer: Path) -> Json:
    return dict((load(case, root, peer) or {})["merged"])


def observe(case: Json, root: Path, peer: Path) -> Json:
    answer = load(case, root, peer)
    if answer is None:
        return {"fatal": True}
    mentioned: list[str] = []
    for name, text in case.get("files", {}).items():
        if name.endswith(("settings.json", "defaults.json")):
            with suppress(json.JSONDecodeError):
                mentioned += codex.leaves(json.loads(COMMENT.sub(r"\1", text)))

    def is_default(at: str) -> bool:  # `admin` is in a layer as read, but is never merged from it
        return at.startswith("/admin/") or all(codex.follow(layer, at) is None for layer in answer["layers"])

    return codex.values_of(case, mentioned, answer["merged"], is_default)


if __name__ == "__main__":
    os.umask(0o022)  # a system file that its group may write is skipped
    codex.main(__doc__, PACKAGE, observe, unset)
