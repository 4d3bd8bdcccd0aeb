"""The process behind `embodiflow run`: it runs each DAG once. Arguments: ROOT JSON DAG..."""

import json
import sys
from pathlib import Path
from typing import Any

from airflow.dag_processing.dagbag import DagBag

from embodiflow.ops.system.events import say


def main(root: str, configuration: str, *dag_ids: str) -> int:
    bag: Any = DagBag(Path(root, "dags"))
    for file, error in bag.import_errors.items():
        say(f"{file} failed: {error.strip().splitlines()[-1]}", "failure")
        return 1
    # One branch's failure is no reason to leave the others untrained.
    states = [bag.dags[dag_id].test(run_conf=json.loads(configuration)).state for dag_id in dag_ids]
    say("Its DAGs have run", "end")
    return int(any(state != "success" for state in states))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
