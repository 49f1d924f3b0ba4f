"""Record what the real Hermes Agent makes of the cases on standard input.

    python3 hermes.py VENV [--defaults] < in.jsonl > out.jsonl

VENV has hermes-agent installed. The pointers and paths already in a case's `expect` say what to
observe; their values are replaced. A migration to another version than the release's is left out.
--defaults prints the release's default settings instead. Needs bubblewrap: Hermes runs with no
network, sees only its own install and the system's programs, and finds no sign of a container.
"""

import base64
import datetime
import io
import json
import math
import os
import re
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SCRATCH = "/scratch"
ABSENT = object()


def plain(value: Any) -> Any:
    """A YAML value as JSON: keys, dates and non-finite floats become text."""
    if isinstance(value, dict):
        keys = (key if isinstance(key, str) else json.dumps(key) for key in map(plain, value))
        return dict(zip(keys, map(plain, value.values())))
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", ".inf").replace("nan", ".nan")
    return value


def follow(node: Any, pointer: str) -> Any:
    for token in pointer.split("/")[1:]:
        if isinstance(node, list):
            node = {str(index): item for index, item in enumerate(node)}
        if not isinstance(node, dict):
            return ABSENT
        node = node.get(token.replace("~1", "/").replace("~0", "~"), ABSENT)
    return node


def build_tree(case: Json, root: Path) -> None:
    for folder in ("home", case.get("cwd", "project")):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name in [*case["files"], *case.get("symlinks", {})]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
    for name, body in case["files"].items():
        data = body.encode() if isinstance(body, str) else base64.b64decode(body["base64"])
        (root / name).write_bytes(data)
    for name, target in case.get("symlinks", {}).items():
        (root / name).symlink_to(target)
    for name, mode in case.get("modes", {}).items():
        (root / name).chmod(int(mode, 8))


def launch(case: Json, root: Path, action: Callable[[Json, Path, Any], Json]) -> Json:
    """Run `action` as one start of Hermes would: own process, own environment, profile chosen."""
    read_end, write_end = os.pipe()
    if pid := os.fork():
        os.close(write_end)
        with os.fdopen(read_end) as pipe:
            reply = pipe.read()
        os.waitpid(pid, 0)
        return dict(json.loads(reply))
    os.chdir(root / case.get("cwd", "project"))
    os.environ.clear()
    os.environ.update(case.get("env", {}), HOME=str(root / "home"), PATH=os.defpath)
    profile = case.get("args", {}).get("profile")
    sys.argv = ["hermes"] if profile is None else ["hermes", f"--profile={profile}"]
    sys.stdin, sys.stdout, sys.stderr = io.StringIO("n\n"), io.StringIO(), io.StringIO()
    config: Any = import_module("hermes_cli.config")
    config.managed_error = sys.exit  # a refusal is otherwise only printed
    try:
        import_module("hermes_cli.main")._apply_profile_override()
        reply = json.dumps(action(case, root, config))
    except (Exception, SystemExit) as error:  # noqa: BLE001 - any failure of Hermes is an outcome
        if not case["expect"].get("fails"):
            os.write(2, f"{case['name']}: fails with {type(error).__name__}\n".encode())
        reply = json.dumps({"fails": True})
    with os.fdopen(write_end, "w") as pipe:
        pipe.write(reply)
    os._exit(0)


def export_dotenv() -> dict[str, str]:
    """Do what Hermes does with .env when it starts; return the variables that this changed."""
    before = dict(os.environ)
    import_module("hermes_cli.env_loader").load_hermes_dotenv()
    return {name: value for name, value in os.environ.items() if before.get(name) != value}


def perform(case: Json, _root: Path, config: Any) -> Json:
    args = case.get("args", {})
    match case["op"]:
        case "dotenv":
            return {"vars": export_dotenv() if args.get("reader") == "startup" else config.load_env()}
        case "env-get":
            return {"value": config.get_env_value(args["name"])}
        case "redact":
            return {"value": config.redact_key(args["value"])}
        case "env-set":
            config.save_env_value(args["name"], args["value"])
        case "env-unset":
            config.remove_env_value(args["name"])
        case "set":
            export_dotenv()
            config.set_config_value(args["key"], args["value"])
        case "migrate":
            export_dotenv()
            sys.stdout = printed = io.StringIO()
            config.migrate_config(interactive=True)
            return {"new_vars": re.findall(r"^\s+• ([A-Z0-9_]+) ", printed.getvalue(), re.MULTILINE)}
    return {}


def resolve(case: Json, root: Path, config: Any) -> Json:
    export_dotenv()
    tree, wanted = plain(config.load_config()), case["expect"]
    found = {at: follow(tree, at) for at in [*wanted.get("values", {}), *wanted.get("absent", [])]}
    seen = {
        "values": {at: value for at, value in found.items() if value is not ABSENT},
        "absent": [at for at, value in found.items() if value is ABSENT],
        "ignored": sorted({os.path.relpath(key[0], root) for key in config._CONFIG_PARSE_WARNED}),
        "home": os.path.relpath(config.get_hermes_home(), root) if "home" in wanted else None,
    }
    return {field: value for field, value in seen.items() if value}


def record(template: Json) -> Json:
    root = Path(tempfile.mkdtemp(dir=SCRATCH))
    case = json.loads(json.dumps({"op": "resolve", "expect": {}, **template}).replace("{root}", str(root)))
    wanted = case["expect"]
    build_tree(case, root)
    seen = launch(case, root, perform)
    if "fails" not in seen and (case["op"] == "resolve" or wanted.keys() & {"values", "absent"}):
        seen |= launch(case, root, resolve)
    if "vars" in wanted and not seen.keys() & {"fails", "vars"}:
        seen |= launch({**case, "op": "dotenv"}, root, perform)
    for name in wanted.get("files", {}):
        text = (root / name).read_bytes().decode() if (root / name).exists() else None
        seen.setdefault("files", {})[name] = text
    for name in wanted.get("modes", {}):
        seen.setdefault("modes", {})[name] = f"{(root / name).stat().st_mode & 0o7777:04o}"
    return dict(json.loads(json.dumps(seen).replace(str(root), "{root}")))


def record_all() -> None:
    wants_defaults = "--defaults" in sys.argv
    sys.argv = ["hermes"]
    os.umask(0o022)
    import_module("hermes_cli.main")  # imported once; every case runs in a fork
    defaults = import_module("hermes_cli.config").DEFAULT_CONFIG
    if wants_defaults:
        print(json.dumps(plain(defaults)))
        return
    latest = defaults["_config_version"]
    program = f"hermes-agent {metadata.version('hermes-agent')}"
    for case in [json.loads(line) for line in sys.stdin if line.strip()]:
        if case.get("args", {}).get("to", latest) == latest:
            print(json.dumps(case | {"expect": record(case), "recorded_with": program}), flush=True)


def enter_jail(venv: Path) -> None:
    import jail  # inside, only this script is visible

    python, script = venv / "bin/python", Path(__file__).resolve()
    command = [*jail.BARE]
    for path in ("/usr", "/bin", "/lib", "/lib64", python.resolve().parent.parent, venv, script):
        command += ["--ro-bind-try", str(path), str(path)]
    command += ["--tmpfs", SCRATCH, "--setenv", "HOME", SCRATCH]
    command += [str(python), "-I", "-X", "utf8", str(script), "--inside"]
    os.execvp("bwrap", command + sys.argv[2:])


if __name__ == "__main__":
    if "--inside" in sys.argv:
        record_all()
    elif len(sys.argv) > 1:
        enter_jail(Path(sys.argv[1]).resolve())
    else:
        sys.exit(__doc__)
