"""Record what the real Claude Code makes of the cases on standard input.

    python3 claude.py DIR [--jobs N] < in.jsonl > out.jsonl

DIR is a folder in which `@anthropic-ai/claude-agent-sdk` is installed, with the program. Needs Linux,
and bwrap and node under /usr. Every case gets a fresh jail: no network, a scratch home.

The program itself is asked, by the control request `get_settings`. A case that has `remote_settings`,
or that the SDK recorded before, goes to the SDK's `resolveSettings`, which reports no errors.
`policy_origin`, `policy_warnings` and `applied` are recorded if the case's `expect` has them already.
A case that cannot be recorded is named on standard error and left out.
"""

import argparse
import base64
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import jail
from jail import ROOT

Json = dict[str, Any]

PACKAGE = "node_modules/@anthropic-ai/claude-agent-sdk"
ARCHITECTURE = "arm64" if platform.machine() == "aarch64" else "x64"
SOURCE_NAMES = {"managed": "policy"}
OPTIONAL_FIELDS = frozenset({"policy_origin", "policy_warnings", "applied"})
WARNING = re.compile(r"^  (/\S+|parent managed settings) \((\S+)\): ", re.MULTILINE)
JAIL_ENV = {  # a case's `env` cannot change these
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "ANTHROPIC_API_KEY": "dummy",
    "ANTHROPIC_BASE_URL": "http://127.0.0.1:9",  # the jail's own loopback; no prompt is sent
}
REQUEST = {"type": "control_request", "request_id": "r", "request": {"subtype": "get_settings"}}
SDK_OPTIONS = {
    "setting_sources": "settingSources",
    "parent_settings": "managedSettings",
    "remote_settings": "serverManagedSettings",
}
SDK_SCRIPT = f"""
import {{readFileSync}} from 'node:fs';
import {{resolveSettings}} from '/peer/{PACKAGE}/sdk.mjs';
console.log(JSON.stringify(await resolveSettings(JSON.parse(readFileSync(0, 'utf8')))));
"""


class Reading(NamedTuple):
    """What one run yields: the fields of `expect`, and the policy source's own settings."""

    fields: Json
    policy: Json | None = None


def swap(value: Any, old: str, new: str) -> Any:
    """Replace `old` by `new` in every string of a JSON value."""
    return json.loads(json.dumps(value).replace(old, new))


def inside(root: Path, name: str) -> Path:
    """The place for `name` under the scratch root, with its folder made."""
    path = root / name
    if not path.resolve().is_relative_to(root):
        raise ValueError(f"{name} leaves the scratch root")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def file_bytes(content: str | Json) -> bytes:
    return content.encode() if isinstance(content, str) else base64.b64decode(content["base64"])


def build_tree(case: Json, root: Path) -> None:
    for name, content in case.get("files", {}).items():
        inside(root, name).write_bytes(file_bytes(content))
    for name, target in case.get("symlinks", {}).items():
        inside(root, name).symlink_to(target)
    for name in ("home", "etc/claude-code", case.get("cwd", "project")):
        if not (root / name).is_symlink():
            inside(root, name).mkdir(exist_ok=True)
    for name, mode in case.get("modes", {}).items():
        inside(root, name).chmod(int(mode, 8))


def run_jailed(case: Json, root: Path, sdk: Path, argv: list[str], stdin: Json) -> subprocess.CompletedProcess[str]:
    uid = 1000  # as root the program refuses some settings
    words = jail.of_case(case | {"env": case.get("env", {}) | JAIL_ENV}, root, sdk, "etc/claude-code", uid)
    request = json.dumps(stdin) + "\n"
    return subprocess.run(words + argv, check=False, input=request, capture_output=True, encoding="utf-8", timeout=180)


def summary(answer: Json) -> Reading:
    names = [entry["source"].removesuffix("Settings") for entry in answer["sources"]]
    names = [SOURCE_NAMES.get(name, name) for name in names]
    fields = {"effective": answer["effective"], "sources": names}
    policy = dict(zip(names, answer["sources"])).get("policy", {})
    if "policyOrigin" in policy:
        fields["policy_origin"] = policy["policyOrigin"]
    return Reading(fields, policy.get("settings"))


def error_file(path: str | None) -> str | None:
    """A path relative to the scratch root, or None where the error names no file."""
    if path and path.startswith((f"{ROOT}/", "/etc/claude-code")):
        return path.removeprefix(ROOT).lstrip("/")
    return None


def policy_warnings(stderr: str) -> list[Json]:
    pairs = sorted({(error_file(place) or "", key) for place, key in WARNING.findall(stderr)})
    return [{"file": file or None, "key": key} for file, key in pairs]


