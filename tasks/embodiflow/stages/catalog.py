"""The name that the MLflow model of a version in format 1 imports.

In a program that has imported this release, that import finds this module and not the version's
own. The version is then hosted, so that it still answers with its own code.
"""

from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

from embodiflow.hosting.client import Hosted


def _load(model: Path) -> Hosted:
    return Hosted(model.parents[1]).loaded()


KINDS = defaultdict[str, object](lambda: SimpleNamespace(load=_load, predict=Hosted.predict_frame))
