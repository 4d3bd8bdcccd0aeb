"""The git command line, sealed off from all of the user's set-up but the way to a remote."""

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from embodiflow.errors import EmbodiflowError, TransientError

MACHINE = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "embodiflow"), ("EMAIL", "embodiflow@localhost"))
}

# What carries credentials, certificates and proxies. Helpers often read a GIT_TOKEN or the like.
_ACCESS_VARIABLE = re.compile(r"GIT_(SSH|SSL|PROXY|HTTP|CURL|EXEC_PATH|.*(USER|PASS|TOKEN))")
_ACCESS_SETTING = re.compile(
    r"(credential|http|url|ssh)\.|(core\.(sshcommand|askpass|gitproxy)|safe\.directory)$"
)
_CONFIG_VARIABLE = re.compile(r"GIT_CONFIG_")
# These outrank the repository's own configuration, which cannot be switched off.
_OVERRIDES = (
    f"core.hooksPath={os.devnull}",
    f"core.excludesFile={os.devnull}",
    f"core.attributesFile={os.devnull}",
    "core.autocrlf=false",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "commit.gpgSign=false",
    "fetch.recurseSubmodules=false",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
    "maintenance.auto=false",
    "protocol.file.allow=always",
)
_PASSING_FAULT = re.compile(
    r"No space left|quota exceeded|Could not resolve|(Failed|[Uu]nable) to connect|timed out"
    r"|Connection (refused|reset|closed)|unreachable|hung up|early EOF|returned error: (5|429)"
)


def git(folder: Path, *arguments: str, env: Mapping[str, str] = {}, stdin: str = "") -> str:
    """Text passes both ways as file names do, so that every byte survives."""
    with tempfile.NamedTemporaryFile() as config:  # Unlike `-c`, a file reaches a local remote.
        config.write(os.fsencode(_access_settings(folder)))
        config.flush()
        sealed = {
            "GIT_CONFIG_GLOBAL": config.name,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_NO_REPLACE_OBJECTS": "1",
            "GIT_TERMINAL_PROMPT": "0",
            "LC_ALL": "C",
        }
        done = subprocess.run(
            ["git", "-C", folder, *(part for o in _OVERRIDES for part in ("-c", o)), *arguments],
            env={**_without_git(os.environ, _ACCESS_VARIABLE), **sealed, **env},
            input=os.fsencode(stdin),
            capture_output=True,
        )
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())
        passing = done.returncode < 0 or _PASSING_FAULT.search(cause)
        raise (TransientError if passing else EmbodiflowError)(
            f"git {arguments[0]} failed: {cause}"
        )
    return os.fsdecode(done.stdout).removesuffix("\n")


def git_list(folder: Path, command: str, *arguments: str) -> list[str]:
    """The records that a command prints with `-z`."""
    return git(folder, command, "-z", *arguments).split("\0")[:-1]


def outside_git(env: Mapping[str, str]) -> dict[str, str]:
    """The user's environment, less what points git at a repository, as it is pointed in a hook."""
    return _without_git(env, _ACCESS_VARIABLE, _CONFIG_VARIABLE)


def _without_git(env: Mapping[str, str], *kept: re.Pattern[str]) -> dict[str, str]:
    return {
        name: value
        for name, value in env.items()
        if not name.startswith("GIT_") or any(pattern.match(name) for pattern in kept)
    }


def _access_settings(folder: Path) -> str:
    """A configuration file with those of the user's settings that give access to a repository."""
    command = ["git", "-C", str(folder), "config", "--list", "--show-scope", "-z"]
    listed = subprocess.run(command, env=outside_git(os.environ), capture_output=True).stdout
    fields, text = os.fsdecode(listed).split("\0")[:-1], ""
    for scope, setting in zip(fields[::2], fields[1::2], strict=True):
        key, has_value, value = setting.partition("\n")
        if scope not in ("local", "worktree") and _ACCESS_SETTING.match(key):
            section, *subsection, name = key.split(".")
            header = f"{section} {quoted('.'.join(subsection))}" if subsection else section
            text += f"[{header}]\n{name} = {quoted(value) if has_value else 'true'}\n"
    return text


def quoted(text: str) -> str:
    """As git reads a setting or a path that may hold any character."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
