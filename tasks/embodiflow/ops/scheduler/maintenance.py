"""Pruning logs and Airflow's database. `main` needs a process with Airflow's environment."""

import os
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

KEPT = timedelta(days=30)
LOG_BYTES = 10 << 20


def prune_files(folder: Path, pattern: str, spared: Collection[Path] = ()) -> None:
    """Delete the old files that match, and the old folders that are empty."""
    cutoff = (datetime.now(UTC) - KEPT).timestamp()
    # Ages come first, since deleting a file makes its folder look new.
    old = [path for path in folder.glob(pattern) if _modified(path) < cutoff]
    for path in sorted(old, reverse=True):
        if not any(map(path.is_relative_to, spared)):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()


def shorten(log: Path) -> None:
    """Empty a large log that a server is appending to, and keep its end in NAME.log.1."""
    with suppress(FileNotFoundError), log.open("r+b") as file:
        if file.seek(0, os.SEEK_END) > LOG_BYTES:
            file.seek(-LOG_BYTES, os.SEEK_END)
            log.with_name(f"{log.name}.1").write_bytes(file.read())
            file.truncate(0)


def _modified(path: Path) -> float:
    with suppress(FileNotFoundError):
        return path.lstat().st_mtime
    return float("inf")


def _prune_database() -> set[str]:
    """Returns the DAGs that were left alone, since an old run of theirs has not finished.

    Asset events are never pruned. A paused DAG may still need one, and only a new result makes one.
    """
    from airflow.models import DagRun
    from airflow.utils.db_cleanup import run_cleanup
    from airflow.utils.state import DagRunState
    from pendulum import now

    cutoff = now("UTC") - KEPT
    unfinished = [*DagRun.find(state=DagRunState.RUNNING), *DagRun.find(state=DagRunState.QUEUED)]
    waiting = {run.dag_id for run in unfinished if (run.start_date or run.run_after) < cutoff}
    for tables, spared in ((["dag_run"], sorted(waiting)), (["job", "log"], [])):
        run_cleanup(
            clean_before_timestamp=cutoff,
            table_names=tables,
            exclude_dag_ids=spared,
            confirm=False,
            skip_archive=True,
            batch_size=1000,
            error_on_cleanup_failure=True,
        )
    return waiting


def main() -> None:
    logs = Path(os.environ["AIRFLOW__LOGGING__BASE_LOG_FOLDER"])
    prune_files(logs, "**/*", [logs / f"dag_id={dag}" for dag in _prune_database()])


if __name__ == "__main__":
    main()
