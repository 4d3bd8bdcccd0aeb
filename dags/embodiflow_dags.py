"""The Airflow DAGs of this workspace, built from dvc.yaml and params.yaml."""

from pathlib import Path

from embodiflow.ops.scheduler.dags import build_dags

globals().update(build_dags(Path(__file__).parents[1]))
