from dataclasses import asdict
from pathlib import Path

from embodiflow.files import read_json
from embodiflow.goals.config import PoolConfig
from embodiflow.stages.finishing import copy_model


def run(pools: PoolConfig, model: Path, calibration: Path, out: Path) -> None:
    """Give the trained model its calibration, and the settings with which it answers."""
    copy_model(model, out, pooling=asdict(pools), calibration=read_json(calibration))
