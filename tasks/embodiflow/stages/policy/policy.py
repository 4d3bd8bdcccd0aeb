from dataclasses import asdict, replace
from pathlib import Path

from embodiflow.policy.config import PpoConfig
from embodiflow.stages.finishing import copy_model


def run(ppo: PpoConfig, model: Path, out: Path) -> None:
    """Give the trained policy the dropout with which it plays."""
    copy_model(model, out, guidance=asdict(replace(ppo.guidance, dropout=ppo.service_dropout)))
