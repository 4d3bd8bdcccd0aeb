"""What dags/ imports in a workspace of format 1. `build_dags` then says to upgrade it."""

from embodiflow.ops.scheduler.dags import build_dags

__all__ = ["build_dags"]
