"""Record what the real Codex CLI makes of conformance cases.

    python3 codex.py DIR < in.jsonl > out.jsonl
    python3 codex.py DIR --unset        the settings without any file

DIR is a folder in which `@openai/codex` is installed. Needs x86-64 Linux and bwrap.
Every case gets a fresh jail: no network, a scratch home. No prompt is sent.

A case's `args`: `config` (a list of KEY=VALUE, as for -c) and `profile`. `expect` is {"fatal": true}
where `codex mcp list` refuses to load. Otherwise `expect.values` maps a JSON Pointer to its value, or
to null, for each key that the files or -c mention (`projects` aside) and each that it held already.
A key that has only the program's default is left out.

Values come from the app server's `config/read`. That answer does not show all requirements, so under
a requirements or managed file approval and sandbox come from `thread/start`, features from
`features list` and a server's `enabled` from `mcp list`. The app server takes no profile: a case
with one may mention only what `mcp list` prints.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import claude
import jail
from jail import ROOT

Json = dict[str, Any]
Observer = Callable[[Json, Path, Path], Json]

CODEX = "/peer/node_modules/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
LIMITS = frozenset({"etc/codex/requirements.toml", "etc/codex/managed_config.toml"})
SANDBOXES = {"readOnly": "read-only", "workspaceWrite": "workspace-write", "dangerFullAccess": "danger-full-access"}


def jailed(case: Json, root: Path, peer: Path, etc: str, uid: int) -> list[str]:
    """The words that go before a command to run it in the case's jail, for a limited time."""
    return ["timeout", "120", *jail.of_case(case, root, peer, etc, uid)]


def output(argv: list[str], refusal: int) -> str | None:
    """What a jailed command prints, or None if it exits with the status `refusal`."""
    done = subprocess.run(argv, check=False, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode == refusal and not done.stderr.startswith("bwrap:"):
        return None
    if done.returncode:
        raise RuntimeError(f"exit {done.returncode}: {done.stderr[-400:]}")
    return done.stdout


def leaves(value: Any, at: str = "") -> Iterator[str]:
    """The pointer of everything that is not a map."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from leaves(item, f"{at}/{name.replace('~', '~0').replace('/', '~1')}")
    elif at:
        yield at


def follow(node: Any, pointer: str) -> Any:
    for token in pointer.split("/")[1:]:
        node = node.get(token.replace("~1", "/").replace("~0", "~")) if isinstance(node, dict) else None
    return node


def values_of(case: Json, mentioned: list[str], merged: Json, is_default: Callable[[str], bool]) -> Json:
    pointers = sorted({*mentioned, *case.get("expect", {}).get("values", {})})
    return {"values": {at: follow(merged, at) for at in pointers if follow(merged, at) is None or not is_default(at)}}


def mentioned_by(case: Json) -> list[str]:
    pointers = ["/" + item.partition("=")[0].strip().replace(".", "/") for item in case.get("args", {}).get("config", [])]
    for name, text in case.get("files", {}).items():
        if name.endswith("config.toml"):
            with suppress(tomllib.TOMLDecodeError):
                pointers += leaves(tomllib.loads(text.removeprefix("\ufeff")))
    return [at for at in pointers if at.split("/")[1] != "projects"]


def ask(codex: list[str], requests: dict[str, Json]) -> list[Json]:
    """The app server's answer to each request, in turn."""
    requests = {"initialize": {"clientInfo": {"name": "record", "version": "1"}}, **requests}
    answers = []
    pipe = subprocess.PIPE
    with subprocess.Popen([*codex, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdin and server.stdout
        try:
            for method, params in requests.items():
                print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
                answer: Json = next((m for m in map(json.loads, server.stdout) if m.get("id") == method), {})
                if "result" not in answer:
                    raise RuntimeError(f"{method}: {answer}")
                answers.append(answer["result"])
        finally:
            server.terminate()
    return answers[1:]


def observe(case: Json, root: Path, peer: Path) -> Json:
    args, mentioned = case.get("args", {}), mentioned_by(case)
    codex = [*jailed(case, root, peer, "etc/codex", 1000), CODEX, *(f"--config={item}" for item in args.get("config", []))]
    profile = [f"--profile={args['profile']}"] if "profile" in args else []
    listing = output([*codex, *profile, "mcp", "list", "--json"], refusal=1)
    if listing is None:
        return {"fatal": True}
    servers = {server["name"]: {**server, **server["transport"]} for server in json.loads(listing)}
    if profile:
        if not all(at.startswith("/mcp_servers/") for at in mentioned):
            raise ValueError("with a profile only mcp_servers can be seen")
        return values_of(case, mentioned, {"mcp_servers": servers}, lambda _: False)
    place = {"cwd": f"{ROOT}/{case.get('cwd', 'project')}"}
    (answer,) = ask(codex, {"config/read": {**place, "includeLayers": True}})
    config = answer["config"]
    if LIMITS & case.get("files", {}).keys():
        rows = re.findall(r"^(\S+) .* (true|false)$", output([*codex, "features", "list"], refusal=1) or "", re.MULTILINE)
        config["features"].update({name: state == "true" for name, state in rows})
        for name, server in servers.items():
            config["mcp_servers"][name]["enabled"] = server["enabled"]
        (thread,) = ask(codex, {"thread/start": {**place, "ephemeral": True}})
        config.update(approval_policy=thread["approvalPolicy"], sandbox_mode=SANDBOXES[thread["sandbox"]["type"]])
    layers = [layer["config"] for layer in answer["layers"] if not layer.get("disabledReason")]
    asked = case.get("expect", {}).get("values", {})
    return values_of(case, mentioned, config, lambda at: at not in asked and all(follow(c, at) is None for c in layers))


def unset(case: Json, root: Path, peer: Path) -> Json:
    (answer,) = ask([*jailed(case, root, peer, "etc/codex", 1000), CODEX], {"config/read": {}})
    return dict(answer["config"])


def main(doc: str | None, package: str, observe: Observer, unset: Observer) -> None:
    parser = argparse.ArgumentParser(description=doc, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dir", type=Path, help=f"the folder in which {package} is installed")
    parser.add_argument("--unset", action="store_true", help="print the settings without any file")
    options = parser.parse_args()
    peer = options.dir.resolve()
    if not (about := peer / "node_modules" / package / "package.json").is_file():
        parser.error(f"{peer} has no {package}")
    program = f"{package.partition('/')[2]} {json.loads(about.read_text())['version']}"
    if options.unset:
        with tempfile.TemporaryDirectory(prefix="record-") as scratch:
            claude.build_tree({}, root := Path(scratch).resolve())
            print(json.dumps(unset({}, root, peer)))
        return
    for case in (json.loads(line) for line in sys.stdin if line.strip()):
        concrete = claude.swap(case, "{root}", ROOT)
        try:
            with tempfile.TemporaryDirectory(prefix="record-") as scratch:
                claude.build_tree(concrete, root := Path(scratch).resolve())
                expect = claude.swap(observe(concrete, root, peer), f"{ROOT}/", "{root}/")
                expect = claude.swap(expect, '"/etc/codex/', '"{root}/etc/codex/')  # mounted at its real place
            print(json.dumps({**case, "expect": expect, "recorded_with": program}, separators=(",", ":")), flush=True)
        except (OSError, KeyError, ValueError, RuntimeError) as error:
            print(f"{case.get('name')}: not recorded: {error!r}", file=sys.stderr)


if __name__ == "__main__":
    main(__doc__, "@openai/codex", observe, unset)
