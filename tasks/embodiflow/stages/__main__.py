"""`python -m embodiflow.stages NAME --PATH VALUE ...` calls `run` in the module of that name.

The arguments of `run` say what it needs. A `Job` is made here; a `Path`, `str` or `int` comes
from the command line; anything else is the section of params.yaml that has the argument's name.
"""

import argparse
import os
import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.job import Job
from embodiflow.params.files import read_section
from embodiflow.stages.fingerprint import check_fingerprint, stage_modules
from embodiflow.startup import begin_command


def main(name: str, argv: list[str]) -> None:
    run = import_module(stage_modules()[name]).run
    wanted = {key: kind for key, kind in get_type_hints(run).items() if key != "return"}
    parser = argparse.ArgumentParser(name, description=run.__doc__)
    parser.add_argument("--report", type=Path, default=Path("build/metrics", name))
    for key, kind in wanted.items():
        if kind in (Path, str, int):
            parser.add_argument(f"--{key}", type=kind, required=True)
    given = vars(parser.parse_args(argv))
    check_fingerprint(name)

    def argument(key: str, kind: Any) -> Any:
        if key in given:
            return given[key]
        if kind is Job:
            shutil.rmtree(given["report"], ignore_errors=True)
            checkpoints = os.environ.get("EMBODIFLOW_CHECKPOINTS")
            return Job(
                argument("seed", int), given["report"], Path(checkpoints) if checkpoints else None
            )
        return read_section(kind, key, Path())

    run(**{key: argument(key, kind) for key, kind in wanted.items()})


if __name__ == "__main__":
    begin_command()
    try:
        main(sys.argv[1], sys.argv[2:])
    except (EmbodiflowError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(1)
