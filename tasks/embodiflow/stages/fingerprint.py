"""The code that a stage imports, as a file that DVC can depend on."""

import hashlib
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.sources import PACKAGE, imported, module_files

FOLDER = Path("build/code")


def write_fingerprints(folder: Path, package: Path = PACKAGE) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stage in stage_modules(package):
        (folder / f"{stage}.txt").write_text(fingerprint(stage, package))


def check_fingerprint(stage: str) -> None:
    """Refuse to run other code than the run's lineage will name."""
    recorded = FOLDER / f"{stage}.txt"
    if stage != "code" and recorded.exists() and recorded.read_text() != fingerprint(stage):
        raise EmbodiflowError(
            f"the installed code of {stage} is not the code in {recorded}. Start the run again, "
            "with the same embodiflow on every worker."
        )


def fingerprint(stage: str, package: Path = PACKAGE) -> str:
    """A line for each module that the stage imports, directly or not: its hash and its path."""
    own = module_files(stage_modules(package)[stage], [package.parent])
    files = imported([package / "stages" / "__main__.py", *own], [package.parent])
    return "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(package).as_posix()}\n"
        for path in sorted(files)
    )


def stage_modules(package: Path = PACKAGE) -> dict[str, str]:
    """The dotted name of each stage's module, by the stage's name."""
    files = (path for part in ("stages", "studies") for path in (package / part).rglob("*.py"))
    return {
        path.stem: ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for path in files
        if b"\ndef run(" in path.read_bytes()
    }
