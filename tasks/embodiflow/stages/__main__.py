"""`python -m embodiflow.stages NAME --PATH VALUE ...` calls `run` in the module of that name.

The arguments of `run` say what it needs. A `Job` is made here; a `Path`, `str`, `int` or `float`
comes from the command line; anything else is the section of params.yaml that has the argument's
name, with the changes of any `--set KEY=VALUE`.
"""

import argparse
import errno
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from embodiflow.errors import EmbodiflowError, TransientError
from embodiflow.learning.job import Job, stable_hash
from embodiflow.params.editing import with_settings
from embodiflow.params.files import read_values, section
from embodiflow.stages.discovery import OPTIONS, argument_types, run_function, section_types
from embodiflow.stages.fingerprint import check_fingerprint
from embodiflow.startup import begin_command

FULL_DISK = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT)]


def main(name: str, argv: list[str]) -> None:
    root = Path.cwd()
    run = run_function(name, root)
    wanted, sections = argument_types(run), section_types(run)
    given = vars(_parser(name, run).parse_args(argv))
    # A stage that reads no setting can run in a folder that has no params.yaml.
    reads = sections or Job in wanted.values() or given["set"]
    values = with_settings(read_values(root), given["set"]) if reads else {}
    check_fingerprint(name, {key: values.get(key) for key in sections}, root)

    def argument(key: str, kind: Any) -> Any:
        if kind is Job:
            return _job(section(int, "seed", values), given["report"], [name, *argv])
        return section(kind, key, values) if key in sections else given[key]

    run(**{key: argument(key, kind) for key, kind in wanted.items()})


def _parser(name: str, run: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name, description=run.__doc__, allow_abbrev=False, conflict_handler="resolve"
    )
    parser.add_argument("--report", type=Path, default=Path("build/metrics", name))
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    for key, kind in argument_types(run).items():
        if kind in OPTIONS:
            default = inspect.signature(run).parameters[key].default
            flags = dict.fromkeys([f"--{key}", f"--{key.replace('_', '-')}"])
            required = default is inspect.Parameter.empty
            parser.add_argument(*flags, type=kind, default=default, required=required)
    return parser


def _job(seed: int, report: Path, call: list[str]) -> Job:
    report.mkdir(parents=True, exist_ok=True)
    for stale in ("metrics.json", "curves.jsonl", "curves.csv"):
        (report / stale).unlink(missing_ok=True)
    # A stage may run several commands, and one must not resume from another's checkpoint.
    folder = os.environ.get("EMBODIFLOW_CHECKPOINTS")
    return Job(seed, report, Path(folder, str(stable_hash(*call))) if folder else None)


def exit_status(error: Exception) -> int | None:
    """75 if another try may succeed, 1 if it cannot, and None for a bug."""
    # By its words, since safetensors and tokenizers do not raise an OSError.
    if isinstance(error, TransientError) or any(words in str(error) for words in FULL_DISK):
        return os.EX_TEMPFAIL
    return 1 if isinstance(error, EmbodiflowError | OSError) else None


if __name__ == "__main__":
    begin_command()
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    try:
        main(sys.argv[1], sys.argv[2:])
    except Exception as error:
        if (status := exit_status(error)) is None:
            raise
        print(error, file=sys.stderr)
        sys.exit(status)