def via_binary(case: Json, root: Path, sdk: Path) -> Reading:
    args = case.get("args", {})
    argv = [f"/peer/{PACKAGE}-linux-{ARCHITECTURE}/claude", "--print", "--verbose"]
    argv += ["--input-format", "stream-json", "--output-format", "stream-json"]
    if "setting_sources" in args:
        argv.append("--setting-sources=" + ",".join(args["setting_sources"]))
    if "flag_settings" in args:
        argv += ["--settings", args["flag_settings"]]
    if "parent_settings" in args:
        argv += ["--managed-settings", json.dumps(args["parent_settings"])]
    done = run_jailed(case, root, sdk, argv, REQUEST)
    for line in done.stdout.split("\n"):
        message = json.loads(line) if line.startswith("{") else {}
        if message.get("type") == "control_response":
            answer = message["response"]["response"]
            errors = [{"file": error_file(e.get("file")), "key": e["path"]} for e in answer.get("errors", [])]
            applied = {name: answer["applied"].get(name) for name in ("model", "effort")}
            reading = summary(answer)
            reading.fields.update(errors=errors, policy_warnings=policy_warnings(done.stderr), applied=applied)
            return reading
    if done.returncode == 1 and not done.stderr.startswith("bwrap:"):
        return Reading({"fatal": True})
    raise RuntimeError(f"no answer, exit {done.returncode}: {done.stderr[-400:]}")


def via_sdk(case: Json, root: Path, sdk: Path) -> Reading:
    args = case.get("args", {})
    if "flag_settings" in args:
        raise ValueError("the SDK takes no flag_settings")
    options = {option: args[name] for name, option in SDK_OPTIONS.items() if name in args}
    done = run_jailed(case, root, sdk, ["/usr/bin/node", "--input-type=module", "-e", SDK_SCRIPT], options)
    if done.returncode != 0:
        raise RuntimeError(f"exit {done.returncode}: {done.stderr[-400:]}")
    return summary(json.loads(done.stdout))


def change_time(path: Path) -> int | None:
    return os.stat(path).st_mtime_ns if os.path.exists(path) else None


def observe(case: Json, sdk: Path, via: str) -> Reading:
    """Run the case once, in a tree of its own."""
    concrete = swap(case, "{root}", ROOT)
    with tempfile.TemporaryDirectory(prefix="record-claude-") as scratch:
        root = Path(scratch).resolve()
        build_tree(concrete, root)
        user_file = root / "home/.claude/settings.json"
        written = change_time(user_file)
        reading = (via_binary if via == "binary" else via_sdk)(concrete, root, sdk)
        if change_time(user_file) != written:
            raise RuntimeError("a start-up migration rewrote the user file")
    return reading


def origin_of(policy: Json, case: Json, sdk: Path) -> Json:
    """The `policy_origin` field, if the SDK arrives at the policy that the binary reported."""
    args = {name: value for name, value in case.get("args", {}).items() if name != "flag_settings"}
    reading = observe({**case, "args": args}, sdk, "sdk")
    return {"policy_origin": reading.fields["policy_origin"]} if reading.policy == policy else {}


def needs_sdk(case: Json) -> bool:
    by_sdk_before = str(case.get("recorded_with")).startswith("claude-agent-sdk")
    return by_sdk_before or "remote_settings" in case.get("args", {})


def record(case: Json, sdk: Path) -> Json:
    via = "sdk" if needs_sdk(case) else "binary"
    package = json.loads((sdk / PACKAGE / "package.json").read_text())
    release = package["claudeCodeVersion"]
    if case.get("args", {}).get("like", release) != release:
        raise ValueError(f"the case is for {case['args']['like']}, the folder holds {release}")
    unwanted = OPTIONAL_FIELDS.difference(case.get("expect", {}))
    fields, policy = observe(case, sdk, via)
    if via == "binary" and policy is not None and "policy_origin" not in unwanted:
        fields.update(origin_of(policy, case, sdk))
    expect = swap({name: value for name, value in fields.items() if name not in unwanted}, f"{ROOT}/", "{root}/")
    program = f"claude-agent-sdk {package['version']}" if via == "sdk" else f"claude-code {release}"
    return {**case, "expect": expect, "recorded_with": program}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="cases run at once")
    options = parser.parse_args()
    cases = [json.loads(line) for line in sys.stdin if line.strip()]
    with ThreadPoolExecutor(options.jobs) as pool:
        results = [pool.submit(record, case, options.folder.resolve()) for case in cases]
        for case, result in zip(cases, results):
            try:
                print(json.dumps(result.result(), separators=(",", ":")), flush=True)
            except (OSError, KeyError, ValueError, RuntimeError, subprocess.TimeoutExpired) as error:
                print(f"{case.get('name')}: not recorded: {error!r}", file=sys.stderr)


if __name__ == "__main__":
    main()
