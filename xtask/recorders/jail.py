"""The jail of every recorder: no network, no privileges, and only the variables that it is given."""

from pathlib import Path
from typing import Any

ROOT = "/case"  # where a case's scratch root is mounted
BARE = ["bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--clearenv", "--proc", "/proc", "--dev", "/dev"]


def of_case(case: dict[str, Any], root: Path, install: Path, etc: str, uid: int) -> list[str]:
    """The words that go before a command to run it on a case's files, with the install at /peer.

    `etc` is the app's system folder, such as "etc/codex".
    """
    words = [*BARE, "--uid", str(uid), "--gid", str(uid), "--ro-bind", "/usr", "/usr", "--tmpfs", "/tmp"]
    for name in ("lib", "lib64", "bin"):
        words += ["--symlink", f"usr/{name}", f"/{name}"]
    if not (root / etc).resolve().is_relative_to(root):
        raise ValueError(f"{etc} leaves the scratch root")
    (root / etc).mkdir(parents=True, exist_ok=True)
    words += ["--ro-bind", str(install), "/peer", "--bind", str(root), ROOT, "--dir", "/etc"]
    words += ["--bind", str(root / etc), f"/{etc}", "--chdir", f"{ROOT}/{case.get('cwd', 'project')}"]
    for name, value in {"HOME": f"{ROOT}/home", "PATH": "/usr/bin", **case.get("env", {})}.items():
        words += ["--setenv", name, value]
    return words
