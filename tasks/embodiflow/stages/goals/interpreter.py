from dataclasses import asdict
from pathlib import Path

from embodiflow.goals.config import PoolConfig
from embodiflow.stages.finishing import copy_model


def run(pools: PoolConfig, model: Path, out: Path) -> None:
    """Give the trained model the settings with which it answers."""
    copy_model(model, out, pooling=asdict(pools))
