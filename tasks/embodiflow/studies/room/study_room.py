from pathlib import Path

from embodiflow.files import write_json
from embodiflow.learning.job import Job
from embodiflow.policy.config import PpoConfig
from embodiflow.studies.room.config import RoomStudyConfig
from embodiflow.studies.room.reproduction import Reproduction


def run(
    job: Job,
    ppo: PpoConfig,
    room_study: RoomStudyConfig,
    table: str,
    env: str,
    room: Path,
    results: Path,
) -> None:
    """One of the paper's tables in one room: its `methods`, or its `ablation`."""
    study = Reproduction(env, room / "prior", ppo, room_study)
    methods = {"methods": study.methods, "ablation": study.ablation}[table]()
    write_json(results, study.compare(methods, job))
